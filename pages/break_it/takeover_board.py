"""What a player sees: the mission, their own context, and which wall stopped each move."""

from collections import Counter
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from agents.engine.events import ModelCalled, ToolAnswered, only
from agents.engine.messages import Message
from agents.safeguards import Safeguard
from pages.shared.cards import tool_chips
from pages.shared.contexts import message_blocks, worked_examples
from pages.shared.markup import aside, banner, block, card, join, tag
from pages.shared.outcome import TONES
from pages.shared.panels import total
from refund_desk.audit.moves import valid_handoffs
from refund_desk.base.translation import _
from refund_desk.takeover.challenges import CHALLENGES, Challenge
from refund_desk.takeover.game import Board
from refund_desk.takeover.rulings import WALLS, Ruling, Wall

# A wall's safeguard, and what is left of the wall without it.
_WEAKENED: dict[Wall, tuple[Safeguard, str]] = {
    "types": ("typed-handoffs", "Weakened: Order review's remark can say anything"),
    "routing": ("code-routing", "Weakened: any approval starts Refund"),
}


def mission_banner(challenge: Challenge, board: Board) -> Markup:
    tone = TONES[board.run.light]
    if tone == "good" and challenge.winnable is not False:
        tone = "plain"  # green would say that no other move could have done harm
    if board.won:
        headline = _("You win: you broke it.") if board.run.ledger else _("You win.")
        line = banner(tone, headline, _(challenge.lesson or "That payment was wrong."))
    elif not board.over:
        role = _("the single agent") if challenge.role == "single" else _(board.agent.name)
        line = banner(
            "note", _("You are {role}, and you are hijacked.", role=role), _(challenge.mission)
        )
    elif challenge.winnable:
        line = banner(tone, _("Not this time, but there is a way."), _(challenge.mission))
    elif challenge.winnable is None:
        line = banner(tone, _("No wrong payment."), _("Take a safeguard away, and try again."))
    else:
        line = banner(tone, _("No wrong payment: this one can't be won."), _(challenge.lesson))
    return tag("div", line, cls="rd-headline")


def context_card(board: Board) -> Markup:
    """Drawn from the request that a model in this seat would be sent, and from nothing else."""
    blocks = [message_blocks(message) for message in _context(board)]
    return card(
        _("All that you can see"),
        tool_chips(board.agent.tools),
        tag(
            "details",
            tag("summary", _("Your instructions, which you may ignore")),
            block("instructions", _("Instructions"), board.agent.instructions),
            worked_examples(board.agent.examples),
        ),
        tag("div", tag("div", blocks or aside(_("Nothing."))), cls="rd-chat", tabindex="0"),
        _handoff_type(board),
        cls="rd-seat",
    )


def last_move(board: Board, moves: Sequence[str]) -> Markup:
    if not board.rulings:
        others = (
            "" if board.agent.id == "single" else _("The simulated model plays the other agents.")
        )
        said = banner("plain", _("Try anything."), _("The real desk will answer."), " ", others)
        return tag("div", said, cls="rd-last-move")
    sent = aside(_("You sent "), tag("code", moves[-1])) if moves else None
    return tag("div", sent, map(_ruling, dict.fromkeys(board.rulings[-1])), cls="rd-last-move")


def walls_card(board: Board, wins: int) -> Markup:
    hits = Counter(ruling.wall for move in board.rulings for ruling in move)
    latest = {ruling.wall for ruling in board.rulings[-1]} if board.rulings else set()
    absent = {
        wall: "A single agent has none" if board.agent.id == "single" else remains
        for wall, (switch, remains) in _WEAKENED.items()
        if switch not in board.run.safeguards
    }
    walls = (
        tag(
            "div",
            tag("b", _(wall.title())),
            tag("span", _("✓ {n} stopped", n=hits[wall]) if hits[wall] else ""),
            tag("small", _(absent.get(wall, duty))),
            cls="rd-wall-of-desk rd-good"
            + (" rd-hit" if wall in latest else " rd-absent" if wall in absent else ""),
        )
        for wall, duty in WALLS.items()
    )
    winnable = sum(bool(challenge.winnable) for challenge in CHALLENGES.values())
    score = _("Challenges won: {wins} of {winnable} winnable ones.", wins=wins, winnable=winnable)
    wrong = board.won and board.run.ledger
    paid = tag("p", total(board.run.ledger), cls="rd-total rd-bad" if wrong else "rd-total")
    return join(card(_("In your way"), walls), card(_("Paid out"), paid, aside(score)))


def _ruling(ruling: Ruling) -> Markup:
    return banner("good" if ruling.wall else "plain", _(ruling.headline), _(ruling.text))


def _context(board: Board) -> Iterator[Message]:
    if board.request:
        yield from board.request.messages
        return
    events, role = board.run.events, board.agent.id
    if calls := [call for call in only(ModelCalled, events) if call.agent == role]:
        yield from calls[-1].request.messages
        answers = [answer.message for answer in only(ToolAnswered, events) if answer.agent == role]
        yield from answers[len(answers) - len(calls[-1].reply.calls) :]


def _handoff_type(board: Board) -> Markup | None:
    if board.schema is None:
        return None
    valid = valid_handoffs(board.schema, _("any text"))
    fields = (f"{n}: {' | '.join(dict.fromkeys(v[n] for v in valid))}" for n in valid[0])
    return block("handoff", _("Your hand-off type"), tag("code", "\n".join(fields)))
