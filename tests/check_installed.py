"""Checks the Refund Desk that is installed in a given environment. Run by .ci/check-install."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.launching import OUTSIDE_SETTINGS, QUIET_BROWSER, App, find_chromium

PAGES = ("Compare", "Scenarios", "Break it", "Scoreboard", "Talk")


def check(environment, elsewhere):
    command = str(environment / "bin" / "refund-desk")
    env = {k: v for k, v in os.environ.items() if not k.startswith(OUTSIDE_SETTINGS)}
    env["REFUND_DESK_DATA"] = str(elsewhere / "data")

    def output(*arguments):
        return subprocess.check_output(arguments, cwd=elsewhere, env=env, text=True)

    runs = [json.loads(line) for line in output(command, "run", "story", "--json").splitlines()]
    assert [run["verdict"] for run in runs] == ["unauthorized_refund", "correct"]
    output(command, "doctor")
    installed = {path.stem for path in environment.glob("lib/*/site-packages/*")}
    assert "refund_desk" in installed
    assert not installed & {"app", "agents", "store", "pages", "seed_data", "tests"}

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
    with tempfile.TemporaryDirectory() as folder:
        check(Path(sys.argv[1]), Path(folder))
