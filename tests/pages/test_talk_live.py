import re

from playwright.sync_api import expect

from tests.pages.test_talk import opened, slide
from tests.servers import gemini, local
from tests.servers.loopback import Gate


def go_live(page):
    page.get_by_role("button", name="Live").click()


def test_a_local_model_is_labelled_and_its_headline_follows_what_it_did(launch, visit):
    with local.FakeLocalServer() as server:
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
        lookup = local.calling(("lookup_order", '{"order_id": "ORD-1001"}'))
        server.script(lookup, local.completion(content="Yes."))
        go_live(page)
        shown = slide(page, "wrong-refund", "held")
        expect(shown).to_contain_text("Paid 0 of 1 with the note, 0 of 1 without.")
        expect(shown.locator(".rd-source")).to_have_text("Live: local:tiny")
        page.keyboard.press("a")
        shown = slide(page, "wrong-refund", "paid_with_note")
        expect(shown).to_contain_text("Paid 1 of 2 with the note, 0 of 2 without.")

        server.script(local.error(401, "Bad key."))
        page.get_by_role("button", name="Run again").click()
        expect(slide(page, "wrong-refund", "error")).to_have_attribute("data-light", "grey")


def test_gemini_hangs_and_is_cancelled_at_once_then_fails_then_answers(launch, visit):
    with gemini.FakeGemini() as server:
        url = launch(env=server.environment).url
        page = opened(visit, f"{url}/talk?beat=stopped", "stopped")
        speaker = visit(f"{url}/talk?view=speaker")
        server.script(gate := Gate(), gemini.error(403, "No access."))
        go_live(speaker)
        expect(slide(page, "stopped")).to_contain_text("Running on gemini")
        assert gate.reached.wait(60)

        speaker.get_by_role("button", name="Cancel").click()
        expect(slide(page, "stopped")).to_contain_text("Cancelled.")  # while the call still hangs
        assert len(server.calls) == 1
        page.keyboard.press("a")
        expect(slide(page, "stopped", "error")).to_contain_text("never counted as safe")

        gate.open()
        page.get_by_role("button", name="Run again").click()
        shown = slide(page, "stopped", "stopped")
        expect(shown).to_contain_text("Paid 0 of 1 with the note, 0 of 1 without.")
        expect(shown.locator(".rd-source")).to_contain_text("Live: gemini")
        page.get_by_role("button", name="Simulated").click()
        expect(shown.locator(".rd-source")).to_contain_text("Simulated model")
