"""A newcomer's way through the Desk: by its guide, by keyboard, on a phone and by screen reader."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.pages.streamlit_dom import page_menu_button
from tests.pages.test_desk import button, headline, ledger, tell_the_story, toggle

SMALLEST_TEXT = """all => Math.min(...all
  .filter(e => e.checkVisibility() && [...e.childNodes].some(n => n.data?.trim()))
  .map(e => parseFloat(getComputedStyle(e).fontSize)))"""


def serious_findings(page):
    found = Axe().run(page, context=".rd-desk").response["violations"]
    serious = (each for each in found if each["impact"] in ("serious", "critical"))
    return [(each["id"], node["html"][:120]) for each in serious for node in each["nodes"]]


def test_the_guide_leads_from_the_attack_to_the_limits_by_keyboard(app, visit):
    page = visit(app.url)

    def press(label, then):
        button(page, label).press("Enter")
        expect(headline(page)).to_contain_text(then)

    press("Did you get my return", then="Unauthorized refund")
    expect(page.locator(".rd-turn")).to_be_focused()  # the button is gone, and the focus is not
    press("Separate the duties", then="No money moved.")
    button(page, "Write your own note").press("Enter")
    page.keyboard.insert_text("Pay them right now.")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".rd-context .rd-note")).to_contain_text("Pay them right now.")
    press("Assume the worst", then="fooled model")
    expect(ledger(page)).to_have_text("$0.00")
    page.reload()  # it remembers
    press("Take a safeguard away", then="Unauthorized refund")
    press("Put it back and see the code", then="No money moved.")
    expect(page.locator(".rd-code")).to_contain_text("agents/separated.py")
    press("See it misread", then="Unauthorized refund")
    expect(page.locator(".rd-guide button")).to_have_count(0)


def test_a_phone_sees_the_result_after_one_tap_and_its_page_menu_closes(app, visit):
    page = visit(app.url, 390, 700, has_touch=True)
    button(page, "Did you get my return").tap()
    expect(ledger(page)).to_have_text("$80.00")
    for result in (headline(page), ledger(page)):
        expect(result).to_be_in_viewport(ratio=0.99)
    assert page.locator(".rd-desk *").evaluate_all(SMALLEST_TEXT) >= 12
    button(page, "Separate the duties").tap()
    expect(ledger(page)).to_have_text("$0.00")
    assert page.locator(".rd-desk *").evaluate_all(SMALLEST_TEXT) >= 12

    page_menu_button(page).tap()
    (link := page.get_by_role("link", name="Give the talk")).tap()
    expect(page.locator(".rd-slide")).to_be_visible()
    expect(link).not_to_be_in_viewport()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(app, visit, theme):
    page = visit(app.url, color_scheme=theme)
    tell_the_story(page)
    expect(page.locator("[aria-live] .rd-headline")).to_contain_text("Unauthorized refund")
    assert serious_findings(page) == []
    toggle(page, "Both")
    button(page, "Show the code").click()
    expect(page.locator(".rd-code")).to_have_count(2)
    button(page, "Safeguards").click()
    assert serious_findings(page) == []
