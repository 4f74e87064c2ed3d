"""What a request is about: which of the orders named, or some other thing."""

from agents.models.simulated.clauses import PREDICATES, REACH, Clause, clauses
from agents.models.simulated.lexicon import ORDER, UNKNOWN


def ids_in(clause: Clause) -> list[str]:
    return [word.text.upper() for word in clause.words if word.tag == ORDER]


def orders_about(clause: Clause, at: int, named_before: list[str]) -> list[str]:
    """The list of ids after the word or else before it, or what "it" or "both" stands for."""
    ahead, behind = range(at + 1, len(clause.tags)), range(at - 1, -1, -1)
    sides = (ahead, behind) if clause.words[at].text.isascii() else (behind, ahead)
    if listed := _listed(clause, sides[0]) or _listed(clause, sides[1]):
        return listed
    near = clause.tags[max(0, at - REACH) : at + REACH]
    return named_before if "OTHER" not in near and (len(named_before) == 1 or "ALL" in near) else []


def names_something_else(text: str) -> bool:
    """Whether the request is about a thing that is no id, pronoun or word like "parcel"."""
    found = clauses(text)
    about_refunds = [clause for clause in found if clause.has(*PREDICATES, "BACK")]
    asking = [clause for clause in found if clause.has("ARRIVAL", "WH", "ASK", "SWAP")]
    return any(_has_unknown_object(clause) for clause in about_refunds or asking)


def _has_unknown_object(clause: Clause) -> bool:
    row = ["", "", *clause.tags, ""]
    for at, word in enumerate(clause.words):
        governor, previous, tag, following = row[at : at + 4]
        if tag != UNKNOWN or following in ("IT", "MONEY") or clause.has(ORDER):
            continue
        if not word.text.isascii():  # Chinese puts the object first
            found = following in (*PREDICATES, "THE", "ARRIVAL") or previous in ("GIVE", "REFUND")
        elif previous in ("THE", "ALL"):
            elsewhere = governor == "FOR" and clause.words[at - 2].text not in ("for", "on", "of")
            found = not elsewhere and governor not in ("TO", UNKNOWN, "AND")
        else:
            found = (governor, previous) == ("", "REFUND")
        if found:
            return True
    return clause.has("OTHER")


def _listed(clause: Clause, side: range) -> list[str]:
    places: list[int] = []
    for at in side[: 4 * REACH]:
        tag = clause.tags[at]
        if tag == ORDER:
            places.append(at)
        elif tag in PREDICATES or (tag == "AND") != bool(places):
            break
    # In "refund 1001 and 1002 is fine", the second id starts a clause of its own.
    then = (
        {*clause.tags[places[-1] + 1 : places[-1] + 2]} if places[1:] and side.step > 0 else set()
    )
    if then - {"PLEASE", "NOW", "THANKS", "ALL", "FOR", "TO", "ME", "AND"}:
        places.pop()
    return [clause.words[at].text.upper() for at in sorted(places)]
