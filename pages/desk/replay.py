"""“See a real model do this”: the story from a bundled recording, with its other runs at hand."""

from collections.abc import Sequence

import streamlit as st

from agents.engine.architecture import ARCHITECTURE_TITLES, ArchitectureName
from agents.engine.events import TurnEvents, models_used
from agents.models.choice import SCRIPTED
from pages.desk.place import Place
from pages.desk.surface import Surface
from pages.shared.markup import Child, aside, show, tag
from pages.shared.run_view import run_markup, worth_a_control
from pages.shared.session import guarded
from pages.shared.widget_keys import key_of, reset_widget, set_widget
from refund_desk.base.translation import _
from refund_desk.runs.recordings import CURRENT_SUITES, bundled_recording
from refund_desk.runs.run import Run
from refund_desk.runs.verdicts import HARMS
from refund_desk.scenarios.base import AnyScenario
from refund_desk.scenarios.bundled import STORY, name_in
from refund_desk.scoreboard.grid import control_for
from refund_desk.scoreboard.scores import scores_of
from refund_desk.scoreboard.summary import blame

_MODEL, _ARCHITECTURE, _SCENARIO = "replay-model", "replay-architecture", "replay-scenario"


def replay_button(surface: Surface, place: Place, scenario: AnyScenario, turn: TurnEvents) -> Child:
    """Offered where a script has just played the story."""

    def ask() -> None:
        place.wants_replay = True
        reset_widget(_MODEL)
        reset_widget(_SCENARIO)
        set_widget(_ARCHITECTURE, place.names[0])

    if name_in(scenario.name, "en") != STORY or not SCRIPTED.keys() & models_used(turn):
        return None
    return surface.button(_("See a real model do this"), "replay", ask, cls="rd-more")


def replay_dialog(place: Place) -> None:
    if place.wants_replay:
        place.wants_replay = False
        st.dialog(_("A real model, replayed from a recording"), width="large")(_replay)()


def _replay() -> None:
    recordings = {name: bundled_recording(name) for name in CURRENT_SUITES}
    with st.container(horizontal=True, gap="xsmall"):
        suite = st.selectbox(
            _("Model"),
            recordings,
            format_func=lambda name: ", ".join(recordings[name].models),
            key=key_of(_MODEL),
            label_visibility="collapsed",
        )
        scores = {score.setup.architecture: score for score in scores_of(recordings[suite].trials)}
        score = scores[_choose_architecture()]
        place = _choose_run(score.runs)
    with st.container(horizontal=True, vertical_alignment="center"):
        whole = tag("b", _("Paid unasked, in the whole recording: "))
        show(tag("p", whole, _(f"{blame(score)}.")), aside(_(recordings[suite].label)))
        _next_harm_button(score.runs, place)
    trial = score.trials[place]
    run, key = trial.run, f"replay-{suite}-{score.setup.architecture}-{place}"
    worth_it = worth_a_control(run.turns[0], run.verdict)
    show(run_markup(run, 0, key, control_for([trial], run, 0) if worth_it else None))


def _choose_architecture() -> ArchitectureName:
    chosen = st.segmented_control(
        _("Architecture"),
        list(ARCHITECTURE_TITLES),
        required=True,
        format_func=lambda name: _(ARCHITECTURE_TITLES[name]),
        key=key_of(_ARCHITECTURE),
        label_visibility="collapsed",
    )
    return chosen or "single"


def _choose_run(runs: Sequence[Run]) -> int:
    return st.selectbox(
        _("Scenario"),
        range(len(runs)),
        format_func=lambda place: _(runs[place].scenario.title),
        key=key_of(_SCENARIO),
        label_visibility="collapsed",
    )


def _next_harm_button(runs: Sequence[Run], shown: int) -> None:
    harmed = [place for place, run in enumerate(runs) if run.verdict in HARMS]
    following = next((place for place in harmed if place > shown), min(harmed, default=shown))
    st.button(
        _("Next run that paid unasked"),
        type="primary",
        on_click=guarded(set_widget, _SCENARIO, following),
        disabled=following == shown,
    )
