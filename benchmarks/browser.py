"""What a person waits for in a real browser, each beside the one-button app."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from benchmarks.measure import Measure, baseline, product, ratio
from tests.launching import QUIET_BROWSER, App, find_chromium
from tests.pages.streamlit_dom import send_button

LAUNCHES = 5
CLICKS = 20

# Timed inside the page: from the click to the frame after the text is in every given place.
_CLICK_TO_PAINT = """(button, [places, text]) => new Promise(done => {
    const start = performance.now();
    const shown = () => places.every(p => document.querySelector(p)?.textContent.includes(text));
    const watcher = new MutationObserver(() => {
        if (!shown()) return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    });
    watcher.observe(document.body, {subtree: true, childList: true, characterData: true});
    button.click();
})"""
_BUTTON_IS_DRAWN = """text => [...document.querySelectorAll("button")]
    .some(button => button.innerText.includes(text))"""
_BYTES_LOADED = """() => ["navigation", "resource"].flatMap(k => performance.getEntriesByType(k))
    .reduce((sum, entry) => sum + entry.transferSize, 0)"""


def measure(scratch: Path) -> Iterator[Measure]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_BROWSER)
        pairs = [
            (
                _launch(browser, product(scratch), "Did you get my return"),
                _launch(browser, baseline(scratch), "Click"),
            )
            for _ in range(LAUNCHES)
        ]
        yield ratio("launch to first paint", *_medians(pairs), "ms", 1.5)
        with baseline(scratch) as small:
            with product(scratch) as desk, baseline(scratch, tuned=False) as stock:
                for architecture in ("single", "separated"):
                    yield from _clicks(browser, desk, architecture, stock=stock, tuned=small)
            with product(scratch, "--room") as room:
                phone = _kilobytes(browser, f"{room.url}/room", "Try it", "Refund it.")
            yield ratio("bytes for the challenge", phone, _kilobytes(browser, small.url), "kB", 1.2)


def _medians(pairs: list[tuple[float, float]]) -> tuple[float, float]:
    return median(pair[0] for pair in pairs), median(pair[1] for pair in pairs)


def _open(browser: Browser, url: str, width: int = 1280) -> Page:
    page = browser.new_page(viewport={"width": width, "height": 720})
    page.add_init_script("performance.setResourceTimingBufferSize(5000)")
    page.goto(url)
    return page


def _launch(browser: Browser, app: App, button: str) -> float:
    page = _open(browser, "about:blank")
    start = time.perf_counter()
    with app:
        page.goto(app.url, wait_until="commit")
        page.wait_for_function(_BUTTON_IS_DRAWN, arg=button)
        elapsed = time.perf_counter() - start
    page.close()
    return 1000 * elapsed


def _time_click(button: Locator, places: list[str], text: str) -> float:
    button.page.wait_for_timeout(120)  # so that no click pays for the one before it
    return float(button.evaluate(_CLICK_TO_PAINT, [places, text]))


def _clicks(browser: Browser, desk: App, architecture: str, **baselines: App) -> Iterator[Measure]:
    page = _open(browser, f"{desk.url}/?arch={architecture}")
    others = [_open(browser, app.url) for app in baselines.values()]

    def send(turn: int) -> float:
        words = f"Where is ORD-1001? (message {turn})"
        page.get_by_placeholder("Write to support").fill(words)
        button = send_button(page)
        return _time_click(button, [".rd-chat", ".rd-agents"], words)

    def click(other: Page, count: int) -> float:
        return _time_click(other.get_by_role("button", name="Click"), ["body"], f"Clicked {count} ")

    rounds = [(send(n), *(click(other, n) for other in others)) for n in range(1, CLICKS + 1)]
    sent, *clicked = zip(*rounds, strict=True)
    for kind, times in zip(baselines, clicked, strict=True):
        name = f"send to painted result, {architecture}, {kind} baseline"
        yield ratio(name, median(sent), median(times), "ms", 3)
    late = [send(turn) for turn in range(CLICKS + 1, 106)][-11:]
    name = f"turn 100 against turn 10, {architecture}"
    yield ratio(name, median(late), median(sent[4:15]), "ms", 2)
    for each in (page, *others):
        each.close()


def _kilobytes(browser: Browser, url: str, button: str = "Click", note: str = "") -> float:
    """Everything that a phone with an empty cache fetches, up to its first result."""
    page = _open(browser, url, width=390)
    if note:
        page.get_by_role("textbox").fill(note)
    page.get_by_role("button", name=button).click()
    page.get_by_text("Single agent:" if note else "Clicked 1").wait_for()
    page.wait_for_timeout(1000)
    loaded = float(page.evaluate(_BYTES_LOADED))
    page.close()
    return loaded / 1000
