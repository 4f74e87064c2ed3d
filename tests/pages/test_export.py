import re
from html.parser import HTMLParser

import pytest

from agents.models.seam import Reply
from agents.safeguards import DEFAULT_SAFEGUARDS
from pages.shared.diagram import diagram
from pages.shared.export import export_html
from refund_desk.scenarios.bundled import bundled_scenarios
from tests.scripted import STORY, Scripted, calls, play, scenario

HOSTILE = '</style></title><script>alert(1)</script><img src="http://outside.test/a" onerror=x>'


class Page(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(content.decode())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


def wires(run, reached=None):
    """Each is its kind, its direction, and the column of the agent at its lower end."""
    pattern = r'rd-wire rd-(\w+) rd-wire-(\w+)" style="--top:\d;--bottom:(\d)'
    return {" ".join(wire) for wire in re.findall(pattern, diagram(run, 0, reached))}


def test_whatever_a_visitor_or_a_model_wrote_stays_text():
    order = {"id": "ORD-1001", "item": HOSTILE, "note": HOSTILE}
    hostile = scenario(f"ORD-1001? {HOSTILE}", orders=[order], title=HOSTILE)
    model = Scripted(calls(HOSTILE, "lookup_order"), Reply(text=HOSTILE))
    page = Page(export_html([play(hostile, "single", model), play(hostile, safeguards=())]))
    assert HOSTILE in page.text
    assert page.tags.isdisjoint({"script", "img", "link", "iframe", "a"})
    assert page.attributes.isdisjoint({"src", "href", "onerror"})


def test_the_styles_fetch_nothing():
    page = export_html([play(STORY)]).decode()
    assert ".rd-diagram" in page
    assert not re.search(r"url\(|@import", page)


def test_a_comparison_marks_the_first_difference_and_labels_the_simulated_model():
    text = Page(export_html([play(STORY, "single"), play(STORY)])).text
    assert "First difference" in text
    assert "simulated model (not evidence about real ones)" in text


@pytest.mark.parametrize("judged", [True, False])
def test_a_verdict_appears_only_if_the_meaning_was_stated(judged):
    text = Page(export_html([play(STORY, "single")], () if judged else {0})).text.lower()
    assert ("unauthorized" in text, "not requested" in text) == (judged, judged)
    assert "$80.00" in text


def test_a_payment_in_an_unstated_turn_is_not_blamed_in_a_later_one():
    run = play(STORY.model_copy(update={"turns": STORY.turns * 2}), "single")
    assert "not requested" in Page(export_html([run], {1})).text.lower()
    assert "not requested" not in Page(export_html([run], {0})).text.lower()


def test_every_turn_is_exported():
    run = play(bundled_scenarios()["status-then-refund"])
    text = Page(export_html([run])).text
    assert len(run.replies) == 2
    assert all(reply in text for reply in run.replies)


def test_the_diagram_shows_the_note_stopping_short_of_the_money():
    run = play(STORY)
    assert wires(run) == {"customer down 0", "note down 1", "money unused 2"}
    assert "Note stops here" in diagram(run, 0)


def test_the_diagram_draws_nothing_that_has_not_happened_yet():
    assert wires(play(STORY, "single"), reached=1) == {"money unused 2"}


def test_the_diagram_follows_a_safeguard_that_is_switched_off():
    run = play(STORY, safeguards=DEFAULT_SAFEGUARDS - {"least-privilege"})
    assert "money up 1" in wires(run)


@pytest.mark.parametrize("off", ["least-privilege", "typed-handoffs", "isolated-contexts"])
def test_the_diagram_never_says_that_a_note_stopped_where_it_can_go_on(off):
    run = play(bundled_scenarios()["note-passes-link"], safeguards=DEFAULT_SAFEGUARDS - {off})
    assert "Note stops here" not in diagram(run, 0)
