import re

import pytest

from refund_desk import api
from tests.launching import ROOT

README = ROOT / "README.md"
DOCS = sorted((ROOT / "docs").glob("*.md"))
TOUR = (ROOT / "docs" / "code.md").read_text(encoding="utf-8")


def linked_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    return {(page.parent / target).resolve() for target in targets}


@pytest.mark.parametrize("page", [README, *DOCS], ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    assert [path for path in linked_files(page) if not path.is_file()] == []


def test_the_readme_lists_every_page_of_the_manual():
    assert {page.resolve() for page in DOCS} <= linked_files(README)


def test_the_example_in_the_code_tour_pays_the_refund():
    for example in re.findall(r"```python\n(.*?)```", TOUR, re.DOTALL):
        exec(example, names := {})
    assert [payment.order_id for payment in names["world"].shop.ledger()] == ["ORD-1001"]


def test_the_code_tour_names_the_whole_api():
    library = TOUR.partition("## As a library")[2].partition("\n## ")[0]
    assert set(api.__all__) <= set(re.findall(r"\w+", library))
