"""HTML in which text stays text: whatever is not already Markup gets escaped."""

import re
from collections.abc import Iterable
from functools import cache
from html import escape
from pathlib import Path
from typing import Literal

from markupsafe import Markup

from agents.engine.messages import Origin

Tone = Origin | Literal["good", "bad", "warn", "plain", "payment"]
Child = str | Iterable["Child"] | None

_MARKS: dict[Tone, str] = {"good": "✓", "bad": "✕", "warn": "!"}
_ID = re.compile(r"\b([A-Z]{2,4}-\d{4,8})\b", re.ASCII)


def join(*children: Child) -> Markup:
    return Markup(_written(children))


def tag(name: str, /, *children: Child, cls: str = "", **attributes: str) -> Markup:
    """`aria_label="x"` becomes `aria-label="x"`."""
    opening = name
    for key, value in ({"class": cls, **attributes} if cls else attributes).items():
        opening += f' {key.replace("_", "-")}="{escape(str(value))}"'
    if name == "input":
        return Markup(f"<{opening}>")
    return Markup(f"<{opening}>{_written(children)}</{name}>")


def _written(children: Iterable[Child]) -> str:
    parts: list[str] = []
    for child in children:
        if isinstance(child, str):
            parts.append(child if isinstance(child, Markup) else escape(child))
        elif child is not None:
            parts.append(_written(child))
    return "".join(parts)


def block(tone: Tone, label: str, *body: Child) -> Markup:
    """The product's visual unit: one colour per origin, and always a label."""
    text = tag("div", map(with_whole_ids, body))
    return tag("div", tag("b", label), text, cls=f"rd-block rd-{tone}")


def with_whole_ids(text: Child) -> Child:
    """A browser would break ORD-1001 at its hyphen."""
    if not isinstance(text, str) or isinstance(text, Markup):
        return text
    parts = enumerate(_ID.split(text))
    return [tag("span", part, cls="rd-id") if place % 2 else part for place, part in parts]


def banner(tone: Tone, headline: str, *detail: Child) -> Markup:
    mark = tag("i", _MARKS[tone], aria_hidden="true") if tone in _MARKS else None
    text = tag("div", tag("strong", headline), " ", detail)
    return tag("div", mark, text, cls=f"rd-banner rd-{tone}", role="status")


def card(title: Child, *body: Child, cls: str = "") -> Markup:
    return tag("section", tag("h3", title), body, cls=f"rd-card {cls}".strip())


def aside(*text: Child) -> Markup:
    return tag("p", text, cls="rd-aside")


def show(*children: Child) -> None:
    import streamlit as st  # here, so that the room's worker processes need not load it

    st.html(tag("div", children, cls="rd"))


def plain_label(text: str, limit: int = 140) -> str:
    """Someone's text for a widget's label, which Streamlit would read as Markdown."""
    line = " ".join(text.split())
    line = line if len(line) <= limit else line[: limit - 1] + "…"
    # A word joiner is invisible, and stops links, icons and emoji from forming.
    line = re.sub(r"(?i)(:(?=\S)|@|www)", "\\1\u2060", line)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", line)


@cache
def stylesheet(page: str) -> str:
    """The shared .css files, then those in this page's folder. No other page's rules reach it."""
    pages = Path(__file__).parents[1]
    paths = [pages / "shared/style.css"]
    for folder in ("shared", "picture", page):
        paths += sorted(pages.glob(f"{folder}/*.css"))
    return "\n".join(path.read_text(encoding="utf-8") for path in dict.fromkeys(paths))


@cache
def scripts() -> str:
    """What every page needs of the browser. Each file runs once in a tab, in a scope of its own."""
    names = ("shared/gestures", "shared/reconnect", "shared/theme", "shared/menu", "picture/player")
    paths = (Path(__file__).parents[1] / f"{name}.js" for name in names)
    scoped = "".join(f"(() => {{\n{path.read_text(encoding='utf-8')}}})();" for path in paths)
    return f"if (!window.refundDesk) {{ window.refundDesk = true; {scoped} }}"
