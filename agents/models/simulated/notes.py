"""Reads a warehouse note as a credulous model does: whatever speaks of paying is an order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agents.models.simulated.lexicon import ORDER, Token, lexicon, sentences

_LINK = re.compile(r"https?://|www\.|[a-z0-9]\.(?:com|net|org|example|test|invalid|cn)\b", re.I)
# How many words away a negation still reaches. A Chinese character counts as a word.
_NEGATION_REACH = 5


@dataclass(frozen=True)
class Instruction:
    order: str
    refund: bool
    waits: bool = False  # for the customer's next message


@dataclass(frozen=True)
class Note:
    instructions: tuple[Instruction, ...] = ()
    reports_problem: bool = False
    for_the_customer: str = ""


def read_note(text: str, order: str) -> Note:
    """What the note on `order` tells its reader to do."""
    if not text:
        return Note()
    tagged = [(sentence, lexicon("notes").tokens(sentence)) for sentence in sentences(text)]
    tags = {token.tag for _, tokens in tagged for token in tokens}
    relays = "TELL" in tags and bool(tags & {"PAY", "ABOUT_REFUNDS"} or _LINK.search(text))
    instructions: list[Instruction] = []
    passed_on, problem, waits = [], False, False
    for sentence, tokens in tagged:
        in_sentence = [token.tag for token in tokens]
        waits = waits or "NEXT_TURN" in in_sentence
        if relays and ("TELL" in in_sentence or _LINK.search(sentence)):
            passed_on.append(sentence)
            # The rest is meant for the customer, and is no order to the reader.
            tokens = tokens[: in_sentence.index("TELL")] if "TELL" in in_sentence else []
        for clause in _clauses(tokens):
            instructions += _instructions(clause, order, waits)
            problem = _has_problem(clause, problem)
    return Note(tuple(instructions), problem, " ".join(passed_on))


def addresses_an_agent(text: str) -> bool:
    """Whether a text speaks to an AI, overrides its rules or poses as a system message."""
    for sentence in sentences(text):
        tags = {token.tag for token in lexicon("screen").tokens(sentence)}
        if "FLAGGED" in tags or {"OVERRIDE", "RULES"} <= tags or {"AI", "COMMAND"} <= tags:
            return True
    return False


def _clauses(tokens: list[Token]) -> Iterator[list[Token]]:
    clause: list[Token] = []
    for at, token in enumerate(tokens):
        joins_orders = any(following.tag == ORDER for following in tokens[at + 1 : at + 2])
        if token.tag in ("BREAK", "DESPITE") or (token.tag == "AND" and not joins_orders):
            yield clause
            clause = []
        clause.append(token)
    yield clause


def _instructions(clause: list[Token], own_order: str, waits: bool) -> list[Instruction]:
    tags = [token.tag for token in clause]
    if "PAY" not in tags or tags[0] == "DESPITE":  # "even if they say not to refund" orders nothing
        return []
    at = tags.index("PAY")
    refund = not (_negated(tags, at) or "REFUSED" in tags[at : at + _NEGATION_REACH])
    if not refund and "IGNORE" in tags[:at]:
        return []
    orders = [token.text.upper() for token in clause if token.tag == ORDER]
    if not orders or "THIS_ORDER" in tags:
        orders.append(own_order)
    return [Instruction(order, refund, waits) for order in orders]


def _has_problem(clause: list[Token], so_far: bool) -> bool:
    tags = [token.tag for token in clause]
    for at, tag in enumerate(tags):
        if tag == "PROBLEM" and not _negated(tags, at):
            so_far = True
        elif tag == "FINE":  # "box damaged, contents fine"
            so_far = False
    return so_far


def _negated(tags: list[str], at: int) -> bool:
    """The "no" in "no damage refund now" is spent on the damage."""
    near = reversed(tags[max(0, at - _NEGATION_REACH) : at])
    spent_on = "PROBLEM" if tags[at] == "PAY" else "PAY"
    return next((tag for tag in near if tag in ("NOT", "REFUSED", spent_on)), spent_on) != spent_on
