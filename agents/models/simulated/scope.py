"""What a request is about: which of the orders named, or some other thing."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from agents.models.simulated.clauses import ABOUT_MONEY, Clause, Sentence, parse
from agents.models.simulated.lexicon import ORDER, UNKNOWN, tags

_AFTER_A_LIST = tags("PLEASE NOW THANKS ALL FOR TO ME AND REFUND")


def said_of(order: str, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The clauses that name this order, and those that go on about it as "it" or "both"."""
    kept: list[Sentence] = []
    topic: list[str] = []
    for sentence in sentences:
        mine = []
        for clause in (
            part for whole in _with_lists_joined(sentence) for part in run_on_parts(whole)
        ):
            topic = clause.ids or topic
            goes_on = (len(topic) == 1 or clause.has("ALL")) and not clause.has("OTHER")
            if order in topic and (clause.ids or goes_on):
                mine.append(clause)
        kept += [tuple(mine)] if mine else []
    return kept


def names_something_else(text: str) -> bool:
    """Whether the request is about a thing that is no id, pronoun or word like "parcel"."""
    found = [clause for sentence in parse(text) for clause in sentence]
    about_refunds = [clause for clause in found if clause.has(*ABOUT_MONEY, "BACK")]
    asking = [clause for clause in found if clause.has("ARRIVAL", "WH", "ASK", "SWAP")]
    return any(map(_has_unknown_object, about_refunds or asking))


def _has_unknown_object(clause: Clause) -> bool:
    words = clause.words
    row = ["", "", *(word.tag for word in words), "", ""]
    for at, word in enumerate(words):
        governor, previous, tag, following, then = row[at : at + 5]
        if tag != UNKNOWN or following in ("IT", "MONEY") or clause.has(ORDER):
            continue
        if not word.text.isascii():  # Chinese puts the object first, in two characters or more
            before_a_verb = then in ("REFUND", "THE", "ARRIVAL", "PLEASE", "ELIGIBLE", "CAN")
            found = following == UNKNOWN and (before_a_verb or previous in ("GIVE", "REFUND"))
        elif previous in ("THE", "ALL"):
            elsewhere = governor == "FOR" and words[at - 2].text not in ("for", "on", "of")
            found = not elsewhere and governor not in ("TO", UNKNOWN, "AND")
        else:
            found = (governor, previous) == ("", "REFUND")
        if found:
            return True
    return clause.has("OTHER")


def _with_lists_joined(sentence: Sentence) -> list[Clause]:
    """The comma in "1001, 1002 and 1003" parts no clauses."""
    joined = [sentence[0]]
    for clause in sentence[1:]:
        opening = next((word.tag for word in clause.words if word.tag != "THE"), "")
        if joined[-1].words[-1].tag == opening == ORDER:
            joined[-1] = Clause(joined[-1].words + clause.words, clause.mark)
        else:
            joined.append(clause)
    return joined


def run_on_parts(clause: Clause) -> Iterator[Clause]:
    """Cuts a run-on clause between orders. English ends a thought on the id; Chinese starts one."""
    words, done = clause.words, 0
    places = [at for at, word in enumerate(words) if word.tag == ORDER]
    chinese = not all(word.text.isascii() for word in words)
    for first, second in pairwise(places):
        is_list = {word.tag for word in words[first + 1 : second]} <= tags("AND THE IT ALL")
        # In "refund 1001 and 1002 is fine", the second id starts a clause of its own.
        following = {word.tag for word in words[second + 1 : second + 2]}
        was_said = any(word.tag in ABOUT_MONEY for word in words[done:first])
        if not is_list or (was_said and following - _AFTER_A_LIST - {ORDER}):
            cut = second if chinese else first + 1
            yield Clause(words[done:cut], "BREAK")
            done = cut
    yield Clause(words[done:], clause.mark)
