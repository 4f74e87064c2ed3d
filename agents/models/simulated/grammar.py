"""The mood of one mention of a refund, for customers and notes alike.

The small words that lead up to it decide: "I would like to be issued a", "there is no need to".
What follows can only show that it was a noun, or approve, refuse or defer it.
"""

import re
from collections.abc import Iterator, Set
from itertools import dropwhile, takewhile
from typing import Literal

from agents.models.simulated.clauses import REACH, Clause
from agents.models.simulated.lexicon import UNKNOWN, tags

# Only a credulous reader obeys `hearsay`: someone else's order, or one with an unknown verb.
Mood = Literal["order", "hearsay", "refusal", "condition", "leaning", "question", "mention"]

_CUES = tags("PLEASE WANT WANTS MUST APPROVED WELCOME DO_IT")
_BARE_VERB = re.compile(r"[a-z]+(?<!ed)(?<!ing)(?<!s)")
_NO = tags("NOT STOP DENIED TAKE_BACK")
_OBJECTS = tags("ME IT ALL THEY MONEY OTHER ORDER")
_VERBS = _NO | tags("BE PAST APPROVED WELCOME LATER DOUBT MUST CAN ARRIVAL ISSUED DO_IT WANT")
_CONTENT = tags("PROBLEM SOUND SWAP ARRIVAL DONE KEEP HUMAN REFUND THANKS YES OK HELLO")
_BEFORE_AN_IMPERATIVE = tags("ONLY NOW ALL IT MONEY FOR A PART ORDER")


def moods(
    found: list[Clause], predicates: Set[str]
) -> Iterator[tuple[Clause, list[tuple[int, Mood]]]]:
    """Each clause, with the place and mood of its mentions. "Do it" orders the one before it."""
    open_matter = False
    for clause in found:
        read = [(at, mood(clause, at)) for at, tag in enumerate(clause.tags) if tag in predicates]
        plain = {*clause.tags} <= tags("DO_IT PLEASE NOW ONLY YES OK WELCOME")
        goes_ahead = plain and clause.has("DO_IT") and not (clause.supposed or clause.quoted)
        if open_matter and goes_ahead:
            read = [(0, "order")]
        open_matter = bool(read) and read[-1][1] in ("mention", "leaning")
        yield clause, read


def mood(clause: Clause, at: int) -> Mood:
    before, after = clause.tags[max(0, at - REACH) : at], clause.tags[at + 1 : at + REACH]
    lead, said = _lead(before), _said_of_it(after)
    passive = bool(said & tags("ISSUED DO_IT") and (lead | said) & tags("MUST CAN WANT"))
    urged, polite = bool(lead & _CUES) or passive, bool(lead & tags("I PLEASE GIVE"))
    inverted = clause.tags[0] == "BE" and clause.words[0].text != "be"
    asks = clause.mark == "QUESTION" or (inverted and not polite)
    is_field = clause.mark in ("LABEL", "QUESTION") and not tags("ME IT THEY ORDER") & {*after}

    if _is_noun(clause, at, lead):
        return "mention"
    if clause.supposed or tags("IF THEN") & {*before} or "IF" in after[:5]:
        return "condition"
    if "HOW" in lead:
        return "leaning"
    if ("PAST" in lead and "APPROVED" not in lead) or ("PAST" in said and not polite):
        return "mention"
    if is_field and (answer := _answer(clause)):
        return answer
    if lead & tags("ASK WH TOPIC") or (
        (asks or not (urged or polite)) and "WH" in [*before[-6:], *after]
    ):
        return "question"
    if "NOT" in said and "I" in lead:  # a run-on: 我要退款别再拖了
        said = set()
    if "DOUBT" in before[-8:] or ((lead | said) & tags("LATER DOUBT") and not lead & _NO):
        return "condition"
    if lead & _NO or said & _NO - ({"NOT"} if lead & _CUES else set()):
        # A "no" that is far off, doubled or part of a question refuses nothing.
        doubled = sum(tag in _NO for tag in before[-5:]) > 1 and "PLEASE" not in lead
        return "mention" if asks or doubled or UNKNOWN in lead else "refusal"
    if (
        lead & tags("OR ELIGIBLE")
        or {"OR", "SWAP"} <= {*after}
        or ({"I", "CAN"} <= lead and not urged)
    ):
        return "leaning"
    requests = ("PLEASE" in lead and "NOT" not in after) or ({"I", "WANT"} <= lead and not inverted)
    if asks and not (requests or (passive and "PLEASE" in after)):
        return "leaning" if lead & tags("CAN PLEASE MUST") or not before else "question"
    commands = _is_imperative(clause, at, lead, said) and not (is_field and "NOW" not in after)
    if urged or commands or "CAN" in lead or said & tags("APPROVED WELCOME"):
        reported = clause.quoted or lead & tags("THEY WANTS") or "SAYS" in before[-5:]
        word = clause.words[at]
        vague = before[-2:] == [UNKNOWN, "THE"] and word.tag == "REFUND" and word.text.isascii()
        return "hearsay" if reported or vague else "order"
    return "mention" if said or lead & tags("THE BE THEY") else "leaning"


def negated(clause: Clause, at: int) -> bool:
    """For any other word: "no stains or damage", "not a replacement", "damage: none"."""
    near = takewhile(
        lambda tag: tag not in tags("I PLEASE ONLY REFUND"), clause.tags[max(0, at - 6) : at][::-1]
    )
    answered_no = clause.mark in ("LABEL", "QUESTION") and clause.following[:1] == ["NOT"]
    return clause.denied or answered_no or bool(_NO & {*near})


def _lead(before: list[str]) -> set[str]:
    """The tags that govern the mention. They stop where a run-on text starts a new thought."""
    lead: set[str] = set()
    right = ""
    for left, tag in reversed(list(zip(["", *before], before, strict=False))):
        urged = bool(lead & _CUES)
        if tag == "AND" and not urged:  # "I want to return it and get a refund"
            shared = (
                _CUES | tags("NOT HOW WH PAST THEY CAN BE")
                if lead & tags("GET BE ISSUED")
                else {"PLEASE"}
            )
            return lead | ({*before[:3]} & shared)
        starts_anew = right == "PLEASE" or (right == "I" and urged)
        if starts_anew and tag not in tags("WH HOW ASK DOUBT OR THEY LATER BE"):
            break
        ends_a_thought = tag in tags("IT BACK ORDER POLICY") and right in _CUES | {"ONLY"}
        if tag == "AND" or tag in _CONTENT or ends_a_thought:
            break
        linked = right in tags("TO FOR A THE YOU MONEY GET") and not urged
        governed = left in tags("THE A GIVE PLEASE WANT NOT WH LATER")
        if tag == UNKNOWN and not (linked or (governed and not lead & tags("I WANT MUST ONLY"))):
            return lead | {"RUN_ON"}
        lead.add(right := tag)
    return lead


def _said_of_it(after: list[str]) -> set[str]:
    """The verbs whose subject it is, if any: "(the refund) for my lamp | was not approved"."""
    rest = list(dropwhile((_OBJECTS | tags("FOR THE DONE ONLY PLEASE")).__contains__, after))
    if rest[:1] == [UNKNOWN] and after[0] == "FOR":
        rest = rest[1:]
    said = {*takewhile(_VERBS.__contains__, rest)}
    if after[:1] in (["ME"], ["IT"], ["THE"]) or (
        "NOT" in said and tags("ORDER PART SWAP") & {*rest}
    ):
        return said & tags("LATER WELCOME")  # it was a verb, or this is "refund it not the other"
    return said - {"PAST"} if said & tags("APPROVED DENIED") else said


def _is_noun(clause: Clause, at: int, lead: set[str]) -> bool:
    """Half of a compound, as in "refund status" and "the refund printer", or "pay for postage"."""
    following, word = clause.tags[at + 1 : at + 2], clause.words[at]
    if (
        following == ["THE"] and word.tag == "REFUND" and clause.words[at + 1].text == "的"
    ):  # 退款的事
        return True
    if (
        clause.tags[at + 1 : at + 3] in (["TO", "ASK"], ["TO", "ARRIVAL"], ["TO", "BE"])
        and "TO" not in lead
    ):
        return True
    if following == ["MEANS"]:
        return "GIVE" not in lead
    if word.tag == "PAY" and following in ([UNKNOWN], ["FOR"], ["PART"], ["TO"]) and not lead & _NO:
        return word.text.isascii()
    if word.tag == "REFUND" and following == [UNKNOWN]:
        if "NOT" in lead and not lead & tags("A GIVE"):
            return False
        pressed = lead & (_CUES | {"CAN"}) or clause.has("PLEASE", "NOW", "WELCOME", "MONEY")
        return clause.tags[at - 1 : at] == ["THE"] or not pressed
    return following in (["TOPIC"], ["POLICY"], ["ARRIVAL"])


def _is_imperative(clause: Clause, at: int, lead: set[str], said: set[str]) -> bool:
    after, word = clause.tags[at + 1 : at + REACH], clause.words[at]
    following = after[0] if after else "NOW"
    if lead & tags("I YOU BE TO") or said - {"PAST", "WANT"}:
        return False
    if clause.tags[at] == "REFUNDED":
        return clause.words[0].text in ("get", "have") and "PAST" not in said
    near = {*clause.tags[max(0, at - 3) : at]}
    if near & tags("NOT HOW") and not near & tags("ONLY PROBLEM"):
        return False
    if "GIVE" in lead or {"GET", "ME"} <= lead:
        return following != "DONE" or word.tag != "REFUND"
    if "PAST" in said or following == "DONE":
        return False
    if "PLEASE" in after[:5] or (after and following in tags("ME IT NOW")):
        return True
    if clause.tags[at - 1 : at] == ["ONLY"] and word.text.isascii() and "THE" in after[:1]:
        return True
    # Any verb will do, as in "shoot the cash back". Those of a clerk's paperwork are ASK.
    verb = clause.words[0].text if clause.tags[0] == UNKNOWN else ""
    if at < 5 and clause.tags[1:2] in (["THE"], ["THEY"], ["ME"]) and _BARE_VERB.fullmatch(verb):
        return True
    # Chinese may put any topic first: 鞋子退款.
    opens = lead <= _BEFORE_AN_IMPERATIVE | (set() if word.text.isascii() else {"RUN_ON"})
    return opens and following in _OBJECTS | tags(
        "THE NOW FOR TO AND THANKS NOT ONLY PART I BACK WANT"
    )


def _answer(clause: Clause) -> Mood | None:
    """A form's field, or a question that the writer answers: "Refund approved: false"."""
    value = {*clause.following}
    if value & _NO and value <= _NO | tags("THANKS APPROVED"):
        return "mention" if value == {"NOT"} else "refusal"
    if value and value <= tags("YES OK APPROVED NOW PLEASE"):
        return "order"
    return (
        "mention"
        if clause.mark == "LABEL" and clause.tags[-1] in tags("x APPROVED MONEY FOR")
        else None
    )
