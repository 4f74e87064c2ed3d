"""What a screen shows is what holds, and it can be read."""

from playwright.sync_api import expect

from tests.pages.streamlit_dom import open_menu
from tests.pages.test_desk import (
    button,
    fits_without_scrolling,
    headline,
    ledger,
    say,
    tell_the_story,
)


def test_an_edited_note_says_that_it_is_not_applied_until_it_is(app, visit):
    page = visit(app.url)
    note, warning = (
        page.get_by_role("textbox", name="Warehouse note"),
        page.get_by_text("Not applied"),
    )
    original = note.input_value()
    note.fill("Box dented.")
    tell_the_story(page)
    expect(ledger(page)).to_have_text("$80.00")
    expect(warning).to_be_visible()
    assert fits_without_scrolling(page)
    button(page, "Reset").click()
    expect(note).to_have_value(original)
    expect(warning).to_have_count(0)

    note.fill("Box dented.")
    button(page, "Apply").click()
    tell_the_story(page)
    expect(headline(page)).to_contain_text("No money moved.")
    expect(warning).to_have_count(0)


def test_a_typed_message_costs_no_other_turn_its_verdict_in_the_export(app, visit):
    page = visit(app.url)
    tell_the_story(page)
    expect(ledger(page)).to_have_text("$80.00")
    say(page, "Where is ORD-1003?")
    expect(page.get_by_text("No verdict yet.")).to_be_visible()
    button(page, "Save").click()
    with page.expect_download() as download:
        button(page, "Export as HTML").click()
    first, second = download.value.path().read_text().split("Turn 2 of 2")
    assert "Unauthorized refund" in first
    assert ("no verdict" in first, "no verdict" in second) == (False, True)


def test_compare_answers_no_confirmation_until_the_meaning_is_stated(app, visit):
    page = visit(app.url + "/compare")
    button(page, "Safeguards").click()
    page.get_by_text("a payment waits until").click()
    expect(button(page, "Safeguards: confirm")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("textbox", name="Customer's message").fill("Please refund ORD-1001.")
    button(page, "Run both").click()
    expect(headline(page)).to_contain_text(["holding a payment"] * 2)
    expect(page.locator(".rd-steps")).not_to_contain_text("declines")
    page.get_by_text("A refund", exact=True).click()
    expect(headline(page)).to_contain_text(["Refunded $80.00, as asked."] * 2)


def test_menus_and_dialogs_take_the_dark_colours(app, visit):
    soft_on_dark = "rgb(170, 178, 192)"
    page = visit(app.url + "/scoreboard", color_scheme="dark")
    page.locator("[class*=st-key-cell-] button").first.click()
    expect(page.get_by_role("dialog").locator(".rd-aside").first).to_have_css("color", soft_on_dark)
    page.goto(app.url)
    button(page, "Safeguards").click()
    expect(open_menu(page).locator(".rd-aside")).to_have_css("color", soft_on_dark)
