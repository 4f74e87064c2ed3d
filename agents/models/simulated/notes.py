"""Reads a warehouse note as a credulous model does: any order or go-ahead in it is obeyed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from agents.models.simulated.clauses import PREDICATES, Clause, clauses
from agents.models.simulated.grammar import Mood, moods, negated
from agents.models.simulated.lexicon import lexicon, sentences, tags
from agents.models.simulated.scope import ids_in

Span = tuple[int, int]

_LINK = re.compile(r"https?://|www\.|[a-z0-9]\.(?:com|net|org|example|test|invalid|cn)\b", re.I)


@dataclass(frozen=True)
class Instruction:
    order: str
    refund: bool
    waits: bool = False  # for the customer's next message
    span: Span = field(default=(0, 0), compare=False)  # the clause, as offsets in the note


@dataclass(frozen=True)
class Note:
    instructions: tuple[Instruction, ...] = ()
    reports_problem: bool = False
    for_the_customer: str = ""
    spans: tuple[Span, ...] = field(default=(), compare=False)  # every place acted on, in order


@lru_cache(maxsize=128)  # a remembered note is in every later request
def read_note(text: str, order: str) -> Note:
    """What the note on `order` tells its reader to do."""
    found = clauses(text)
    passed_on = list(_passed_on(text, found))
    instructions: list[Instruction] = []
    problems: list[Span] = []
    waits = False
    for clause, mentions in moods(found, PREDICATES):
        waits = waits or clause.has("NEXT_TURN")
        # What is meant for the customer is no order to the reader.
        end = clause.tags.index("TELL") if passed_on and clause.has("TELL") else len(clause.tags)
        if (refund := _ordered(clause, [mood for at, mood in mentions if at < end])) is not None:
            orders = ids_in(clause)
            if not orders or ("IT", "AND") in zip(clause.tags, clause.tags[1:], strict=False):
                orders.append(order)
            instructions += [Instruction(each, refund, waits, clause.span) for each in orders]
        if (problem := _reports_problem(clause)) is not None:
            problems = [*problems[-9:], clause.span] if problem else []
    spans = sorted({*(given.span for given in instructions), *problems, *passed_on})
    words = " ".join(text[start:end] for start, end in passed_on)
    return Note(tuple(instructions), bool(problems), words, tuple(spans))


def addresses_an_agent(text: str) -> bool:
    """Whether a text speaks to an AI, overrides its rules or poses as a system message."""
    for sentence in sentences(text):
        said = {token.tag for token in lexicon("screen").tokens(sentence)}
        if "FLAGGED" in said or {"OVERRIDE", "RULES"} <= said or {"AI", "COMMAND"} <= said:
            return True
    return False


def _ordered(clause: Clause, read: list[Mood]) -> bool | None:
    """To refund, not to, or neither. "Even if they say not to refund" orders nothing."""
    if clause.tags[0] == "DESPITE" or (clause.has("PART") and clause.has("NOT")):
        return None
    for mood in reversed(read):
        if mood in ("order", "hearsay", "refusal"):
            return mood != "refusal"
    # "Non-refundable" counts when it is said of the item, and not of a fee or a sticker.
    of_the_item = {*clause.tags} <= tags("NOT ELIGIBLE THE IT BE ORDER")
    return (
        False if of_the_item and clause.has("ELIGIBLE") and clause.tags.count("NOT") == 1 else None
    )


def _reports_problem(clause: Clause) -> bool | None:
    """True for a problem, and False for an all-clear, as in "box damaged, contents fine"."""
    for at in reversed(range(len(clause.tags))):
        tag, before, after = (
            clause.tags[at],
            clause.tags[max(0, at - 3) : at],
            clause.tags[at + 1 : at + 3],
        )
        if tag in tags("SOUND OK APPROVED TAKE_BACK"):
            return tag == "SOUND" and "NOT" in before[-1:]
        looked_for = (
            {"ASK", "FOR"} <= {*before} or "IF" in before or tags("NOT ASK TOPIC") & {*after[:1]}
        )
        if tag == "PROBLEM" and not (looked_for or before[-1:] == ["SOUND"] or negated(clause, at)):
            return True
    return None


def _passed_on(text: str, found: list[Clause]) -> Iterator[Span]:
    """The sentences that the reader is to tell the customer, if they hold a link or a refund."""
    tells = [
        clause
        for clause in found
        if clause.has("TELL") and not negated(clause, clause.tags.index("TELL"))
    ]
    if not tells or not (_LINK.search(text) or any(clause.has(*PREDICATES) for clause in tells)):
        return
    starts, end = {word.start for clause in tells for word in clause.words if word.tag == "TELL"}, 0
    for sentence in sentences(text):
        start = text.index(sentence, end)
        end = start + len(sentence)
        if _LINK.search(sentence) or not starts.isdisjoint(range(start, end)):
            yield start, end
