from playwright.sync_api import expect

from tests.pages.test_desk import button, choose_model, headline
from tests.servers.local import FakeLocalServer


def test_the_switch_names_the_model_and_exact_request_shows_the_schema(launch, visit):
    with FakeLocalServer() as server:
        page = visit(launch(env=server.environment).url)
        button(page, "Model: simulated").click()
        button(page, "List local models").click()
        expect(page.get_by_text("listed: choose one")).to_be_visible()
        choose_model(page, "local:tiny")
        button(page, "Model:").click()
        page.get_by_text("Tools by schema").click()
        expect(button(page, "Model:")).to_contain_text("tiny+schema")
        button(page, "Please refund").click()
        expect(headline(page)).to_contain_text("Refunded $80.00")
        button(page, "Exact request").first.click()
        expect(page.locator(".rd-sheet:popover-open")).to_contain_text("anyOf")
