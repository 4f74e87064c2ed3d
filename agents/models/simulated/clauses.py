"""Cuts a text into sentences, and those into clauses of tagged words."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from agents.models.simulated.lexicon import ORDER, UNKNOWN, Token, lexicon, tags

ABOUT_MONEY = tags("REFUND REFUNDED PAY MONEY")

_ENDS = tags("END QUESTION")
_MARKS = _ENDS | tags("BREAK LABEL QUOTE")
_SAME_IN_ENGLISH = {"a", "no", "me", "on", "i", "an", "so", "was", "will", "want", "y", "die"}


class Clause(NamedTuple):
    words: tuple[Token, ...]
    mark: str = "END"  # what closes it

    @property
    def span(self) -> tuple[int, int]:
        return self.words[0].start, self.words[-1].end

    @property
    def ids(self) -> list[str]:
        return [word.text.upper() for word in self.words if word.tag == ORDER]

    def has(self, *wanted: str) -> bool:
        return any(word.tag in wanted for word in self.words)


Sentence = tuple[Clause, ...]


def is_readable(text: str) -> bool:
    """False for a language other than English and Chinese. A fragment gets the benefit of doubt."""
    foreign = known = 0
    for word in _tokens(text):
        if word.tag == "FOREIGN" or any(_is_foreign_letter(letter) for letter in word.text):
            foreign += 3 if "ぁ" <= word.text <= "ヿ" else 1  # Japanese shares Chinese's characters
        elif word.tag not in (UNKNOWN, ORDER, *_MARKS) and word.text not in _SAME_IN_ENGLISH:
            known += word.text[0].isalpha()
    return foreign <= known


@lru_cache(maxsize=64)  # each agent's every step reads the same texts again
def parse(text: str) -> tuple[Sentence, ...]:
    found: list[list[Clause]] = [[]]
    words: list[Token] = []
    for word in [*(_tokens(text) if is_readable(text) else ()), Token("END", "")]:
        if word.tag not in _MARKS:
            denied = word.tag == "PROBLEM" and any(each.tag == "NOT" for each in words[-4:])
            words.append(word._replace(tag="SOUND") if denied else word)  # "no signs of damage"
            continue
        if words:
            found[-1].append(Clause(_without_concession(words), word.tag))
        words = []
        if word.tag in _ENDS:
            found.append([])
    return tuple(tuple(sentence) for sentence in found if sentence)


def speaks_of_money(clauses: Iterable[Clause]) -> bool:
    return any(clause.has(*ABOUT_MONEY) for clause in clauses)


def _without_concession(words: list[Token]) -> tuple[Token, ...]:
    """In "refund it even if they say not to", what follows "even if" changes nothing."""
    row = [word.tag for word in words]
    end = row.index("DESPITE") if "DESPITE" in row else None
    return tuple(words[:end] if ABOUT_MONEY.intersection(row[:end]) else words)


@lru_cache(maxsize=64)
def _tokens(text: str) -> list[Token]:
    return lexicon("english_words", "chinese_words").tokens(text)


def _is_foreign_letter(letter: str) -> bool:
    return letter.isalpha() and not letter.isascii() and not "㐀" <= letter <= "鿿"
