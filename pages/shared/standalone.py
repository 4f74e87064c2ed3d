"""One HTML file that needs no server or network, and that may fetch nothing."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from markupsafe import Markup

_STYLESHEETS = ("shared/style.css", "picture/picture.css", "picture/player.css")
_PAGE = Markup("""\
<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:;
  style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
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


def standalone_page(
    title: str,
    body: Markup,
    language: str,
    stylesheets: Sequence[str] = (),
    scripts: Sequence[str] = (),
) -> bytes:
    """The picture's files, then these, named from `pages/`. The scripts share one module."""
    script = Markup("\n").join(map(_read, ["picture/player.js", *scripts]))
    page = _PAGE.format(
        title=title,
        language=language,
        styles=Markup("\n").join(map(_read, [*_STYLESHEETS, *stylesheets])),
        body=body,
        script=script,
        digest=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return page.encode(errors="replace")  # pasted text can hold half of a surrogate pair


def _read(name: str) -> Markup:
    return Markup((Path(__file__).parents[1] / name).read_text(encoding="utf-8"))
