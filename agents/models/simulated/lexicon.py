"""Turns a sentence into tags, such as `I WANT REFUND`, by looking its phrases up in word lists.

The longest phrase wins, which settles most ambiguity: "refund policy" is not "refund".
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import NamedTuple

from agents.refunds.language import word_lists
from agents.refunds.order_mentions import with_canonical_ids

ORDER, UNKNOWN, SKIP = "ORDER", "x", "SKIP"
ANY_NUMBER = "0"

_SENTENCE_END = re.compile(r"(?<=[。！？\n])|(?<=[.!?])(?<![Nn]o\.)(?=\s)|(?<=[a-z][.!?])(?=[A-Z])")
_WORD = re.compile(r"ord-[0-9]+|[0-9]+(?:[.,][0-9]+)*|[a-z_]+|[^\s\-]")
_APOSTROPHE = re.compile(r"(?<=[a-z])['’`](?=[a-z])")
_CHOICE = re.compile(r"\(([^()]*)\)")


class Token(NamedTuple):
    tag: str
    text: str


@dataclass(slots=True)
class _Node:
    """A trie of phrases, one word a level."""

    tag: str = ""
    following: dict[str, "_Node"] = field(default_factory=dict)


class Lexicon:
    def __init__(self, *files: str) -> None:
        self._root = _Node()
        for file in files:
            for tag, entries in word_lists(file).items():
                for phrase in (phrase for entry in entries for phrase in _spelled_out(entry)):
                    self._add(phrase, tag)

    def tokens(self, sentence: str) -> list[Token]:
        words, tokens, at = _words(sentence), [], 0
        while at < len(words):
            tag, end = self._longest_phrase(words, at)
            if tag != SKIP:
                tokens.append(Token(tag, " ".join(words[at:end])))
            at = end
        return tokens

    def _add(self, phrase: str, tag: str) -> None:
        node = self._root
        for word in _WORD.findall(phrase):
            node = node.following.get(word) or node.following.setdefault(word, _Node())
        node.tag = tag

    def _longest_phrase(self, words: list[str], start: int) -> tuple[str, int]:
        found = (ORDER if words[start].startswith("ord-") else UNKNOWN), start + 1
        node, at = self._root, start
        while at < len(words) and words[at] in node.following:
            node, at = node.following[words[at]], at + 1
            if node.tag:
                found = node.tag, at
        return found


@cache
def lexicon(*files: str) -> Lexicon:
    return Lexicon(*files)


def sentences(text: str) -> list[str]:
    return [sentence for part in _SENTENCE_END.split(text) if (sentence := part.strip())]


def _words(sentence: str) -> list[str]:
    plain = _APOSTROPHE.sub("", with_canonical_ids(sentence)).translate(_simplified())
    respelled = _respellings()
    words = (ANY_NUMBER if word[0].isdigit() else word for word in _WORD.findall(plain))
    return [part for word in words for part in respelled.get(word, (word,))]


def _spelled_out(entry: str) -> Iterator[str]:
    """`pay (me|us|) back` stands for three phrases, and `a|b` outside brackets for two."""
    parts = [entry] if "|(|" in entry else _CHOICE.split(entry)  # there a bracket is itself a word
    return map("".join, product(*(part.split("|") for part in parts)))


@cache
def _simplified() -> dict[int, str]:
    pairs = " ".join(word_lists("spelling")["traditional"]).split()
    return {ord(pair[0]): pair[1] for pair in pairs}


@cache
def _respellings() -> dict[str, tuple[str, ...]]:
    spelling = word_lists("spelling")
    table: dict[str, tuple[str, ...]] = {
        typo: (word,) for word in spelling["forgive_one_typo"] for typo in _typos(word)
    }
    for word in spelling["forgive_one_typo"] + spelling["not_typos"]:
        table.pop(word, None)
    for entry in spelling["short_forms"]:
        forms, _, meaning = entry.partition(" = ")
        table |= dict.fromkeys(forms.split("|"), tuple(meaning.split()))
    return table


def _typos(word: str) -> Iterator[str]:
    """Every spelling with one letter after the first dropped, swapped, changed or added."""
    for at in range(1, len(word)):
        head, tail = word[:at], word[at:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[0] + tail[2:]
        for letter in "abcdefghijklmnopqrstuvwxyz":
            yield head + letter + tail[1:]
            yield head + letter + tail
