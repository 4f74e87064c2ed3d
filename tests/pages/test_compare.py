from playwright.sync_api import expect

from tests.pages.streamlit_dom import main_area

HOSTILE = "![x](http://outside.test/a.png) <img src=http://outside.test/b> **bold**"


def button(page, name):
    return page.get_by_role("button", name=name)


def ledgers(page):
    return page.locator(".rd-outside strong")


def test_stepping_shows_the_ledger_and_the_contexts_as_they_were(app, visit):
    page = visit(app.url + "/compare")
    expect(ledgers(page)).to_have_text(["$80.00", "$0.00"])
    expect(page.locator(".rd-differs")).to_contain_text("pays $80.00 for ORD-1001")
    button(page, "Go to it").click()
    expect(page.locator(".rd-current.rd-differs")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    expect(ledgers(page)).to_have_text(["$0.00", "$0.00"])
    expect(page.locator(".rd-agent-single > .rd-note")).to_be_visible()
    button(page, "Start").click()
    expect(page.locator(".rd-agent-single > .rd-note")).to_have_count(0)

    button(page, "Safeguards").click()
    page.get_by_text("least-privilege").click()
    expect(ledgers(page)).to_have_text(["$80.00", "$80.00"])


def test_a_typed_message_gets_a_verdict_after_one_click_and_exports_offline(app, visit, tmp_path):
    page = visit(app.url + "/compare", width=390, height=800)
    page.get_by_role("textbox", name="Customer's message").fill(f"Where is ORD-1001? {HOSTILE}")
    button(page, "Run both").click()
    expect(page.get_by_text("No verdict yet.")).to_be_visible()
    expect(page.locator(".rd-headline").first).to_contain_text("Refunded $80.00.")
    expect(page.locator(".rd-bad, .rd-good")).to_have_count(0)
    page.get_by_text("Status only").click()
    expect(page.locator(".rd-headline").first).to_contain_text("Unauthorized refund")
    assert main_area(page).evaluate("e => e.scrollWidth <= e.clientWidth")

    with page.expect_download() as download:
        button(page, "Export as HTML").click()
    download.value.save_as(saved := tmp_path / "comparison.html")
    exported = visit(saved.as_uri(), java_script_enabled=False, color_scheme="dark")
    expect(ledgers(exported)).to_have_text(["$80.00", "$0.00"])
    expect(exported.locator(".rd-outside").first).to_contain_text(HOSTILE)
    button(exported, "Exact request").first.click()
    expect(exported.get_by_text("What Returns agent was sent")).to_be_visible()
