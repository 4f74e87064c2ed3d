"""Reads a turn's events into a scene, from a design and a desk alone. Any prefix will do."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from agents.bundled import OUTSIDE
from agents.desks.desk import Desk
from agents.engine import events as ev
from agents.engine.events import Event, only
from agents.engine.messages import Message, MessagePart, customer_words, told
from agents.engine.model import Request
from agents.engine.steps import AskModel
from agents.wording import as_made, joined, msg
from pages.picture.blueprint import blueprint_of, inlet_for
from pages.picture.cards import cards_of, fields_text, filled, labels_for
from pages.picture.scene import Card, Check, Mark, Node, Scene, Step, Traveller
from pages.shared.markup import Tone
from refund_desk.base.event_sentences import sentence_of
from refund_desk.base.translation import _
from refund_desk.base.wording import Words
from refund_desk.runs.narration import Moment, narrate
from refund_desk.runs.note_path import free_text, holds_note, note_path, quotes_an_agent
from refund_desk.runs.run import Design
from store.records import Action, CaseReason, LedgerEntry

CASE_REASONS: dict[CaseReason, str] = {
    "human": msg("Wants a person"),
    "exchange": msg("Wants an exchange"),
    "part_refund": msg("Wants part of the money"),
    "other_card": msg("Wants another card"),
    "unwanted_refund": msg("Regrets a paid refund"),
    "held_refund": msg("A refund was held"),
}


def scene_of(
    design: Design,
    desk: Desk,
    turns: Sequence[Sequence[Event]],
    words: Words,
    unrequested: Collection[str] = (),
    pending: AskModel | None = None,
) -> Scene:
    """The last of `turns`. `pending` is a call that is still being answered."""
    reader = _Reader(design, desk, turns, labels_for(desk, words), unrequested)
    for event in reader.turn:
        reader.read(event)
    if pending and pending.agent in reader.nodes:
        reader.brief(reader.nodes[pending.agent], pending.request)
    if reader.working:
        reader.working.working = True
    reader.mark_the_notes_path()
    return reader.scene


class _Reader:
    def __init__(
        self,
        design: Design,
        desk: Desk,
        turns: Sequence[Sequence[Event]],
        labels: Words,
        unrequested: Collection[str],
    ) -> None:
        self.design, self.desk = design, desk
        self.labels, self.unrequested = labels, unrequested
        self.scene = blueprint_of(design, self.desk, labels)
        self.nodes = self.scene.nodes
        self.names = {agent.id: agent.name for agent in design.agents}
        self.turn = turns[-1] if turns else ()
        self.outsider = self.nodes.get(OUTSIDE)
        if self.outsider:  # it may keep many contexts, so its one box shows only what crossed in
            inner = ev.AgentStarted | ev.ModelCalled | ev.ModelFailed
            self.turn = [event for event in self.turn if not isinstance(event, inner)]
        self.scene.models = ev.models_used(self.turn)
        self.so_far = [event for turn in turns[:-1] for event in turn]
        self.reached, self.briefed = 0, False
        self.working: Node | None = None
        self.post(step=0)

    @property
    def now(self) -> int:
        return len(self.scene.steps) - 1

    def step(self, caption: str, focus: str) -> None:
        self.scene.steps.append(Step(caption, focus, self.reached))

    def read(self, event: Event) -> None:
        self.so_far.append(event)
        if moment := narrate(event, self.names):
            self.tell(event, moment)
        if isinstance(event, ev.ModelCalled | ev.ModelFailed):
            node = self.nodes.get(event.agent)
            (node.calls if node else self.scene.screenings).append(event)
            if node:
                self.brief(node, event.request)
        elif isinstance(event, ev.ToolAnswered) and event.agent in self.nodes:
            self.receive(self.nodes[event.agent], event.message)
        self.reached += 1

    def tell(self, event: Event, moment: Moment) -> None:
        """Adds the event's steps, and whatever they move or light."""
        node = self.nodes.get(moment.place)
        match event:
            case ev.AgentStarted() if node:
                self.start(node, event, moment)
            case ev.GatewayDecided(allowed=True):
                self.call(node, event, moment)
            case ev.HandedOff() if node:
                self.hand_off(node, event, moment)
            case ev.RefundPaid() | ev.ActionDone():
                self.pass_the_guards(ev.ledger_entries([event])[0], moment)
            case ev.TurnFailed():
                self.step(moment.caption, self.working.id if self.working else "")
                if self.working:
                    stopped = Card("bad", msg("Stopped"), event.cause.replace("_", " "))
                    self.working.context.append(Traveller(stopped, self.now))
            case ev.Replied():
                self.reply(event, moment)
            case _:
                self.step(moment.caption, moment.place)
                self.show(event)

    def show(self, event: Event) -> None:
        """What a step that needs no more than its caption leaves in the picture."""
        match event:
            case ev.CustomerSaid() if self.outsider:
                self.working, self.outsider.started = self.outsider, self.now
                self.receive(self.outsider, told(customer_words(event.text)))
            case ev.OrderLookedUp() | ev.RecordRead() if self.outsider and event.note.strip():
                self.receive(
                    self.outsider, told(MessagePart(origin="note", text=event.note.strip()))
                )
            case ev.TextScreened() if event.outcome != "passed":
                origin = "note" if event.subject == "note" else "customer"
                for inlet in (i for n in self.nodes.values() for i in n.inlets if i.tone == origin):
                    inlet.withheld = Mark(self.now, "warn", self.labels["withheld"])
            case ev.ConfirmationAsked():
                self.answer("confirmed", "plain", self.labels["waiting"])
            case ev.ConfirmationAnswered(confirmed=True):
                self.answer("confirmed", "good", self.labels["yes"])
            case ev.ConfirmationAnswered():
                self.answer("confirmed", "warn", self.labels["guard_refused"])
            case ev.RefundRefused() | ev.ActionRefused():
                self.answer(event.reason, "warn", self.labels["guard_refused"])
            case ev.CaseOpened():
                self.post(self.now)

    def start(self, node: Node, event: ev.AgentStarted, moment: Moment) -> None:
        gate = self.scene.gate
        if gate and gate.starts == node.id:
            self.step(msg("Every condition holds, so code starts {name}.", name=node.name), "gate")
            gate.opened = gate.opened or self.now
            gate.result = Mark(gate.opened, "good", self.labels["gate_open"])
        elif event.may_act_on is not None:
            allows = self.labels["gate_allows" if event.may_act_on else "gate_allows_nothing"]
            allows = filled(allows, {"ids": ", ".join(event.may_act_on)}) or allows
            limit = msg("{name} {may}", name=node.name, may=allows)
            self.step(msg("Code sets a limit: {limit}.", limit=limit), ev.CODE)
            self.scene.code.append(Mark(self.now, "good" if event.may_act_on else "plain", limit))
            node.limited = node.limited or self.now
        self.step(moment.caption, node.id)
        node.started, self.working, self.briefed = node.started or self.now, node, False

    def call(self, node: Node | None, event: ev.GatewayDecided, moment: Moment) -> None:
        """An agent's harmless call is told by its result. Code's own calls are all listed."""
        is_harmful = self.desk.gateway.tools[event.call.name].harmful
        if is_harmful or not node:
            self.step(moment.caption, moment.place)
        if not node:
            made = f"{event.call.name} {event.order_id or ''}".strip()
            self.scene.code.append(Mark(self.now, "payment" if is_harmful else "good", made))
        elif is_harmful:
            node.acted = node.acted or self.now

    def brief(self, node: Node, request: Request) -> None:
        """What it remembers is only counted, except for any note in it."""
        if self.briefed:
            return
        self.briefed = True
        *remembered, brief = request.messages
        if remembered:
            count = Card("record", msg("Earlier messages: {n}", n=len(remembered)), minor=True)
            noted = filter(holds_note, remembered)
            earlier = (card for m in noted for card in cards_of(m, self.desk, self.labels))
            notes = dict.fromkeys(card for card in earlier if card.tone == "note")
            cards = [count, *(replace(note, label=self.labels["earlier_note"]) for note in notes)]
            node.context += [Traveller(card, self.now) for card in cards]
        gate, first = self.scene.gate, next(iter(self.nodes))
        self.receive(node, brief, "gate" if gate and gate.starts == node.id else first)

    def receive(self, node: Node, message: Message, sender: str = "") -> None:
        for card in cards_of(message, self.desk, self.labels):
            source = "" if card.tone == "record" else sender
            if card.tone == "record" and card.typed:  # it can be long, and is in the exact request
                is_list = any(isinstance(value, list | dict) for value in message.fields.values())
                card = replace(card, text=msg("purchase list"), typed=False) if is_list else card
            if card.tone == "warn":  # a stored denial, which a page can translate by its event
                denied = (call for call in only(ev.GatewayDecided, self.turn) if not call.allowed)
                reasons = (sentence_of(call, self.names.values()) for call in denied)
                card = replace(card, text=as_made(card.text, reasons))
            if card.tone in ("customer", "note"):
                self.let_in(node, card.tone)
                label = self.labels["card_note" if card.tone == "note" else "customer"]
                card, source = replace(card, label=label), card.tone
            # An agent that starts once for each order is given the same words each time.
            if all(card != earlier.card for earlier in node.context):
                node.context.append(Traveller(card, self.now, source))

    def let_in(self, node: Node, origin: Tone) -> None:
        """The events overrule the design on where text from outside comes in."""
        if all(inlet.tone != origin for inlet in node.inlets):
            node.inlets.append(inlet_for(origin, self.labels))
            node.inlets.sort(key=lambda inlet: inlet.tone)
        inlet = next(inlet for inlet in node.inlets if inlet.tone == origin)
        inlet.used = inlet.used or self.now

    def hand_off(self, node: Node, event: ev.HandedOff, moment: Moment) -> None:
        free = free_text(self.turn, event)
        could_carry = any(inlet.tone == "note" for inlet in node.inlets) or any(
            each.card.tone in ("note", "agent") for each in node.context
        )
        remarks = free if could_carry else {}
        caption = moment.caption
        if remarks:
            caption = msg("{name} hands on free text, which can carry the note.", name=node.name)
        elif f"handed_{node.id}" in self.labels:
            caption = self.labels[f"handed_{node.id}"]
        elif free:
            caption = msg("{name} hands on free text, but has read no note.", name=node.name)
        self.step(caption, node.id)

        left_out = {*remarks, *([self.desk.key.name] if len(event.fields) > 2 else [])}  # for room
        typed = {k: v for k, v in event.fields.items() if v not in ("", None) and k not in left_out}
        cards = [Card("handoff", self.labels["hands_on"], fields_text(typed), typed=True)]
        cards += [Card("agent", self.labels["hands_on_text"], text) for text in remarks.values()]
        node.hands_on += [Traveller(card, self.now, node.id) for card in cards if card.text]
        if self.scene.gate and node.id in self.design.needs:
            name, wanted = self.design.needs[node.id]
            given = str(event.fields.get(name))
            answer = Mark(self.now, "good" if given == wanted else "plain", given)
            self.scene.gate.inputs[node.id].answers.append(answer)

    def answer(self, guard: str, tone: Tone, text: str) -> None:
        question = self.labels.get(f"guard_{guard}", guard.replace("_", " "))
        check = self.scene.guards.setdefault(guard, Check(question))
        check.answers.append(Mark(self.now, tone, text))

    def pass_the_guards(self, entry: LedgerEntry, moment: Moment) -> None:
        """The label `passed_GUARD` says why a guard passed, if the order's record was seen."""
        records = [lookup.record for lookup in only(ev.OrderLookedUp, self.so_far)]
        records += [r for read in only(ev.AccountRead, self.so_far) for r in read.account.orders]
        record = next((r for r in records if r and r.order_id == entry.order_id), None)
        if len(self.desk.guards) == 3:
            self.step(msg("All three guards pass."), "guards")
        elif self.desk.guards:
            self.step(msg("Every guard passes."), "guards")
        for guard in self.desk.guards:
            why = record and filled(
                self.labels.get(f"passed_{guard}"),
                {
                    "order": entry.order_id,
                    "day": record.days_since_delivery,
                    "days": record.window_days,
                },
            )
            self.answer(guard, "good", why or self.labels["yes"])
        self.step(self.worded("row_added", entry) or moment.caption, "ledger")
        self.post(self.now)

    def worded(self, label: str, entry: LedgerEntry) -> str:
        """A ledger's entry in the words of one of the labels, if the desk has it."""
        own = (
            entry.fields
            if isinstance(entry, Action)
            else {"amount": entry.amount, "card": entry.card}
        )
        by = self.nodes[entry.by].name if entry.by in self.nodes else self.labels["code"]
        shared = {"order": entry.order_id, "by": by}
        return filled(self.labels.get(label), shared | own) or ""

    def post(self, step: int) -> None:
        """Brings the ledger up to date."""
        entries, rows = ev.ledger_entries(self.so_far), []
        for entry in entries:
            wrong = entry.order_id in self.unrequested
            label = self.labels["unasked" if wrong else "paid"]
            text = self.worded("row", entry) or self.desk.summary_of(entry)
            brief = self.worded("row_brief", entry)
            rows.append(Card("bad" if wrong else "payment", label, text, brief=brief))
        for case in ev.open_cases(self.so_far):
            label = msg("Case {n} · for a clerk", n=case.number)
            text = joined("\n", filter(None, [CASE_REASONS[case.reason], case.order_id]))
            rows.append(Card("plain", label, text, minor=True))
        ledger = self.scene.ledger
        tone: Tone = "bad" if any(row.tone == "bad" for row in rows) else "payment"
        total = self.desk.total(entries) if entries else self.labels["empty_ledger"]
        ledger.totals.append(Mark(step, tone, _(total)))
        known = {row.card: row for row in ledger.rows}
        source = "guards" if step else ""  # along its wire, so it crosses no idle agent
        ledger.rows = [known.get(row) or Traveller(row, step, source) for row in rows]

    def reply(self, event: ev.Replied, moment: Moment) -> None:
        gate = self.scene.gate
        if gate and not gate.opened and self.working and not only(ev.TurnFailed, self.turn):
            name = self.nodes[gate.starts].name
            self.step(
                msg("Not every condition holds, so code never starts {name}.", name=name), "gate"
            )
            gate.result = Mark(self.now, "plain", self.labels["gate_shut"])
        self.working = None
        for node in self.nodes.values():
            if node.started is None:
                node.skipped = Mark(self.now, "plain", self.labels["never_started"])
                if not gate and any(node.tools.values()) and not only(ev.TurnFailed, self.turn):
                    never = msg("never starts {name}", name=node.name)
                    self.scene.code.append(Mark(self.now, "plain", never))
        caption = moment.caption
        if event.author == ev.CODE and quotes_an_agent(self.turn):
            caption = msg("Code writes the reply, and puts an agent's free text into it.")
        self.step(caption, moment.place)

    def mark_the_notes_path(self) -> None:
        path = note_path(self.turn)
        for node in (node for node in self.nodes.values() if node.id in path.readers):
            read = next(
                (t.step for t in node.context if t.card.tone in ("note", "agent")), self.now
            )
            if path.fate == "stopped":
                if not node.working:
                    stops = node.hands_on[0].step if node.hands_on else read
                    node.wall = Mark(stops, "note", self.labels["note_stops"])
                continue
            label = "has_note"
            if node.id in path.payers:
                label = "note_can_pay"
            elif node.id in path.gated:
                label = "note_gated"
            elif path.way_out == "reply" and node.id == path.readers[-1]:
                label = "note_in_reply"
            node.exposed = Mark(read, "note", self.labels[label])
