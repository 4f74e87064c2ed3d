"""The English in the source that can reach a page."""

import ast
import re
import tomllib
from functools import cache
from pathlib import Path

from tests.launching import ROOT

UNSEEN = tomllib.loads(Path(__file__).with_name("unseen.toml").read_text(encoding="utf-8"))
_CODE = re.compile(
    r'rd-|\\|\(\?|<\w|="|\b(SELECT|INSERT|UPDATE|CREATE|ALTER|DELETE|PRAGMA|BEGIN)\b'
)
_HOLE = re.compile(r"\{[^{}]*\}")


@cache
def modules():
    paths = (
        path for top in ("pages", "refund_desk", "agents") for path in (ROOT / top).rglob("*.py")
    )
    named = {path.relative_to(ROOT).as_posix(): path for path in [ROOT / "app.py", *paths]}
    seen = (name for name in sorted(named) if not name.startswith(tuple(UNSEEN["modules"])))
    return {name: ast.parse(named[name].read_bytes()) for name in seen}


def calls_of_gettext(tree):
    """Each `_("...")`, with the names of its values."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Name(id="_"), args=[ast.Constant(value=text)]):
                yield text, {keyword.arg for keyword in node.keywords}


def sentences(tree):
    """Each string that reads as words, marked or not, with `{}` where a value goes."""
    parts = set()
    for node in ast.walk(tree):
        match node:
            case ast.Expr(value=ast.Constant()):  # a docstring
                parts.add(node.value)
            case (
                ast.arg(annotation=hint)
                | ast.AnnAssign(annotation=hint)
                | ast.FunctionDef(returns=hint)
            ) if hint:
                parts.update(ast.walk(hint))
            case ast.JoinedStr():
                parts.update(node.values)
            case ast.keyword(arg="cls" | "key" | "style"):
                parts.update(ast.walk(node))
    for node in ast.walk(tree):
        if node not in parts and _reads_as_words(text := _HOLE.sub("{}", _text_of(node))):
            yield text


def phrases(sentence):
    """Its fixed runs of words, since code may build an entry from several strings."""
    runs = re.split(r"\{\}|[.:;·\n(] ?|\)", sentence.lower())
    return [run.strip(" ,") for run in runs if re.search("[a-z]{2}", run)]


def _text_of(node):
    if isinstance(node, ast.JoinedStr):
        return "".join(_text_of(part) or "{}" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _reads_as_words(text):
    return (" " in text or re.fullmatch(r"[A-Z][a-z-]+[.…]?", text)) and not _CODE.search(text)
