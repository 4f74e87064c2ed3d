"""Pictures with their controls. Pass what these return to `show`, or put it in any markup."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from agents.bundled import desk_named, desk_of
from agents.engine.architecture import Architecture
from agents.engine.events import TurnEvents
from agents.engine.steps import AskModel
from pages.picture.drawing import Opener, draw
from pages.picture.listing import listing_of
from pages.picture.reading import scene_of
from pages.picture.scene import Listing, Scene
from pages.shared.contexts import Calls, exact_requests
from pages.shared.markup import Child, tag
from pages.shared.widget_keys import fingerprint
from refund_desk.base.translation import _, language
from refund_desk.base.wording import Words, words_in
from refund_desk.runs.comparison import parting
from refund_desk.runs.run import Design, Run
from refund_desk.runs.verdicts import unrequested
from store.records import dollars


@dataclass(frozen=True)
class Take:
    """One design's conversation, up to the turn that is to be shown."""

    architecture: Architecture | Design  # only a live one can show its code
    turns: Sequence[TurnEvents] = ()
    unrequested: Collection[str] = ()  # what is known to have been done against the customer's wish
    pending: AskModel | None = None
    nothing: str = dollars(0)  # an empty ledger's total, in the shop's currency

    @classmethod
    def of(
        cls, run: Run, turn: int, reached: int | None = None, unstated: Collection[int] = ()
    ) -> "Take":
        """`reached` cuts the turn short. Nothing is blamed in a turn that is `unstated`."""
        turns = [*run.turns[:turn], run.turns[turn][:reached]]
        meant = (None if n in unstated else each for n, each in enumerate(run.scenario.turns))
        unasked = unrequested(run.scenario, turns, meant)
        return cls(run.design, turns, unasked, nothing=run.scenario.total(()))

    @property
    def design(self) -> Design:
        given = self.architecture
        return given if isinstance(given, Design) else Design.of(given)

    def scene(self, words: Words) -> Scene:
        given = self.architecture
        desk = desk_of(self.turns[0]) if isinstance(given, Design) else desk_named(given.desk.name)
        words = {**words, "empty_ledger": self.nothing}
        return scene_of(self.design, desk, self.turns, words, self.unrequested, self.pending)


def player(
    takes: Sequence[Take],
    key: str,
    *extras: Child,
    code: bool = False,
    opener: Opener = exact_requests,
) -> Markup:
    """Side by side, under one set of controls. It plays by itself when its `key` is new."""
    words = words_in(language())
    scenes = [take.scene(words) for take in takes]
    parts = _parting_steps(takes, scenes)
    # The side that comes to the parting first waits there, so that one step shows both.
    waits = [max(parts) - part for part in parts] or [0] * len(takes)

    def reel(side: int) -> Markup:
        def open_requests(title: str, calls: Calls, agent: str) -> Child:
            return opener(title, calls, f"{key}-{side}-{agent}")

        listing = _listing(takes[side], scenes[side]) if code else None
        return _reel(scenes[side], words, open_requests, listing, parts[side] if parts else None)

    reels = map(reel, range(len(takes)))
    last = max(len(scene.steps) + wait for scene, wait in zip(scenes, waits, strict=True)) - 1
    controls = (
        _button("play", words["play"], data_label_when_playing=words["pause"]),
        _button("back", words["step_back"]),
        _button("next", words["step_on"]),
        _slider(last, max(parts, default=None), words["step"]),
        tag("button", _("Where they part"), data_goes_to=str(max(parts)), cls="rd-parting")
        if parts
        else tag("span", hidden=""),  # holds the place, since a redraw matches by position
    )
    bar = tag("div", controls, extras, cls="rd-controls") if last >= 0 else None
    return _player(key, last, tag("div", reels, cls="rd-reels"), bar)


def poster(take: Take, words: Words | None = None) -> Markup:
    """For a slide or the wall: larger, with only what the back row needs."""
    words = words or words_in(language())
    scene = take.scene(words)
    for node in scene.nodes.values():
        node.working = False
    reel, last = _reel(scene, words, lambda *request: None, None), len(scene.steps) - 1
    again = _button("play", words["play"], data_label_when_playing=words["pause"])
    return _player(fingerprint(reel), last, reel, again if last > 0 else None, cls="rd-poster")


def _parting_steps(takes: Sequence[Take], scenes: Sequence[Scene]) -> list[int]:
    """Each side's step at which two sides first do something different. Empty if they don't."""
    deeds = parting(takes[0].turns, takes[1].turns) if len(takes) == 2 else None
    return [_step_of(scene, deed.at) for scene, deed in zip(scenes, deeds or (), strict=False)]


def _step_of(scene: Scene, event: int) -> int:
    """An event can take several steps. The telling one is at the gate or the ledger."""
    event = max(step.reached for step in scene.steps if step.reached <= event)
    numbers = [n for n, step in enumerate(scene.steps) if step.reached == event]
    return next((n for n in numbers if scene.steps[n].focus in ("gate", "ledger")), numbers[-1])


def _slider(last: int, marked: int | None, label: str) -> Markup:
    slider = tag("input", type="range", max=str(last), value=str(last), aria_label=label)
    mark = None if marked is None else tag("i", style=f"--at:{marked / last:.3f}")
    return tag("span", slider, mark, cls="rd-slider")


def _player(story: str, last: int, *body: Child, cls: str = "") -> Markup:
    return tag("div", body, cls=f"rd-player {cls}".strip(), data_story=story, data_last=str(last))


def _reel(
    scene: Scene, words: Words, opener: Opener, listing: Listing | None, part: int | None = None
) -> Markup:
    captions = (
        tag(
            "li",
            tag("b", _("They part here:"), " ") if n == part else None,
            _(step.caption),
            cls="rd-parts" * (n == part),
            data_focus=step.focus,
            data_line=str(listing.lit[n] if listing else ""),
        )
        for n, step in enumerate(scene.steps)
    )
    return tag(
        "div",
        _code(listing) if listing else None,
        draw(scene, words, opener),
        tag("ol", captions, cls="rd-captions") if scene.steps else None,
        cls="rd-reel",
        style=f"--lanes:{len(scene.nodes)}",
    )


def _listing(take: Take, scene: Scene) -> Listing | None:
    if isinstance(take.architecture, Design) or not take.turns:
        return None
    return listing_of(take.architecture, take.turns, scene.steps)


def _code(listing: Listing) -> Markup:
    lines = (
        tag(
            "li",
            tag("code", line.lstrip()),
            cls="rd-remark"
            if line.lstrip().startswith(("#", '"""'))
            else "rd-def" * line.startswith("def "),
            style=f"--indent:{len(line) - len(line.lstrip())}",
            data_number=str(number),
        )
        for number, line in listing.lines.items()
    )
    return tag("section", tag("h3", listing.path), tag("ul", lines, tabindex="0"), cls="rd-code")


def _button(does: str, label: str, **attributes: str) -> Markup:
    return tag("button", data_does=does, aria_label=label, data_label=label, **attributes)
