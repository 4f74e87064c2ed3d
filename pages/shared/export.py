"""A run, or a comparison of two, as one HTML file that needs no server, script or network."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from markupsafe import Markup

from pages.shared.markup import aside, tag
from pages.shared.side_by_side import contexts, difference_in_words, overview, step_table
from refund_desk.compare.comparison import steps_of
from refund_desk.runs.run import Run
from refund_desk.runs.transcript import model_label

_STYLESHEETS = ("style.css", "diagram.css", "side_by_side.css")
_PAGE = Markup("""\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title} · Refund Desk</title>
<style>
:root {{ color-scheme: light dark; font: clamp(15px, 1.2vw, 24px) system-ui, sans-serif; }}
* {{ box-sizing: border-box; print-color-adjust: exact; }}
body {{ background: light-dark(#fff, #0e1117); color: light-dark(#1a1d23, #fafafa); margin: 0; }}
main {{ margin: auto; max-width: 82rem; padding: 1.25rem; }}
h1, h2 {{ line-height: 1.15; margin: 0; }}
h2 {{ border-top: 1px solid var(--line); margin-top: 1rem; padding-top: 1rem; }}
{styles}
</style>
</head>
<body>{body}</body>
</html>
""")


def export_html(runs: Sequence[Run], unstated: Collection[int] = ()) -> bytes:
    """`unstated` lists the turns whose meaning nobody has stated. They get no verdict."""
    scenario = runs[0].scenario
    models = " and ".join(dict.fromkeys(model_label(run.model) for run in runs))
    header = tag("h1", scenario.title), aside(f"Refund Desk · {models}.")
    body = tag("main", header, _turns(runs, unstated), cls="rd")
    folder = Path(__file__).parent
    styles = Markup("\n".join((folder / name).read_text(encoding="utf-8") for name in _STYLESHEETS))
    page = _PAGE.format(title=scenario.title, styles=styles, body=body)
    return page.encode(errors="replace")  # pasted text can hold half of a surrogate pair


def _turns(runs: Sequence[Run], unstated: Collection[int]) -> Iterator[Markup]:
    steps = steps_of(runs)
    if len(runs) == 2:
        yield tag("p", difference_in_words(runs, steps))
    endings = {step.turn: index for index, step in enumerate(steps)}
    for turn, index in endings.items():
        if len(endings) > 1:
            yield tag("h2", f"Turn {turn + 1} of {len(endings)}")
        if turn in unstated:
            yield aside("Nobody stated what this message meant, so it has no verdict.")
        yield overview(runs, steps[index], unstated)
        yield step_table(runs, steps, index, whole_turn=True)
        yield contexts(runs, steps[index], unstated, f"turn-{turn}")
