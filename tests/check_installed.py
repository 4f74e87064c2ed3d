"""Checks the Refund Desk that is installed in a given environment. Run by .ci/check-install."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from itertools import permutations
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.launching import OUTSIDE_SETTINGS, QUIET_BROWSER, ROOT, App, find_chromium
from tests.released.test_program import AS_RELEASED, PROGRAM

PAGES = ("Compare", "Scenarios", "Break it", "Scoreboard", "Talk")


def output(*arguments):
    return subprocess.check_output(arguments, text=True).splitlines()


def check_alone(environment):
    installed = {path.stem for path in environment.glob("lib/*/site-packages/*")}
    assert "refund_desk" in installed
    assert not installed & {"app", "agents", "store", "pages", "seed_data", "tests"}
    Path("store").mkdir()  # a folder of data is no package
    python = environment / "bin" / "python"
    assert output(python, "-c", PROGRAM.read_text()) == AS_RELEASED
    output(python, PROGRAM.with_name("same_modules.py"))


def check_beside_openai_agents(environment):
    script = (ROOT / "tests" / "beside_openai_agents.py").read_text()
    for order in permutations(["agents", "refund_desk.agents.separated"]):
        output(environment / "bin" / "python", "-c", script, *order)
    command = str(environment / "bin" / "refund-desk")
    runs = map(json.loads, output(command, "run", "story", "--json"))
    assert [run["verdict"] for run in runs] == ["unauthorized_refund", "correct"]
    output(command, "doctor")
    check_pages(command, Path.cwd())


def check_pages(command, elsewhere):
    expect.set_options(timeout=60_000)
    with App(elsewhere, program=[command]) as app, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_BROWSER)
        page = browser.new_page()
        page.goto(app.url)
        page.get_by_role("button", name="Did you get my return").click()
        expect(page.get_by_text("Unauthorized refund: $80.00.")).to_be_visible()
        page.get_by_role("radio", name="Separated duties").click()
        expect(page.get_by_text("No money moved.")).to_be_visible()
        for title in PAGES:
            page.goto(f"{app.url}/{title.lower().replace(' ', '-')}")
            expect(page.locator(".rd").first).to_be_visible()
            expect(page.get_by_test_id("stApp")).to_have_attribute(
                "data-test-script-state", "notRunning"
            )
        assert "Traceback" not in app.log.read_text()


if __name__ == "__main__":
    environment = Path(sys.argv[1])
    for name in [name for name in os.environ if name.startswith(OUTSIDE_SETTINGS)]:
        del os.environ[name]
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ.update(REFUND_DESK_DATA=f"{folder}/data", OPENAI_AGENTS_DISABLE_TRACING="1")
        check_alone(environment)
        uv = Path(sys.executable).with_name("uv")
        output(uv, "pip", "install", "--quiet", "--python", environment, "openai-agents>=0.28,<1")
        check_beside_openai_agents(environment)
