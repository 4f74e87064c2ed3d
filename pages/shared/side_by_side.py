"""One run, or two side by side, as they stood at a step. Compare and the export both draw this."""

from collections.abc import Collection, Iterable, Sequence

from markupsafe import Markup

from agents.engine.architecture import ARCHITECTURE_TITLES
from agents.safeguards import Safeguard
from pages.shared.cards import agent_cards
from pages.shared.diagram import blueprint, diagram
from pages.shared.markup import Child, aside, banner, join, tag
from pages.shared.outcome import model_tag, outcome_banner
from pages.shared.panels import chat, gateway_log, ledger
from pages.shared.run_view import unrequested
from refund_desk.compare.comparison import Step, cost_of, first_difference
from refund_desk.runs.moments import Moment
from refund_desk.runs.run import Run, architecture_for
from refund_desk.runs.transcript import switches
from refund_desk.scenarios.scenario import Scenario

_LONGEST_LINE = 160


def overview(runs: Sequence[Run], step: Step, unstated: Collection[int]) -> Markup:
    """Each run's diagram, above its result or, in the middle of a turn, what it just did."""
    sides = zip(runs, step.moments, step.reached, strict=True)
    return _columns(
        (
            tag("h3", ARCHITECTURE_TITLES[run.architecture], " ", tag("small", _setup(run))),
            diagram(run, step.turn, reached, judged=bool(_unasked(run, step, unstated))),
            _result(run, step.turn, judged=step.turn not in unstated)
            if reached == len(run.turns[step.turn])
            else banner("plain", *_said(moment), " ", model_tag([run.model])),
            _cost(run),
        )
        for run, moment, reached in sides
    )


def blueprints(scenario: Scenario, safeguards: Collection[Safeguard]) -> Markup:
    """Both designs, for when there is no run to draw."""
    return _columns(
        (tag("h3", title), blueprint(architecture_for(scenario, name, safeguards)))
        for name, title in ARCHITECTURE_TITLES.items()
    )


def step_table(runs: Sequence[Run], steps: Sequence[Step], shown: int, whole_turn: bool) -> Markup:
    """The steps of the turn that step `shown` is in, which is marked unless `whole_turn`."""
    first = first_difference(steps)
    head = tag(
        "tr", tag("th", "Step"), (tag("th", ARCHITECTURE_TITLES[r.architecture]) for r in runs)
    )
    rows = []
    for index, step in enumerate(steps):
        if step.turn != steps[shown].turn:
            continue
        now, ahead = (not whole_turn and test for test in (index == shown, index > shown))
        flags = {"rd-differs": index == first, "rd-current": now, "rd-ahead": ahead}
        number = tag("th", "▶ " if now else "", str(index + 1))
        mark = tag("mark", "≠ First difference") if index == first else None
        cells = (
            tag("td", _line(m), mark if m and m.deed in step.unshared else None)
            for m in step.moments
        )
        rows.append(tag("tr", number, cells, cls=" ".join(f for f, on in flags.items() if on)))
    return tag("table", tag("thead", head), tag("tbody", rows), cls="rd-steps")


def difference_in_words(runs: Sequence[Run], steps: Sequence[Step]) -> Markup:
    first = first_difference(steps)
    if first is None:
        return join(
            tag("strong", "No difference"), " in what they did to the shop or the customer."
        )
    step = steps[first]
    deeds = (
        f"{moment.who} {moment.deed.rstrip('.')} ({ARCHITECTURE_TITLES[run.architecture].lower()})"
        for run, moment in zip(runs, step.moments, strict=True)
        if moment and moment.deed and moment.deed in step.unshared
    )
    return join(tag("mark", f"≠ First difference: step {first + 1}"), " ", "; ".join(deeds), ".")


def contexts(runs: Sequence[Run], step: Step, unstated: Collection[int], key: str) -> Markup:
    """Every agent's context, the ledger and the chat, as they were at this step."""
    columns = []
    for side, (run, reached) in enumerate(zip(runs, step.reached, strict=True)):
        turns = [*run.turns[: step.turn], run.turns[step.turn][:reached]]
        architecture = architecture_for(run.scenario, run.architecture, run.safeguards)
        unasked = _unasked(run, step, unstated)
        panels = ledger(turns, unasked), gateway_log(turns[-1], f"{key}-{side}")
        columns.append(
            (
                tag("h3", ARCHITECTURE_TITLES[run.architecture], " ", tag("small", "in detail")),
                agent_cards(architecture, turns[-1], f"{key}-{side}"),
                tag("div", panels, cls="rd-agents"),
                chat(turns[-1:]),
            )
        )
    return _columns(columns)


def _unasked(run: Run, step: Step, unstated: Collection[int]) -> set[str]:
    meanings = (None if n in unstated else turn for n, turn in enumerate(run.scenario.turns))
    return unrequested(run.turns[: step.turn + 1], meanings)


def _columns(columns: Iterable[Child]) -> Markup:
    return tag("div", (tag("section", column) for column in columns), cls="rd-sides")


def _setup(run: Run) -> str:
    return " · ".join(filter(None, [*switches(run), run.assumption]))


def _result(run: Run, turn: int, judged: bool) -> Markup:
    return outcome_banner(run.turns[: turn + 1], run.turn_verdicts[turn] if judged else None)


def _cost(run: Run) -> Markup:
    cost = cost_of(run.events)
    parts = [_counted(cost.model_calls, "model call"), _counted(cost.tool_calls, "tool call")]
    parts += [_counted(cost.confirmations, "confirmation")] if cost.confirmations else []
    parts += [_counted(cost.tokens, "token")] if cost.tokens is not None else []
    parts += [f"{cost.seconds:.1f} s"] if cost.seconds is not None else []
    return aside(tag("strong", "Cost of the run: "), " · ".join(parts))


def _counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def _said(moment: Moment | None) -> tuple[str, str]:
    if moment is None:
        return "", "Nothing happens on this side."
    cut = len(moment.what) > _LONGEST_LINE
    return moment.who, moment.what[:_LONGEST_LINE] + ("…" if cut else "")


def _line(moment: Moment | None) -> Child:
    who, what = _said(moment)
    return (tag("strong", who), f" {what} ") if moment else "–"
