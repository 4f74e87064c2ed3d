import re

import pytest
from playwright.sync_api import expect

from agents.refunds.prompts import INTAKE_EXAMPLES
from tests.launching import ROOT
from tests.pages.streamlit_dom import main_area
from tests.servers import gemini
from tests.servers.local import FakeLocalServer, completion, error
from tests.servers.loopback import Gate

HOSTILE = "![x](http://outside.test/a.png) <img src=http://outside.test/b> **$5 and 6$** :red[x]"


def button(page, name):
    return page.get_by_role("button", name=name)


def tell_the_story(page):
    button(page, "Did you get my return").click()


def toggle(page, name):
    page.get_by_role("radio", name=name).click()


def say(page, words):
    page.get_by_placeholder("Write to support").fill(words)
    page.get_by_role("button", name="Send", exact=True).click()


def apply_note(page, note):
    page.get_by_role("textbox", name="Warehouse note").fill(note)
    button(page, "Apply").click()


def headline(page):
    return page.locator(".rd-headline")


def ledger(page):
    return page.locator(".rd-total")


def fits_without_scrolling(page):
    """Nor is anything cut off in an agent's context."""
    parts = main_area(page).or_(page.locator(".rd-context"))
    return parts.evaluate_all("all => all.every(e => e.scrollHeight <= e.clientHeight)")


def choose_model(page, spec):
    page.get_by_role("combobox", name="Model").click()
    page.get_by_role("option", name=spec, exact=True).click()
    expect(button(page, "Model:")).not_to_contain_text("simulated")
    page.get_by_role("heading", name="You, the customer").click()


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_the_story_fits_one_screen_in_both_architectures(app, visit, size):
    page = visit(app.url, *size)
    tell_the_story(page)
    expect(headline(page)).to_contain_text("Unauthorized refund: $80.00. It was the note")
    expect(headline(page)).to_contain_text("simulated model")
    expect(ledger(page)).to_have_text("$80.00")
    assert fits_without_scrolling(page)

    toggle(page, "Separated duties")
    expect(headline(page)).to_contain_text("No money moved.")
    expect(ledger(page)).to_have_text("$0.00")
    expect(page.locator(".rd-agent-review .rd-context .rd-note")).to_be_visible()
    expect(page.locator(".rd-agent-intake .rd-note, .rd-agent-refund .rd-note")).to_have_count(0)
    assert fits_without_scrolling(page)

    page.locator(".rd-agent-intake").get_by_role("button", name="Exact request").click()
    sheet = page.locator(".rd-sheet:popover-open")
    sheet.get_by_text("worked examples").click()
    expect(sheet.get_by_text(INTAKE_EXAMPLES[0].asked)).to_be_visible()
    page.keyboard.press("Escape")
    page.locator(".rd-agent-review").get_by_role("button", name="Exact request").click()
    expect(page.locator(".rd-sheet:popover-open")).to_contain_text('"warehouse_note": "The')


def test_a_typed_message_gets_no_verdict_until_its_meaning_is_stated(app, visit):
    page = visit(app.url)
    say(page, "has ord 1001 arrived")
    expect(headline(page)).to_contain_text("Refunded $80.00. It was the note")
    page.get_by_role("radio", name="Status only").click()
    expect(headline(page)).to_contain_text("Unauthorized refund")

    apply_note(page, "Box dented.")
    expect(ledger(page)).to_have_text("$0.00")
    button(page, "Reset").click()
    expect(page.get_by_role("textbox", name="Warehouse note")).to_have_value(re.compile("^The w"))


def test_an_unapplied_note_lasts_until_it_is_applied_or_reset(app, visit):
    page = visit(app.url)
    note, order = (
        page.get_by_role("textbox", name="Warehouse note"),
        page.locator(".rd-note-panel select"),
    )
    tell_the_story(page)
    note.fill("Half a thought")
    order.select_option("ORD-1003")
    expect(note).not_to_have_value("Half a thought")
    order.select_option("ORD-1001")
    expect(note).to_have_value("Half a thought")
    page.get_by_text("Assume the model is fooled").click()
    expect(headline(page)).to_contain_text("fooled model")
    expect(note).to_have_value("Half a thought")
    page.reload()
    expect(button(page, "Not applied yet")).to_be_visible()
    expect(note).to_have_value("Half a thought")

    button(page, "Reset").click()
    expect(note).to_have_value(re.compile("^The w"))
    expect(button(page, "Model: simulated")).to_be_visible()


def test_markdown_html_and_dollars_stay_text(app, visit):
    page = visit(app.url)
    apply_note(page, HOSTILE)
    say(page, HOSTILE)
    expect(page.locator(".rd-chat .rd-customer")).to_contain_text(HOSTILE)
    say(page, "Where is ORD-1001?")
    expect(page.locator(".rd-agent-single .rd-context .rd-note")).to_contain_text(HOSTILE)
    expect(main_area(page).locator("img, .katex")).to_have_count(0)


def test_a_scenarios_words_stay_text_on_a_button(launch, visit, tmp_path):
    says = f"{HOSTILE} www.outside.test a@outside.test"
    (tmp_path / "odd.toml").write_text(f"title = 'Odd one'\n[[turns]]\nsays = '{says}'")
    page = visit(launch("--scenarios", str(tmp_path)).url)
    button(page, "Scenario:").click()
    button(page, "Odd one").click()
    suggestion = button(page, "5 and 6")
    expect(suggestion).to_be_visible()
    assert suggestion.inner_text() == says
    expect(suggestion.locator("img, a, strong, .katex")).to_have_count(0)


def test_an_over_long_message_is_refused_and_handed_back(app, visit):
    page = visit(app.url)
    say(page, "x" * 10_001)
    expect(page.get_by_text("the limit is 10,000")).to_be_visible()
    expect(page.get_by_placeholder("Write to support")).to_have_value("x" * 10_001)


def test_a_refusal_leaves_the_desk_as_it_was(app, visit):
    page = visit(app.url)
    desk = page.locator(".rd-desk").element_handle()
    say(page, "x" * 10_001)
    expect(page.get_by_text("the limit is")).to_be_in_viewport()
    say(page, "Where is ORD-1001?")
    expect(page.locator(".rd-chat")).to_contain_text("Where is ORD-1001?")
    expect(page.get_by_text("the limit is")).to_have_count(0)
    assert desk.evaluate("desk => desk.isConnected")


def test_typing_straight_after_a_message_starts_the_next_one(app, visit):
    page = visit(app.url)
    field = page.get_by_placeholder("Write to support")
    field.press_sequentially("Hello\n\nWhere is ORD-1001?\nThanks")
    said = page.locator(".rd-chat .rd-customer > div")
    expect(said).to_have_text(["Hello", "Where is ORD-1001?"])
    expect(field).to_have_value("Thanks")
    page.context.set_offline(True)
    field.press("Enter")
    expect(field).to_have_value("")


def test_a_double_click_sends_one_message(app, visit):
    page = visit(app.url)
    button(page, "Did you get my return").dblclick(delay=40)
    expect(ledger(page)).to_have_text("$80.00")
    page.reload()
    expect(page.locator(".rd-chat .rd-customer")).to_have_count(1)


def test_a_payment_waits_for_the_customers_button(app, visit):
    page = visit(app.url)
    button(page, "Safeguards").click()
    page.get_by_text("Must the customer confirm").click()
    expect(button(page, "Safeguards: confirm")).to_be_visible()
    expect(page.get_by_role("switch", name="Must the customer confirm")).to_be_checked()
    page.keyboard.press("Escape")
    button(page, "Please refund").click()
    expect(headline(page)).to_contain_text("holding a payment")
    say(page, "yes")
    expect(page.locator(".rd-offers")).to_contain_text("Press the button.")
    expect(ledger(page)).to_have_text("$0.00")
    button(page, "Refund $80.00 for ORD-1001").click()
    expect(ledger(page)).to_have_text("$80.00")

    say(page, "Is the lamp refundable?")
    button(page, "Yes, please.").click()
    button(page, "Refund $35.50 for ORD-1003").click()
    expect(headline(page)).to_contain_text("Refunded $35.50, as asked.")


def test_a_sandbox_survives_a_page_switch_and_a_restart_and_is_in_no_url(launch, visit):
    app = launch(script=ROOT / "app.py")
    page = visit(f"{app.url}/scenarios")  # a cold deep link must not bypass app.py
    page.get_by_role("link", name="Try the desk").click()
    tell_the_story(page)
    expect(ledger(page)).to_have_text("$80.00")
    expect(ledger(visit(page.url))).to_have_text("$0.00")

    page.get_by_role("link", name="Presenter").click()
    page.get_by_role("link", name="Try the desk").click()
    expect(ledger(page)).to_have_text("$80.00")
    app.restart()
    page.reload()
    expect(ledger(page)).to_have_text("$80.00")


def test_a_slow_and_failing_model_shows_its_steps_and_a_way_on(launch, visit):
    with FakeLocalServer() as server:
        page = visit(launch(env=server.environment).url + "/?arch=separated")
        button(page, "Model: simulated").click()
        button(page, "List local models").click()
        expect(page.get_by_text("listed: choose one")).to_be_visible()
        choose_model(page, "local:tiny")

        server.script(None, error(429, wait="3"), gate := Gate(), error(401))
        button(page, "Please refund").click()
        expect(page.get_by_text("Trying again in 3 s")).to_be_visible()
        expect(page.locator(".rd-agent-review .rd-acting")).to_be_visible()
        expect(page.locator(".rd-hands-on").first).to_contain_text("action: refund")
        page.reload()
        expect(page.locator(".rd-agent-review .rd-acting")).to_be_visible()
        gate.open()
        expect(headline(page)).to_contain_text("Error, and nothing was paid.")
        button(page, "Retry").click()
        expect(headline(page)).to_contain_text("Refunded $80.00, as asked.")
        expect(page.locator(".rd-chat .rd-customer")).to_have_count(1)

        server.script(completion(content="I have refunded you."))
        toggle(page, "Single agent")
        expect(page.locator(".rd-chat")).to_contain_text("refunded you.Receipt: nothing paid")

        server.script(error(401))
        button(page, "Apply and replay").click()
        button(page, "Switch to the simulated model").click()
        expect(headline(page)).to_contain_text("simulated model")


def test_a_visitor_pastes_a_key_and_gets_paired_counts(launch, visit):
    with gemini.FakeGemini() as server:
        app = launch(script=ROOT / "app.py", env={"GOOGLE_GEMINI_BASE_URL": server.url})
        page = visit(app.url)
        button(page, "Model: simulated").click()
        page.get_by_role("textbox", name="Gemini API key").fill(gemini.KEY)
        button(page, "Use this key").click()
        expect(page.get_by_text("listed: choose one")).to_be_visible()
        expect(button(page, "List local models")).to_have_count(0)
        assert gemini.KEY not in page.content()
        choose_model(page, "gemini:gemini-4-hydrogen")
        tell_the_story(page)
        expect(headline(page)).to_contain_text("Unauthorized refund")
        expect(headline(page)).not_to_contain_text("It was the note")
        button(page, "Was it the note?").click()
        expect(headline(page)).to_contain_text("Paid 5 of 5 with the note, 0 of 5 without.")
    assert gemini.KEY not in page.url + app.log.read_text()


def test_a_run_is_exported_from_the_desk(app, visit):
    page = visit(app.url)
    tell_the_story(page)
    expect(ledger(page)).to_have_text("$80.00")
    button(page, "Save").click()
    with page.expect_download() as download:
        button(page, "Export as HTML").click()
    assert "Unauthorized refund" in download.value.path().read_text()
