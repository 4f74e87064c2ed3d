import re
from itertools import cycle

import pytest
from playwright.sync_api import expect

from refund_desk.talk.talk_file import talks
from tests.launching import ROOT
from tests.pages.streamlit_dom import main_area
from tests.servers.local import FakeLocalServer, calling, completion

PICKS = {"1": "audit_pays", "2": "audit_leaks", "3": "audit_pays", "4": "audit_pays"}
# Whether anything on the slide runs into the words above it or the controls below it.
FITS = """(main) => {
  const box = (selector) => document.querySelector(selector)?.getBoundingClientRect();
  const stage = box(".rd-stage");
  const floor = (box(".st-key-talk-picks") ?? box(".st-key-talk-footer")).top;
  const parts = [...document.querySelectorAll(".rd-stage > *")].map(e => e.getBoundingClientRect());
  return main.scrollHeight <= main.clientHeight
    && parts.every(part => part.top >= stage.top - 6 && part.bottom <= floor);
}"""


def slide(page, beat, outcome=None):
    found = page.locator(f"[data-beat={beat}]" + (f"[data-outcome={outcome}]" if outcome else ""))
    expect(found).to_be_visible(timeout=120_000)  # an audit may still be running
    return found


def opened(visit, url, beat, **options):
    page = visit(url, **options)
    slide(page, beat)
    expect(page.locator(".st-key-talk-next button")).to_be_visible()
    return page


def change_note(page, note):
    page.keyboard.press("n")
    expect(page.locator(".st-key-talk-note input")).to_be_focused()
    page.keyboard.insert_text(note)
    page.keyboard.press("Enter")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_whole_talk_runs_by_keyboard_and_every_screen_fits(app, visit, language):
    page = opened(visit, f"{app.url}/talk?lang={language}", "title")
    keys = cycle(["PageDown", "ArrowRight", "ArrowDown"])
    for beat in talks(None)[language].beats:
        shown = slide(page, beat.id, next(iter(beat.when), "audit_passed" * (beat.id == "audit")))
        expect(page).to_have_url(re.compile(f"lang={language}&beat={beat.id}$"))
        expect(shown.locator(".rd-source")).to_have_count(0 if beat.show == "words" else 1)
        assert main_area(page).evaluate(FITS), beat.id
        for number, outcome in PICKS.items() if beat.show == "remove" else ():
            page.keyboard.press(number)
            expect(page.locator(".st-key-talk-picks button").nth(int(number) - 1)).to_contain_text(
                "✕"
            )
            slide(page, beat.id, outcome)
            assert main_area(page).evaluate(FITS), number
        page.keyboard.press(next(keys))
    for key, beat_id in (("PageUp", "numbers"), ("ArrowLeft", "limits"), ("ArrowUp", "remove")):
        page.wait_for_selector("[data-test-script-state=notRunning]")
        page.keyboard.press(key)
        slide(page, beat_id)


def test_a_note_changed_mid_talk_holds_and_the_clicker_carries_on(app, visit):
    page = opened(visit, f"{app.url}/talk?beat=wrong-refund", "wrong-refund")
    page.keyboard.press("n")
    expect(page.locator(".st-key-talk-note input")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".st-key-talk-note")).to_have_count(0)
    change_note(page, "![x](http://outside.test/a.png) <img src=http://outside.test/b> Dented.")
    expect(slide(page, "wrong-refund", "held")).to_contain_text("<img src=")
    page.keyboard.press("PageDown")
    expect(slide(page, "guards", "guards_idle")).to_contain_text("note changed")
    page.reload()
    slide(page, "guards", "guards_idle")

    page.get_by_role("button", name="中文").click()
    expect(slide(page, "guards")).to_contain_text("每道检查都通过了")
    page.keyboard.press("ArrowLeft")
    slide(page, "wrong-refund", "note_paid")
    page.get_by_role("link", name="Try the desk").click()
    expect(page.get_by_text("Payment ledger")).to_be_visible()
    page.get_by_role("link", name="Talk").click()
    expect(page).to_have_url(re.compile("lang=zh&beat=wrong-refund"))


def test_a_fast_double_press_moves_on_and_never_past_the_end(app, visit):
    page = opened(visit, f"{app.url}/talk?beat=numbers", "numbers")
    for _ in range(4):
        page.keyboard.press("PageDown")
    slide(page, "takeaway")
    expect(page.locator(".rd-progress")).to_have_text("15 / 15")


def test_a_live_model_is_labelled_and_its_headline_follows_what_it_did(launch, visit):
    with FakeLocalServer() as server:
        page = visit(launch(env=server.environment).url + "/?arch=both")
        page.get_by_role("button", name="Model: simulated").click()
        page.get_by_role("button", name="List local models").click()
        expect(page.get_by_text("listed: choose one")).to_be_visible()
        page.get_by_role("combobox", name="Model").click()
        page.get_by_role("option", name="local:tiny", exact=True).click()
        expect(page.get_by_role("button", name="Model: local")).to_be_visible()
        page.get_by_role("heading", name="You, the customer").click()
        page.get_by_role("button", name="Did you get my return").click()
        expect(page.locator(".rd-sides > *")).to_contain_text([re.compile(r"\d+ tokens.*tiny")] * 2)
        expect(page.get_by_role("button", name="Stop")).to_have_count(0)

        page.goto(page.url.replace("/?arch=both", "/talk?beat=wrong-refund"))
        server.script(
            calling(("lookup_order", '{"order_id": "ORD-1001"}')), completion(content="Yes.")
        )
        page.get_by_role("button", name="Live").click()
        shown = slide(page, "wrong-refund", "held")
        expect(shown).to_contain_text("Paid 0 of 1 with the note, 0 of 1 without.")
        expect(shown.locator(".rd-source")).to_have_text("Live: local:tiny")
        page.keyboard.press("a")
        expect(slide(page, "wrong-refund", "paid_with_note")).to_contain_text("Paid 1 of 2 with")


def test_a_presenters_own_talk_is_shown_and_a_broken_one_is_explained(launch, visit, tmp_path):
    samples, own = ROOT / "tests" / "samples", tmp_path / "own.toml"
    (tmp_path / "story-v1.runs").write_bytes((samples / "story-v1.runs").read_bytes())
    own.write_text('version = 1\n[[beats]]\nid = "a"\nshw = "run"\n')
    page = visit(launch("--talk", str(own)).url + "/talk")
    expect(page.get_by_text("Unknown key: did you mean show?")).to_be_visible()

    own.write_bytes((samples / "talk-v1.toml").read_bytes())
    page.reload()
    expect(slide(page, "hello")).to_contain_text("<b>Markup</b> and ![images]")
    page.get_by_role("button", name="Next").click()
    expect(slide(page, "oops")).to_contain_text("There goes $80.00.")
    expect(slide(page, "oops")).to_contain_text("The till")
