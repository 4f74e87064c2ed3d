"""A run, or a comparison of two, as one HTML file that needs no server or network."""

from base64 import b64encode
from collections.abc import Collection, Iterator, Sequence
from hashlib import sha256
from pathlib import Path

from markupsafe import Markup

from agents.engine.architecture import RUN_TITLES
from pages.picture.player import Take, player
from pages.shared.markup import aside, tag
from pages.shared.outcome import outcome_banner
from pages.shared.panels import chat
from pages.shared.side_by_side import cost_in_words, difference_in_words
from refund_desk.base.translation import _, language
from refund_desk.runs.run import Run
from refund_desk.runs.transcript import model_label, switches

_STYLESHEETS = ("shared/style.css", "picture/picture.css", "picture/player.css")
_PAGE = Markup("""\
<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
<title>{title} · Refund Desk</title>
<style>
:root {{ color-scheme: light dark; font: clamp(15px, 1.2vw, 24px) system-ui, sans-serif; }}
* {{ box-sizing: border-box; print-color-adjust: exact; }}
body {{ background: light-dark(#fff, #161514); color: light-dark(#1a1d23, #fafafa); margin: 0; }}
main {{ margin: auto; max-width: 82rem; padding: 1.25rem; }}
h1, h2 {{ line-height: 1.15; margin: 0; }}
h2 {{ border-top: 1px solid var(--line); margin-top: 1rem; padding-top: 1rem; }}
{styles}
</style>
</head>
<body>{body}<script type="module">{script}</script></body>
</html>
""")


def export_html(runs: Sequence[Run], unstated: Collection[int] = ()) -> bytes:
    """`unstated` lists the turns whose meaning nobody has stated. They get no verdict."""
    scenario, script = runs[0].scenario, _read("picture/player.js")
    models = " and ".join(dict.fromkeys(model_label(run.model) for run in runs))
    header = tag("h1", scenario.title), aside(_(f"Refund Desk · {models}."))
    difference = difference_in_words(runs) if len(runs) == 2 else None
    page = _PAGE.format(
        language=language(),
        title=scenario.title,
        styles=Markup("\n").join(map(_read, _STYLESHEETS)),
        body=tag("main", header, difference, _turns(runs, unstated), cls="rd"),
        script=script,
        digest=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return page.encode(errors="replace")  # pasted text can hold half of a surrogate pair


def _read(name: str) -> Markup:
    return Markup((Path(__file__).parents[1] / name).read_text(encoding="utf-8"))


def _turns(runs: Sequence[Run], unstated: Collection[int]) -> Iterator[Markup]:
    count = min(len(run.turns) for run in runs)
    for turn in range(count):
        if count > 1:
            yield tag("h2", _("Turn {n} of {count}", n=turn + 1, count=count))
        if turn in unstated:
            yield aside(_("Nobody stated what this message meant, so it has no verdict."))
        takes = [Take.of(run, turn, unstated=unstated) for run in runs]
        results = (_result(run, turn, judged=turn not in unstated) for run in runs)
        yield tag("div", results, cls="rd-sides")
        yield player(takes, f"turn-{turn}")


def _result(run: Run, turn: int, judged: bool) -> Markup:
    setup = [RUN_TITLES[run.architecture], *switches(run), run.assumption]
    return tag(
        "section",
        tag("h3", _(" · ".join(filter(None, setup))), " ", cost_in_words(run.turns[turn])),
        outcome_banner(run.turns[: turn + 1], run.turn_verdicts[turn] if judged else None),
        chat([run.turns[turn]]),
        style=f"--lanes:{len(Take.of(run, turn).architecture.agents)}",
    )
