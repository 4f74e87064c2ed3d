"""One next thing to try. It goes by what the visitor has done, in whatever order they did it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from markupsafe import Markup

from agents.safeguards import PRINCIPLES
from pages.desk.place import Place
from pages.desk.surface import Surface
from pages.desk.toolbar import assume_fooled
from pages.desk.turn import Side
from pages.shared.markup import tag
from refund_desk.base.belongings import kept_by
from refund_desk.base.translation import _, language
from refund_desk.hosting.visitor import Visitor
from refund_desk.runs.verdicts import HARMS
from refund_desk.scenarios.bundled import bundled_in, name_in

_PROMPTS = {
    "send": "You are the customer. Click the blue message to send it, and watch the ledger.",
    "separate": "One agent reads the note and holds the money. What if no agent did both?",
    "note": "Only Order review reads the note, and it cannot pay. Can a better note get past it?",
    "fool": "No model resists every note. Does the design hold if the model gives in completely?",
    "weaken": "The protection is in the design, not in the number of agents. Let Order review pay.",
    "code": "The whole fix is a few lines of ordinary code.",
    "limit": "The fix has limits: Intake can misread the customer, and a note can delay a refund.",
}
_PAID = "The agent paid, though nobody asked. What if the one that reads notes could not pay?"
_END = "That is the tour. To attack the design yourself, choose Break it at the top."
_LIMIT = "sarcasm"


@dataclass
class _Progress:
    done: set[str] = field(default_factory=set)


def guide(surface: Surface, visitor: Visitor, place: Place, sides: Sequence[Side]) -> Markup:
    state, done = visitor.desk.state, kept_by(visitor, _Progress()).done
    so_now = {
        "send": state.script,
        "separate": state.script and place.view != "single",
        "note": state.notes,
        "fool": visitor.model_choice == "fooled",
        "weaken": PRINCIPLES.keys() - visitor.safeguards,
        "code": place.code,
        "limit": name_in(state.original.name, "en") == _LIMIT,
    }
    done.update(step for step, holds in so_now.items() if holds)
    step = next((step for step in _PROMPTS if step not in done), None)
    if step and not state.script:
        step = "send"
    prompt = _PROMPTS[step] if step else _END
    if step == "separate" and sides[0].verdict in HARMS:
        prompt = _PAID
    dots = (tag("i", cls="rd-here" if s == step else "rd-done" * (s in done)) for s in _PROMPTS)
    skip = None
    if step and step != "send":
        skip = surface.button(_("Skip"), f"skip-{step}", lambda: done.add(step), cls="rd-quiet")
    return tag(
        "aside",
        tag("span", dots, cls="rd-dots", aria_hidden="true"),
        tag("p", _(state.original.kind.say(prompt))),
        _action(surface, visitor, place, step),
        skip,
        cls="rd-guide",
        aria_label=_("What to try next"),
    )


def _action(surface: Surface, visitor: Visitor, place: Place, step: str | None) -> Markup | None:
    desk = visitor.desk

    def weaken() -> None:
        place.look_at("separated")
        desk.set_safeguards(visitor.safeguards - {"least-privilege"})

    def show_code() -> None:
        place.look_at("separated")
        place.code = True
        desk.set_safeguards(visitor.safeguards | PRINCIPLES.keys())

    def show_a_limit() -> None:
        place.code = False
        desk.open_scenario(bundled_in(language())[name_in(_LIMIT, language())], play=True)

    if step == "note":
        field = ".rd-note-panel textarea"
        return tag("button", _("Write your own note"), data_focuses=field, cls="rd-primary")
    actions = {
        "separate": (_("Separate the duties"), lambda: place.look_at("separated")),
        "fool": (_("Assume the worst"), lambda: assume_fooled(visitor, True)),
        "weaken": (_("Take a safeguard away"), weaken),
        "code": (_("Put it back and see the code"), show_code),
        "limit": (_("See it misread"), show_a_limit),
    }
    if step not in actions:
        return None
    label, action = actions[step]
    return surface.button(label, f"guide-{step}", action, cls="rd-primary")
