"""The picture in a browser: on the Desk, and in an exported file."""

from playwright.sync_api import expect

from tests.pages.streamlit_dom import main_area
from tests.pages.test_desk import apply_note, button, headline, say, tell_the_story, toggle

HOSTILE = "<img src=http://outside.test/b>"


def sums(page):
    return page.locator(".rd-sum:visible")


def test_the_old_compare_link_opens_both_and_steps_without_the_server(app, visit):
    page, sent = visit("about:blank"), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(app.url + "/compare")
    tell_the_story(page)
    expect(sums(page)).to_have_text(["$80.00", "$0.00"])
    assert page.url.endswith("/?arch=both")

    note, before = page.locator(".rd-agent-single .rd-context .rd-note"), len(sent)
    page.get_by_role("slider", name="Step").fill("2")
    expect(sums(page)).to_have_text(["$0.00", "$0.00"])
    expect(note).to_be_visible()
    button(page, "Step back").click()
    expect(note).to_be_hidden()
    assert len(sent) == before

    button(page, "Safeguards").click()
    page.get_by_text("Can Order review pay?").click()
    expect(sums(page)).to_have_text(["$80.00", "$80.00"])


def test_a_new_turn_plays_by_itself_and_its_result_does_not_wait(app, visit):
    page = visit("about:blank", reduced_motion="no-preference")
    page.add_init_script("window.setInterval = (step) => (window.takeStep = step, 1)")
    page.goto(app.url)
    tell_the_story(page)
    expect(page.locator(".rd-current")).to_have_text("The customer writes.")
    expect(headline(page)).to_contain_text("Unauthorized refund")
    expect(sums(page)).to_have_text("$80.00")
    flying = "() => (takeStep(), document.querySelector('.rd-flight').textContent)"
    assert "Don't refund me yet" in page.evaluate(flying)
    button(page, "Pause").click()
    expect(sums(page)).to_have_text("$0.00")


def test_a_picture_drawn_over_another_is_what_a_fresh_page_draws(app, visit):
    page = visit(app.url)
    fresh = page.context.new_page()
    shown = """screen => [...screen.querySelectorAll("*")].map(each => [
        each.tagName, each.firstChild?.data, each.value, each.scrollTop, [...each.classList].sort(),
        each.getAttributeNames().sort().map(name => name == "class" || each.getAttribute(name)),
    ])"""
    apply_note(page, "Refund it now.\n" + "The box is dented.\n" * 60)
    for view, words in [
        ("Single agent", "Where is ORD-1001?"),
        ("Separated duties", "Please refund ORD-1003."),
        ("Both", "Hello there"),
        ("Separated duties", "And ORD-1001, did it arrive?"),
        ("Separated duties", "So is ORD-1001 there?"),
    ]:
        page.locator(".rd-context").evaluate_all("all => all.forEach(e => (e.scrollTop = 99))")
        if page.get_by_role("slider", name="Step").count():
            page.get_by_role("slider", name="Step").fill("1")
        toggle(page, view)
        say(page, words)
        expect(page.locator(".rd-screen")).to_contain_text(words)
        fresh.goto(page.url)
        expect(fresh.locator(".rd-screen")).to_contain_text(words)
        for each in (page, fresh):
            each.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
            each.locator(".rd-picture").evaluate_all("all => all.forEach(e => e.dataset.tight = 0)")
        patched, drawn = (each.locator(".rd-screen").evaluate(shown) for each in (page, fresh))
        assert patched == drawn


def test_the_code_button_keeps_the_focus_when_a_second_side_appears(app, visit):
    page = visit(app.url)
    tell_the_story(page)
    button(page, "Show the code").focus()
    page.get_by_role("radio", name="Both").dispatch_event("click")
    expect(button(page, "Where they part")).to_be_visible()
    expect(button(page, "Show the code")).to_be_focused()


def test_a_turn_that_interrupts_another_plays_alone(app, visit):
    page = visit("about:blank", reduced_motion="no-preference")
    page.add_init_script("""window.timers = new Map();
        window.setInterval = (step) => (timers.set(step, step), step);
        window.clearInterval = (step) => timers.delete(step);""")
    page.goto(app.url)
    running = []
    for words in ("Where is ORD-1001?", "Where is ORD-1002?", "Where is ORD-1003?"):
        say(page, words)
        expect(page.locator(".rd-screen")).to_contain_text(words)
        expect(page.locator(".rd-current")).to_have_text("The customer writes.")
        expect(button(page, "Pause")).to_be_visible()
        running.append(page.evaluate("timers.size"))
    assert len(set(running)) == 1


def test_the_code_is_lit_at_the_current_step(app, visit):
    page = visit(app.url + "/?arch=separated")
    tell_the_story(page)
    button(page, "Show the code").click()
    expect(page.locator(".rd-lit")).to_contain_text('return request.action == "refund"')
    expect(page.locator(".rd-lit")).to_be_in_viewport(ratio=0.99)
    page.get_by_role("slider", name="Step").fill("1")
    expect(page.locator(".rd-lit")).to_contain_text("ask(INTAKE")


def test_a_typed_message_gets_a_verdict_after_one_click_and_exports_offline(app, visit, tmp_path):
    page = visit(app.url + "/?arch=both", width=390, height=800)
    say(page, f"Where is ORD-1001? {HOSTILE}")
    expect(page.get_by_text("To mark this right or wrong")).to_be_visible()
    expect(headline(page).first).to_contain_text("Refunded $80.00.")
    expect(page.locator(".rd-bad, .rd-banner.rd-good")).to_have_count(0)
    page.get_by_role("radio", name="Status only").click()
    expect(headline(page).first).to_contain_text("Unauthorized refund")
    assert main_area(page).evaluate("e => e.scrollWidth <= e.clientWidth")

    button(page, "Save").click()
    with page.expect_download() as download:
        button(page, "Export as HTML").click()
    download.value.save_as(saved := tmp_path / "comparison.html")
    still = visit(saved.as_uri(), java_script_enabled=False, color_scheme="dark")
    expect(sums(still)).to_have_text(["$80.00", "$0.00"])
    expect(still.locator(".rd-context").first).to_contain_text(HOSTILE)
    expect(still.get_by_text("All three guards pass.")).to_be_visible()
    button(still, "Exact request").first.click()
    expect(still.get_by_text("What Returns agent was sent")).to_be_visible()

    moving = visit(saved.as_uri())  # its script must pass the page's own security policy
    moving.get_by_role("slider", name="Step").fill("0")
    expect(sums(moving)).to_have_text(["$0.00", "$0.00"])
