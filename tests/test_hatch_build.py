import pytest

from hatch_build import nest_imports


@pytest.mark.parametrize(
    "template",
    [
        "from {0}agents.engine import loop\r\nfrom {0}store import shop",
        "def late():\n    from {0}pages.shared import (\n        session,\n    )",
        'x = "退款", importlib.import_module(f"{0}pages.{{name}}"), import_module("{0}store")',
        'import_module(\n    "{0}agents.single"\n)',
        'from agents_sdk import a\nfrom .store import b\nopen("store.db")\n"from agents import c"',
    ],
)
def test_only_imports_of_our_packages_are_rewritten(template):
    nested = nest_imports(template.format("").encode(), "a.py")
    assert nested.decode() == template.format("refund_desk.")


def test_an_import_that_cannot_be_rewritten_stops_the_build():
    with pytest.raises(ValueError, match=r"a\.py:2"):
        nest_imports(b"import os\nimport agents.single", "a.py")
