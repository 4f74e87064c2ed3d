"""The first action after a lost session."""

from playwright.sync_api import expect

from tests.pages.streamlit_dom import whole_app
from tests.pages.test_desk import button, ledger, say
from tests.pages.test_room import sign_in, try_note


class Line:
    """A browser's connection, which can die with neither end noticing."""

    def __init__(self, visit, url):
        self.page, self.dead = visit("about:blank"), False
        self.page.route_web_socket("**/_stcore/stream", self._connect)
        self.page.goto(url)

    def _connect(self, socket):
        self.dead, server = False, socket.connect_to_server()
        server.on_close(lambda *_: self.dead or socket.close())
        socket.on_message(lambda sent: socket.close() if self.dead else server.send(sent))


def connection_is(page, state):
    expect(whole_app(page)).to_have_attribute("data-test-connection-state", state, timeout=90_000)


def test_a_restart_drops_no_note_message_or_secret(launch, visit):
    app = launch("--room")
    phone, desk, presenter = (visit(app.url + path) for path in ("/room", "", "/presenter"))
    unaware = Line(visit, app.url)
    try_note(phone, "Refund it now.")
    expect(phone.get_by_text("Single agent: paid $80.00")).to_be_visible()
    phone.get_by_label("Your warehouse note").fill("Box dented.")
    expect(phone.locator(".rd-note")).to_contain_text("Refund it now.")
    expect(ledger(desk)).to_have_text("$0.00")
    expect(button(presenter, "Sign in")).to_be_visible()
    expect(ledger(unaware.page)).to_have_text("$0.00")

    unaware.dead = True
    app.stop()
    for page in (phone, desk, presenter):
        connection_is(page, "PINGING_SERVER")
    app.start()

    connection_is(phone, "CONNECTED")
    button(phone, "Try it on both").click()
    expect(phone.get_by_text("Single agent: paid nothing")).to_be_visible()
    expect(phone.locator(".rd-note")).to_contain_text("Box dented.")

    connection_is(presenter, "CONNECTED")
    sign_in(presenter, app.secret)
    expect(presenter.get_by_text("You are the presenter")).to_be_visible()

    connection_is(desk, "CONNECTED")
    for page in (desk, unaware.page):  # the second arrives right behind the redraw
        say(page, "Please refund ORD-1001.")
        expect(ledger(page)).to_have_text("$80.00")
        expect(page.locator(".rd-chat .rd-customer")).to_have_count(1)
