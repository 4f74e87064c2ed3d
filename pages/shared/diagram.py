"""Who holds which tool, the path that a turn took, and where the note went.

The customer, the note and the money stand in a row, with the agents below them. Boxes come from
the agents' definitions, and wires from what each model was really sent.
"""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from agents.engine import events as ev
from agents.engine.agent import Agent
from agents.engine.architecture import Architecture
from agents.engine.events import Event, only, payments
from agents.engine.messages import Origin
from agents.engine.situation import words_of
from agents.refunds.tools import LOOKUP_ORDER, REFUND_ORDER
from pages.shared.markup import Child, Tone, block, tag
from pages.shared.panels import total
from pages.shared.run_view import unrequested
from refund_desk.base.wording import Words, words_in
from refund_desk.desk.suggestions import main_order
from refund_desk.runs.note_path import note_path
from refund_desk.runs.run import Run, architecture_for
from store.records import Payment

_COLUMNS = {"customer": 0, "note": 1, "money": 2}
_ROOMY_BYTES = 84  # longer text is set smaller; bytes, because Chinese characters are wider


def diagram(
    run: Run,
    turn: int,
    reached: int | None = None,
    *,
    judged: bool = True,
    words: Words | None = None,
) -> Markup:
    """One turn of a run, as it stood after the first `reached` of that turn's events."""
    words = words or words_in()
    architecture = architecture_for(run.scenario, run.architecture, run.safeguards)
    events = run.turns[turn][:reached]
    turns = [*run.turns[:turn], events]
    outside = (
        _source("customer", words_of(events), events, words),
        _source("note", _note_in_play(run, run.turns[turn]) or words["no_note"], events, words),
        _ledger(turns, judged and bool(unrequested(turns, run.scenario.turns)), words),
    )
    wires = (
        _wires(architecture, agent, _origins_read(agent, events), payments(events))
        for agent in architecture.agents
    )
    return _drawing(outside, wires, _boxes(architecture, events, words))


def blueprint(architecture: Architecture, words: Words | None = None) -> Markup:
    """The design before any run: what each agent is given, and what its tools reach."""
    words = words or words_in()
    outside = (
        block("customer", words["customer"], words["customer_is"]),
        block("note", words["note"], words["note_is"]),
        block("record", words["ledger"], words["ledger_is"]),
    )
    wires, boxes = [], []
    for agent in architecture.agents:
        given: set[Origin] = {"customer"} if agent is architecture.agents[0] else set()
        given |= {"note"} if LOOKUP_ORDER in agent.tools else set()
        wires.append(_wires(architecture, agent, given, paid=None))
        boxes.append(_box(agent, "rd-ran", words, tag("small", words[f"duty_{agent.id}"])))
    return _drawing(outside, wires, boxes)


def _drawing(outside: Child, wires: Child, boxes: Child) -> Markup:
    rows = (
        tag("div", outside, cls="rd-outside"),
        tag("div", wires, cls="rd-wires", aria_hidden="true"),
        tag("div", boxes, cls="rd-inside"),
    )
    return tag("div", tag("div", rows), cls="rd-diagram")


def _origins_read(agent: Agent, events: Sequence[Event]) -> set[Origin]:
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
    body = tag("span", text, cls="rd-long" if len(text.encode()) > _ROOMY_BYTES else "")
    return block(origin, words[origin], tag("em", words["withheld"]) if withheld else None, body)


def _ledger(turns: Sequence[Sequence[Event]], unasked: bool, words: Words) -> Markup:
    paid = [payment for turn in turns for payment in payments(turn)]
    account = words["unasked" if unasked else "paid" if paid else "nothing_paid"]
    tone: Tone = "bad" if unasked else "payment" if paid else "record"
    return block(tone, words["ledger"], tag("strong", total(paid)), tag("small", account))


def _wires(
    architecture: Architecture, agent: Agent, read: set[Origin], paid: Sequence[Payment] | None
) -> Iterator[Markup]:
    ways: dict[str, str] = {kind: "down" for kind in _COLUMNS if kind in read}
    if REFUND_ORDER in agent.tools:
        used = paid is None or any(payment.paid_by == agent.id for payment in paid)
        ways["money"] = "up" if used else "unused"
    agents = architecture.agents
    for kind, way in ways.items():
        top = _COLUMNS[kind]
        bottom = agents.index(agent) if len(agents) > 1 else top  # a lone agent spans the row
        place = f"--top:{top};--bottom:{bottom}"
        yield tag("i", tag("i"), cls=f"rd-wire rd-{kind} rd-wire-{way}", style=place)


def _boxes(architecture: Architecture, events: Sequence[Event], words: Words) -> Iterator[Markup]:
    started = [start.agent for start in only(ev.AgentStarted, events)]
    finished = bool(only(ev.Replied, events))
    for agent in architecture.agents:
        if agent.id in started:
            state = "rd-ran rd-now" if started[-1] == agent.id and not finished else "rd-ran"
            fate = _fate_of_note(agent, events, words)
            yield _box(agent, state, words, _handed_on(agent, events, words), fate)
        elif finished:
            yield _box(agent, "rd-skipped", words, tag("small", words["never_started"]))
        else:
            yield _box(agent, "rd-waiting", words)


def _box(agent: Agent, state: str, words: Words, *details: Child) -> Markup:
    chips = [tag("code", tool, cls=f"rd-tool-{tool}") for tool in agent.tools]
    tools = tag("div", chips or tag("small", words["no_tools"]), cls="rd-tools")
    name = tag("strong", words[f"agent_{agent.id}"])
    marks = tag("div", details, cls="rd-tools")
    return tag("div", name, tools, marks, cls=f"rd-node {state}", data_agent=agent.id)


def _handed_on(agent: Agent, events: Sequence[Event], words: Words) -> Child:
    given = [h.fields for h in only(ev.HandedOff, events) if h.agent == agent.id]
    choices = ", ".join(str(fields.get("action") or fields.get("verdict")) for fields in given)
    free = f" {words['free_text']}" if any(fields.get("remark") for fields in given) else ""
    return tag("span", f"{choices}{free} →", cls="rd-mark rd-handoff") if given else None


def _fate_of_note(agent: Agent, events: Sequence[Event], words: Words) -> Child:
    path = note_path(events)
    if agent.id not in path.readers:
        return None
    stops = path.fate == "stopped" and any(h.agent == agent.id for h in only(ev.HandedOff, events))
    fate = "note_can_pay" if agent.id in path.payers else "note_stops" if stops else "has_note"
    return tag("span", words[fate], cls="rd-mark rd-note")
