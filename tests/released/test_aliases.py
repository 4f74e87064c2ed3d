import subprocess
import sys
from importlib import import_module

import pytest

from tests.launching import ROOT


def run_fresh(*arguments):
    subprocess.run([sys.executable, *arguments], cwd=ROOT, check=True)


def test_every_name_of_a_module_gives_one_object():
    run_fresh("-m", "tests.released.same_modules")


def test_an_old_name_is_the_module_itself():
    assert import_module("agents.loop") is import_module("agents.engine.loop")
    assert import_module("agents.loop").__spec__.name == "agents.engine.loop"


def test_a_package_prefers_its_own_submodule_to_a_forwarded_name():
    script = "from agents.models.gemini import failures as f; assert 'gemini' in f.__name__"
    run_fresh("-c", script)


def test_a_module_that_became_a_package_still_lists_its_names():
    names = {}
    exec("from refund_desk.runs import *", names)
    assert names["run_scenario"] is import_module("refund_desk.runs.run").run_scenario
    assert "run_scenario" in dir(import_module("refund_desk.runs"))


@pytest.mark.parametrize("package", ["refund_desk", "refund_desk.agents", "agents.models.gemini"])
def test_a_name_that_never_existed_is_an_ordinary_error(package):
    assert not hasattr(import_module(package), "nothing")
    with pytest.raises(ModuleNotFoundError, match="nothing"):
        import_module(f"{package}.nothing")


def test_the_api_is_loaded_on_first_use():
    script = """
import sys, refund_desk
assert not {"pydantic", "agents", "refund_desk.api"} & set(sys.modules)
from refund_desk import run_scenario
assert run_scenario is sys.modules["refund_desk.runs.run"].run_scenario
assert not {"streamlit", "openai", "google.genai"} & set(sys.modules)
"""
    run_fresh("-c", script)
