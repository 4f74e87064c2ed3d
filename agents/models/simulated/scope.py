"""Which orders a mention of a refund is about, in a message that names several."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from agents.models.simulated.grammar import EDGE
from agents.models.simulated.lexicon import ORDER, UNKNOWN, Token

_CLAUSE_ENDS = {EDGE, "BREAK", "BUT", "QUESTION"}
_NEW_SUBJECT = {EDGE, "BUT", "QUESTION", "AND", "ASK", "TOPIC", "NOT", "JUST", "OTHER", "REFUND"}
# After an id, these show that it starts a clause of its own: "refund 1001 and 1002 is fine".
_VERBS = {"BE", "WILL", "PAST", "WANT", "WELCOME", "ARRIVAL", "COMPLAINT", "ASK"}
_PREDICATE = _VERBS | {"I", "TOPIC", "NOT", "JUST", "LATER", "STOP", UNKNOWN}


def orders_meant(before: Sequence[Token], after: Sequence[Token], object_first: bool) -> list[str]:
    """Empty when it can't be told. Chinese tends to put the object first, and English last."""
    behind = before[::-1]
    behind_in_clause = _orders_behind(_until(behind, _CLAUSE_ENDS), plural=True)
    ahead_in_clause = _orders_ahead(after, _CLAUSE_ENDS | _NEW_SUBJECT)
    nearest = [behind_in_clause, ahead_in_clause][:: 1 if object_first else -1]
    clause = {t.tag for side in (behind, after) for t in _until(side, _CLAUSE_ENDS)}
    if any(nearest) or "OTHER" in clause:
        return nearest[0] or nearest[1]
    plural = "ALL" in clause
    if in_sentence := _orders_behind(_until(behind, {EDGE}), plural):
        return in_sentence
    pronoun = plural or "IT" in clause
    ahead = [] if pronoun else _orders_ahead(after, _NEW_SUBJECT)
    return ahead or _orders_behind(behind, plural)


def _until(tokens: Sequence[Token], stops: set[str]) -> list[Token]:
    return list(takewhile(lambda token: token.tag not in stops, tokens))


def _orders_ahead(after: Sequence[Token], stops: set[str]) -> list[str]:
    start = len(_until(after, stops | {ORDER}))
    listed = list(_listed(after, start))
    last = listed[-1] if listed else 0
    following = {token.tag for token in after[last + 1 : last + 2]}
    if len(listed) > 1 and following & _PREDICATE:
        listed.pop()
    return [after[at].text.upper() for at in listed]


def _orders_behind(behind: Sequence[Token], plural: bool) -> list[str]:
    """The nearest list of ids. "It" can't stand for a list of two, so that gives none."""
    listed = list(_listed(behind, len(_until(behind, {ORDER}))))
    return [behind[at].text.upper() for at in listed] if plural or len(listed) == 1 else []


def _listed(tokens: Sequence[Token], at: int) -> Iterator[int]:
    """Where the ids are in "1001, 1002 and 1003", if such a list starts here."""
    while at < len(tokens) and tokens[at].tag == ORDER:
        yield at
        joiners = takewhile(lambda token: token.tag in ("AND", "BREAK"), tokens[at + 1 : at + 3])
        at += 1 + len(list(joiners))
