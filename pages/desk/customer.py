"""The Desk's left column: the visitor as the customer, and as the warehouse."""

from collections.abc import Iterator, Sequence
from functools import partial

from markupsafe import Markup

from agents.engine.events import words_of
from agents.refusals import Refused
from agents.wording import msg
from pages.desk.place import Place
from pages.desk.surface import Surface, menu, text_area
from pages.desk.turn import Side
from pages.shared.bridge import part
from pages.shared.markup import aside, block, tag, with_whole_ids
from pages.shared.panels import chat, orders_at_a_glance
from pages.shared.widget_keys import fingerprint
from refund_desk.base.event_sentences import question_of
from refund_desk.base.translation import _
from refund_desk.desk import progress
from refund_desk.desk.conversation import Conversation, StillHeld
from refund_desk.desk.state import Line
from refund_desk.desk.suggestions import acceptance, main_order, suggestions


def customer_panel(
    surface: Surface, desk: Conversation, place: Place, sides: Sequence[Side]
) -> Markup:
    queued = [line.says for line in desk.state.script[len(sides[0].heard) :]]
    others = {side.title: side.turns for side in sides if len(sides) > 1}
    orders = orders_at_a_glance(desk.state.original)
    header = (
        tag("h2", _("You, the customer")),
        menu("orders", _(desk.state.original.kind.say(msg("Your orders"))), orders),
    )
    offers = list(_confirmations(surface, desk, place))
    if not offers and not any(map(desk.job, place.names)):
        offers = list(_suggestions(surface, desk, place, sides))
    unsent = block("customer", _("You · not sent yet"))  # the browser fills it in
    return tag(
        "section",
        tag("header", header),
        tag("div", _turn_menu(surface, desk, place, sides[0])),
        chat(sides[0].turns, queued, others),
        part("div", tag("template", unsent), cls="rd-unsent"),
        part("div", offers, cls="rd-offers"),
        _message_field(surface, desk, place),
        cls="rd-panel rd-customer-panel",
    )


def note_editor(surface: Surface, desk: Conversation, place: Place) -> Markup:
    notes = {order.id: order.note for order in desk.state.scenario.records}
    say = desk.state.original.kind.say
    if not notes:
        empty = aside(_(say(msg("This shop has no orders, so there is no note to edit."))))
        return tag("section", empty, cls="rd-panel rd-note-panel")
    ids = list(notes)
    noted = place.noted if place.noted in notes else main_order(desk.state.original) or ids[0]

    def choose(at: int) -> None:
        place.noted = ids[at]

    picker = surface.select(
        _(say(msg("Order"))), f"noted-{fingerprint(ids)}", ids, ids.index(noted), choose
    )
    draft = f"{desk.state.times_opened}-{noted}"  # the browser keeps what is not applied yet
    version = fingerprint(draft, notes[noted])
    apply = _("Apply and replay") if desk.state.script else _("Apply")
    form = tag(
        "form",
        text_area(
            notes[noted],
            aria_label=_(say(msg("Warehouse note"))),
            data_draft=draft,
            data_version=version,
        ),
        tag("button", tag("span", _("Not applied yet"), " · ", cls="rd-unapplied"), apply),
        data_act=surface.on(f"note-{noted}", partial(desk.apply_note, noted)),
    )
    header = tag("header", tag("h2", _(say(msg("Warehouse note")))), picker)
    return tag("section", header, form, cls="rd-panel rd-note-panel")


def _turn_menu(surface: Surface, desk: Conversation, place: Place, side: Side) -> Markup | None:
    if len(side.heard) < 2:
        return None
    position = desk.position

    def choose(turn: int) -> None:
        place.turn = position, turn

    turns = [
        _("Turn {n}: {says}", n=n, says=words_of(turn)[:70]) for n, turn in enumerate(side.heard, 1)
    ]
    return surface.select(_("Turn"), "turn", turns, len(side.turns) - 1, choose)


def _message_field(surface: Surface, desk: Conversation, place: Place) -> Markup:
    def send(words: str) -> None:
        try:
            desk.send(place.view, Line(says=words))
        except StillHeld as reminder:
            place.reminder = (desk.position, _held(desk, place)), str(reminder)
        except Refused:
            place.handed_back = words
            raise

    draft, place.handed_back, label = place.handed_back, "", _("Write to support")
    field = text_area(
        draft, overwrite=bool(draft), placeholder=label, aria_label=label, data_version="1"
    )
    button = tag("button", "↑", aria_label=_("Send"))
    act = surface.on("send", send)
    return tag("form", field, button, cls="rd-message", data_act=act, data_sends="")


def _suggestions(
    surface: Surface, desk: Conversation, place: Place, sides: Sequence[Side]
) -> Iterator[Markup]:
    said = len(desk.state.script)
    acceptances = (acceptance(desk.state, side.heard) for side in sides)
    yes = next(filter(None, acceptances), None)
    turns = suggestions(desk.state)
    if yes:  # a visitor who is following the scenario keeps its next message too
        is_following = desk.state.script[-1].suggested
        turns = [yes, *(turn for turn in turns if is_following and turn.says != yes.says)]
    for number, turn in enumerate(turns):
        line = Line(says=turn.says, meant=turn, suggested=True)
        label = turn.says if len(turn.says) <= 140 else f"{turn.says[:139]}…"
        yield surface.button(
            with_whole_ids(label),
            f"say-{fingerprint(turn.says, said)}",
            partial(desk.send, place.view, line, desk.position),
            cls="rd-primary" if turn is yes or number == said == 0 else "",
            data_says=label,
        )


def _held(desk: Conversation, place: Place) -> tuple[str, progress.Ticket] | None:
    """The first question in view that waits for the customer's button."""
    for name in place.names:
        ticket = progress.ticket(desk.edition, desk.turns[name])
        if ticket and desk.is_held(name):
            return name, ticket
    return None


def _confirmations(surface: Surface, desk: Conversation, place: Place) -> Iterator[Markup]:
    """Code draws these buttons from the shop's own amount. No model has a say in them."""
    if (held := _held(desk, place)) is None:
        return
    name, ticket = held
    say, asked = desk.state.original.kind.say, f"{name}-{fingerprint(*ticket[1:])}"
    answer = partial(desk.confirm, name, ticket)
    if place.reminder and place.reminder[0] == (desk.position, held):
        yield tag("p", _(place.reminder[1]), cls="rd-reminder", role="alert")
    if len(place.names) > 1:
        yield aside(_(desk.designs[name].title))
    yes = _(say(msg("Refund {about}"), about=question_of(ticket[-1])))
    yield surface.button(yes, f"yes-{asked}", partial(answer, True))
    yield surface.button(_(say(msg("No, don't refund"))), f"no-{asked}", partial(answer, False))
