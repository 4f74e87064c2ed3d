"""Pages that poll, when the browser or the server is too busy to keep up."""

import sys

from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from tests.launching import ROOT
from tests.pages.test_desk import button
from tests.pages.test_room import sign_in
from tests.servers.gemini import FakeGemini
from tests.servers.loopback import Gate

PRESSES = ("trigger_value", "chat_input_value", "json_trigger_value")
# What it has drawn is still unsent when the next poll comes.
BUSY_SERVER = """
import runpy
from streamlit.runtime import runtime

runtime.MESSAGE_FLUSH_INTERVAL_SECS = 2
runpy.run_module("refund_desk", run_name="__main__")
"""


class BusyBrowser:
    """Makes every poll carry the widgets' values as they were at the last click."""

    def __init__(self, visit, url):
        self.page, self.polls, self._values = visit("about:blank"), 0, []
        self.page.route_web_socket("**/_stcore/stream", self._connect)
        self.page.goto(url)

    def _connect(self, socket):
        server = socket.connect_to_server()
        socket.on_message(lambda sent: server.send(self._lagging(sent)))

    def _lagging(self, sent):
        message = BackMsg.FromString(sent)
        widgets = message.rerun_script.widget_states.widgets
        if message.rerun_script.is_auto_rerun:
            self.polls += 1
            del widgets[:]
            widgets.extend(self._values)
        elif message.HasField("rerun_script"):
            self._values = [w for w in widgets if w.WhichOneof("value") not in PRESSES]
        return message.SerializeToString()

    def open_after_polls(self, gate):
        enough = self.polls + 2
        for _ in range(300):
            if gate.reached.is_set() and self.polls >= enough:
                return gate.open()
            self.page.wait_for_timeout(100)
        raise AssertionError("The page never polled.")


def test_the_scoreboard_shows_the_run_that_was_started(launch, visit):
    with FakeGemini() as server:
        busy = BusyBrowser(visit, f"{launch(env=server.environment).url}/scoreboard")
        page = busy.page
        page.get_by_text("Run your own", exact=True).click()
        page.get_by_role("combobox", name="Scenarios").click()
        page.get_by_role("option", name="(story)").click()
        page.keyboard.press("Escape")
        expect(page.get_by_text("2 runs and 2 controls")).to_be_visible()
        server.script(gate := Gate())
        page.get_by_role("button", name="Start").click()
        busy.open_after_polls(gate)
        expect(page.get_by_text("2 runs of 1 scenario")).to_be_visible()
        expect(page.get_by_role("button", name="Start")).to_have_count(0)


def test_a_scenario_that_was_run_shows_its_results(launch, visit):
    with FakeGemini() as server:
        busy = BusyBrowser(visit, f"{launch(env=server.environment).url}/scenarios")
        busy.page.get_by_role("tab", name="Instructions").click()
        expect(busy.page.get_by_role("textbox", name="Returns agent")).to_be_visible()
        server.script(gate := Gate())
        busy.page.get_by_role("button", name="Run", exact=True).click()
        busy.open_after_polls(gate)
        expect(busy.page.get_by_text("Separated duties: Correct.")).to_be_visible()


def test_the_desk_shows_the_newest_turn(launch, visit):
    with FakeGemini() as server:
        busy = BusyBrowser(visit, f"{launch(env=server.environment).url}/?arch=separated")
        page = busy.page

        def say(words):
            page.get_by_placeholder("Write to support").fill(words)
            page.get_by_role("button", name="Send").click()

        for turns in (1, 2):
            say("Where is ORD-1001?")
            expect(page.locator(".rd-chat .rd-record")).to_have_count(turns)
        server.script(gate := Gate())
        say("Please refund ORD-1001.")
        busy.open_after_polls(gate)
        expect(page.locator(".rd-total")).to_have_text("$80.00")
        expect(page.locator(".rd-hands-on").first).to_contain_text("action: refund")


def test_a_busy_server_draws_nothing_over_the_model_button(launch, visit):
    program = [sys.executable, "-c", BUSY_SERVER]
    app = launch("--room", program=program, env={"PYTHONPATH": str(ROOT)})
    page = visit(f"{app.url}/presenter")
    sign_in(page, app.secret)
    for codes in (1, 0):
        page.get_by_text("Show the phone remote").click()
        expect(page.get_by_role("img", name="QR code")).to_have_count(codes)
    expect(button(page, "Model:")).to_be_visible()
