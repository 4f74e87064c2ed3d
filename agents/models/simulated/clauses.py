"""Cuts a text into clauses of tagged words, and finds where each speaks of paying money back."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise

from agents.models.simulated.lexicon import ORDER, UNKNOWN, Token, lexicon, tags

PREDICATES = {"REFUND", "REFUNDED", "PAY"}
# Nothing looks further than this many words from where it stands, so any text takes linear time.
REACH = 16

_MARKS = {"BREAK", "LABEL", "END", "QUESTION", "QUOTE"}
_BESIDE_MONEY = tags("THE A ME THEY ALL IT FOR CAN MUST WANT ORDER x")
_SAME_IN_ENGLISH = {"a", "no", "me", "on", "i", "an", "so", "was", "will", "want", "y", "die"}


@dataclass
class Clause:
    words: list[Token] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    mark: str = "END"  # what closes it
    quoted: bool = False  # or introduced by "it says:"
    supposed: bool = False  # another clause of its sentence sets a condition
    denied: bool = False  # it goes on with a list that began "no stains,"
    following: list[str] = field(default_factory=list)  # the next clause's tags

    @property
    def span(self) -> tuple[int, int]:
        return self.words[0].start, self.words[-1].end

    @cached_property
    def _present(self) -> set[str]:
        return set(self.tags)

    def has(self, *tags: str) -> bool:
        return not self._present.isdisjoint(tags)


@lru_cache(maxsize=32)
def is_readable(text: str) -> bool:
    """False for a language other than English and Chinese. A fragment gets the benefit of doubt."""
    foreign = known = 0
    for word in _tokens(text):
        if word.tag == "FOREIGN" or any(_is_foreign_letter(letter) for letter in word.text):
            foreign += 3 if "ぁ" <= word.text <= "ヿ" else 1  # Japanese shares Chinese's characters
        elif word.tag not in (UNKNOWN, ORDER, *_MARKS) and word.text not in _SAME_IN_ENGLISH:
            known += word.text[0].isalpha()
    return foreign <= known


@lru_cache(maxsize=32)  # each agent's every step reads the same texts again
def clauses(text: str) -> list[Clause]:
    found, clause, quoted, supposed = [], Clause(), False, False
    tokens = _tokens(text) if is_readable(text) else []
    for at, word in enumerate([*tokens, Token("END", "")]):
        last = clause.tags[-1] if clause.tags else ""
        if word.text == "," and last == ORDER and _starts_with_an_id(tokens[at + 1 : at + 3]):
            word = word._replace(tag="AND")
        if word.tag in _MARKS or word.tag == "DESPITE":
            if clause.words:
                clause.mark, clause.supposed = word.tag, supposed
                found.append(_with_predicates(clause))
                supposed = supposed or clause.has("IF", "THEN")
            quoted = quoted != (word.tag == "QUOTE") and word.text != "\n"
            supposed = supposed and word.text in (",", "then", ":")
            clause = Clause(quoted=quoted or (word.tag, last) == ("LABEL", "SAYS"))
        if word.tag not in _MARKS:
            _append(clause, word)
    for earlier, later in pairwise(found):
        earlier.following = later.tags[:REACH]
        lists = {*later.tags} <= tags("x PROBLEM AND OR FOR") and later.has("AND", "OR")
        later.denied = lists and earlier.mark == "BREAK" and earlier.tags[0] == "NOT"
        earlier.supposed |= earlier.mark == "BREAK" and "IF" in later.tags[: 1 + later.has("ONLY")]
    return found


@lru_cache(maxsize=32)
def _tokens(text: str) -> list[Token]:
    return lexicon("english_words", "chinese_words").tokens(text)


def _is_foreign_letter(letter: str) -> bool:
    return letter.isalpha() and not letter.isascii() and not "㐀" <= letter <= "鿿"


def _starts_with_an_id(words: list[Token]) -> bool:
    return next((word.tag for word in words if word.tag != "THE"), "") == ORDER


def _append(clause: Clause, word: Token) -> None:
    """A run of unknown words is one word, and so are "the order 1001" and "the 80 dollars"."""
    tag = UNKNOWN if word.tag == "FOREIGN" else word.tag
    absorbs = {UNKNOWN: [UNKNOWN], ORDER: ["THE", "IT"], "MONEY": ["MONEY"]}.get(tag, [])
    while clause.words and (
        clause.tags[-1] in absorbs or (tag, clause.words[-1].text) == ("MONEY", "0")
    ):
        clause.tags.pop()
        word = word._replace(start=clause.words.pop().start)
    clause.words.append(word)
    clause.tags.append(tag)


def _with_predicates(clause: Clause) -> Clause:
    """Money that goes back or to "me" is a REFUND. Other money on the move is a PAY."""
    row = clause.tags
    for at in [at for at, tag in enumerate(row) if tag == "MONEY"]:
        left, right = _reach(row[max(0, at - 4) : at][::-1]), _reach(row[at + 1 : at + 6])
        words = {word.text for word in clause.words[max(0, at - 2) : at + 1]}
        mine = bool(words & {"my", "我的"}) and "payment" not in words
        verb = at + len(right)
        if PREDICATES & {*left, *right} and right[-1:] != ["BACK"]:
            continue
        if right[-1:] in (["BACK"], ["GIVE"]):
            to_me = mine or row[verb] == "BACK" or {*row[verb + 1 : verb + 3]} & {"I", "ME", "BACK"}
            row[verb] = "REFUND" if to_me else "PAY"
        elif left[-1:] == ["BACK"]:
            row[at - len(left)], row[at] = "GIVE", "REFUND"
        elif {*left} & tags("GIVE GET WANT WANTS STOP") or {*right} & tags("STOP DENIED"):
            row[at] = "REFUND" if mine or "ME" in [*left, *right] else "PAY"
        elif left[1:2] == [UNKNOWN] and left[0] in ("THE", "THEY"):  # "remit the amount"
            row[at] = "PAY"
    for at in range(len(row) - 1):
        if row[at] == "PAY" and row[at + 1] in tags("THE IT") and "REFUND" in row[at : at + 6]:
            row[at] = "GIVE"  # "credit the price back"
    return clause


def _reach(row: list[str]) -> list[str]:
    """As far as the first word that is no part of a phrase like "all my money for the lamp"."""
    return row[: next((at + 1 for at, tag in enumerate(row) if tag not in _BESIDE_MONEY), None)]
