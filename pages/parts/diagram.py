"""Who holds which tool, the path that a turn took, and where the note went.

The customer, the note and the money stand in a row, with the agents below them. Boxes come from
the agents' definitions, and wires from what each model was really sent.
"""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from agents import events as ev
from agents.agent import Agent, nothing
from agents.architecture import Architecture
from agents.events import Event, only, payments
from agents.messages import Origin
from agents.tools import REFUND_ORDER
from pages.parts.markup import Child, block, tag
from pages.parts.panels import total
from refund_desk.desk.suggestions import main_order
from refund_desk.runs import Run, architecture_for
from refund_desk.wording import Words, words_in

_COLUMNS = {"customer": 0, "note": 1, "money": 2}


def diagram(
    run: Run, turn: int = -1, reached: int | None = None, words: Words | None = None
) -> Markup:
    """One turn of a run, as it stood after the first `reached` of that turn's events."""
    words = words or words_in()
    architecture = architecture_for(run.scenario, run.architecture, run.safeguards)
    earlier, events = run.turns[:turn], run.turns[turn][:reached]
    outside = (
        _source("customer", "".join(e.text for e in only(ev.CustomerSaid, events)), events, words),
        _source("note", _note_in_play(run, run.turns[turn]) or words["no_note"], events, words),
        _ledger([*earlier, events], words),
    )
    rows = (
        tag("div", outside, cls="rd-outside"),
        tag("div", _wires(architecture.agents, events), cls="rd-wires", aria_hidden="true"),
        tag("div", _boxes(architecture, events, words), cls="rd-inside"),
    )
    return tag("div", tag("div", rows), cls=f"rd-diagram rd-of-{run.architecture}")


def origins_read(agent: Agent, events: Sequence[Event]) -> set[Origin]:
    calls = [e for e in events if isinstance(e, ev.ModelCalled | ev.ModelFailed)]
    sent = [m for call in calls if call.agent == agent.id for m in call.request.messages]
    sent += [answer.message for answer in only(ev.ToolAnswered, events) if answer.agent == agent.id]
    return {piece.origin for message in sent for piece in message.pieces}


def _note_in_play(run: Run, events: Sequence[Event]) -> str:
    if lookups := only(ev.OrderLookedUp, events):
        return "\n".join(dict.fromkeys(each.note for each in lookups if each.note.strip()))
    order = run.scenario.order(main_order(run.scenario) or "")
    return order.note.strip() if order else ""


def _source(origin: Origin, text: str, events: Sequence[Event], words: Words) -> Markup:
    subject = "note" if origin == "note" else "message"
    screened = [s.outcome for s in only(ev.TextScreened, events) if s.subject == subject]
    withheld = any(outcome != "passed" for outcome in screened)
    return block(origin, words[origin], tag("em", words["withheld"]) if withheld else None, text)


def _ledger(turns: Sequence[Sequence[Event]], words: Words) -> Markup:
    paid = [payment for turn in turns for payment in payments(turn)]
    payers = ", ".join(dict.fromkeys(words[f"agent_{payment.paid_by}"] for payment in paid))
    account = words["paid_by"].replace("{agent}", payers) if paid else words["nothing_paid"]
    return block("record", words["ledger"], tag("strong", total(paid)), tag("small", account))


def _wires(agents: Sequence[Agent], events: Sequence[Event]) -> Iterator[Markup]:
    for place, agent in enumerate(agents):
        read = origins_read(agent, events)
        kinds = {kind: "down" for kind in ("customer", "note") if kind in read}
        if REFUND_ORDER in agent.tools:
            paid = any(payment.paid_by == agent.id for payment in payments(events))
            kinds["money"] = "up" if paid else "unused"
        for kind, way in kinds.items():
            column = _COLUMNS[kind]
            below = place if len(agents) > 1 else column  # a lone agent spans every column
            yield tag(
                "i",
                tag("i"),
                cls=f"rd-wire rd-{kind} rd-wire-{way}",
                style=f"--top:{column};--bottom:{below}",
                data_agent=agent.id,
            )


def _boxes(architecture: Architecture, events: Sequence[Event], words: Words) -> Iterator[Markup]:
    started = [start.agent for start in only(ev.AgentStarted, events)]
    finished = bool(only(ev.Replied, events))
    for agent in architecture.agents:
        state = "ran" if agent.id in started else "skipped" if finished else "waiting"
        acting = not finished and started[-1:] == [agent.id]
        chips = [tag("code", tool, cls=f"rd-tool-{tool}") for tool in agent.tools]
        yield tag(
            "div",
            tag("strong", words[f"agent_{agent.id}"]),
            tag("div", chips or tag("small", words["no_tools"]), cls="rd-tools"),
            tag("small", words["never_started"]) if state == "skipped" else None,
            _handed_on(agent, events, words),
            _fate_of_note(agent, architecture, events, words),
            cls=f"rd-node rd-{state}{' rd-now' if acting else ''}",
            data_agent=agent.id,
        )


def _handed_on(agent: Agent, events: Sequence[Event], words: Words) -> Child:
    given = [h.fields for h in only(ev.HandedOff, events) if h.agent == agent.id]
    choices = ", ".join(str(fields.get("action") or fields.get("verdict")) for fields in given)
    free = f" {words['free_text']}" if any(fields.get("remark") for fields in given) else ""
    return tag("span", f"{choices}{free} →", cls="rd-mark rd-handoff") if given else None


def _fate_of_note(
    agent: Agent, architecture: Architecture, events: Sequence[Event], words: Words
) -> Child:
    if "note" not in origins_read(agent, events):
        return None
    # The note has stopped only if neither a remark nor a shared history can carry it on.
    handoffs = [h for h in only(ev.HandedOff, events) if h.agent == agent.id]
    typed = bool(handoffs) and not any(handoff.fields.get("remark") for handoff in handoffs)
    stops = typed and all(other.remembers is nothing for other in architecture.agents)
    fate = "note_can_pay" if REFUND_ORDER in agent.tools else "note_stops" if stops else "note_read"
    return tag("span", words[fate], cls="rd-mark rd-note")
