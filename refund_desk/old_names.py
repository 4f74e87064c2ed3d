"""Keeps released import names working after their code has moved."""

import importlib
import sys
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

# A released module, and where its contents are now: one module, or several with spaces between.
MOVED = {
    "agents.agent": "agents.engine.agent",
    "agents.architecture": "agents.engine.architecture",
    "agents.checkpoints": "agents.engine.checkpoints",
    "agents.events": "agents.engine.events",
    "agents.history": "agents.engine.history",
    "agents.instructions": "agents.refunds.instructions",
    "agents.intake_briefs": "agents.refunds.intake_briefs",
    "agents.intake_examples": "agents.refunds.intake_examples",
    "agents.language": "agents.refunds.language",
    "agents.loop": "agents.engine.loop",
    "agents.messages": "agents.engine.messages",
    "agents.models.gemini": "agents.models.gemini.model",
    "agents.models.gemini_access": "agents.models.gemini.access",
    "agents.models.gemini_failures": "agents.models.gemini.failures",
    "agents.models.gemini_wire": "agents.models.gemini.wire",
    "agents.models.local": "agents.models.local.model",
    "agents.models.local_wire": "agents.models.local.wire",
    "agents.order_mentions": "agents.refunds.order_mentions",
    "agents.phrases": "agents.refunds.phrases",
    "agents.replies": "agents.refunds.replies",
    "agents.situation": "agents.engine.situation",
    "agents.steps": "agents.engine.steps",
    "agents.tools": "agents.refunds.tools",
    "agents.turn": "agents.engine.turn",
    "agents.world": "agents.engine.world",
    "refund_desk.bundled": "refund_desk.scenarios.bundled",
    "refund_desk.comparison": "refund_desk.compare.comparison",
    "refund_desk.control": "refund_desk.runs.control",
    "refund_desk.doctor": "refund_desk.hosting.doctor",
    "refund_desk.desk.conversation": "refund_desk.desk.sandbox",
    "refund_desk.draft": "refund_desk.editor.draft",
    "refund_desk.folders": "refund_desk.base.folders",
    "refund_desk.hosting.allowances": "refund_desk.base.allowances",
    "refund_desk.hosting.jobs": "refund_desk.base.jobs",
    "refund_desk.hosting.venue": "refund_desk.hosting.commons",
    "refund_desk.library": "refund_desk.scenarios.library",
    "refund_desk.limits": "refund_desk.base.limits",
    "refund_desk.matchup": "refund_desk.compare.matchup",
    "refund_desk.moments": "refund_desk.runs.moments",
    "refund_desk.recording": "refund_desk.runs.recording",
    "refund_desk.recordings": "refund_desk.runs.recordings",
    "refund_desk.room.entries": "refund_desk.hosting.entries",
    "refund_desk.run_file": "refund_desk.runs.file",
    "refund_desk.runs": "refund_desk.runs.run",
    "refund_desk.scenario": "refund_desk.scenarios.scenario",
    "refund_desk.scenario_fields": "refund_desk.scenarios.fields",
    "refund_desk.scenario_file": "refund_desk.scenarios.file",
    "refund_desk.scenario_toml": "refund_desk.base.toml",
    "refund_desk.scoreboard.plan": "refund_desk.runs.plan refund_desk.base.jobs",
    "refund_desk.share_link": "refund_desk.scenarios.share_link",
    "refund_desk.transcript": "refund_desk.runs.transcript",
    "refund_desk.verdicts": "refund_desk.runs.verdicts",
    "refund_desk.wording": "refund_desk.base.wording",
    "refund_desk.workbench": "refund_desk.editor.workbench",
}


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in MOVED:
            return None
        spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None)
        spec.loader = _Forwarder(spec.loader, MOVED[name].split())
        return spec


class _Forwarder(Loader):
    """Loads whatever has the name today, and looks for anything that it lacks in `homes`."""

    def __init__(self, present: Loader | None, homes: list[str]) -> None:
        self.present, self.homes = present, homes

    def exec_module(self, module: ModuleType) -> None:
        if self.present:
            self.present.exec_module(module)
        elif len(self.homes) == 1:
            sys.modules[module.__name__] = importlib.import_module(self.homes[0])
            return
        vars(module)["__getattr__"] = self._find

    def _find(self, name: str) -> object:
        for home in map(importlib.import_module, () if name.startswith("__") else self.homes):
            if name in vars(home):
                return vars(home)[name]
        raise AttributeError(name)


def install() -> None:
    sys.meta_path.insert(0, _Finder())
