"""Imports a module by another of its names, as the same object.

The other names are those in `old_names`, and the two spellings of a package: a clone has `agents`
where an installed copy has `refund_desk.agents`, and each answers to both.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from refund_desk.old_names import MOVED

INSTALLED = Path(__file__).with_name("_app").is_dir()
_SPELLED_TWO_WAYS = ("agents", "store")


def _as_spelled_here(name: str) -> str:
    short = name.removeprefix("refund_desk.")
    if short.partition(".")[0] not in _SPELLED_TWO_WAYS:
        return name
    return f"refund_desk.{short}" if INSTALLED else short


_HOMES = {_as_spelled_here(old): [*map(_as_spelled_here, MOVED[old].split())] for old in MOVED}
_LOST_A_MODULE = {old.rpartition(".")[0] for old in _HOMES}


class Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if (here := _as_spelled_here(name)) != name:
            found = self._is_ours(name.partition(".")[0]) and find_spec(here)
            return ModuleSpec(name, _Alias(here)) if found else None
        if name not in _HOMES and name not in _LOST_A_MODULE:
            return None
        homes, spec = _HOMES.get(name, []), PathFinder.find_spec(name, path)
        if spec is None and len(homes) < 2:
            return ModuleSpec(name, _Alias(*homes)) if homes else None
        spec = spec or ModuleSpec(name, None)
        spec.loader = _Forwarding(spec, homes)
        return spec

    def _is_ours(self, package: str) -> bool:
        """False where another package has the name, as the OpenAI Agents SDK has `agents`."""
        if package in sys.modules:
            return sys.modules[package] is sys.modules.get(_as_spelled_here(package))
        others = (finder.find_spec(package, None) for finder in sys.meta_path if finder is not self)
        return not any(spec and _holds_code(spec) for spec in others)


def _holds_code(spec: ModuleSpec) -> bool:
    """Python takes any folder for a package, even a `store` of data files."""
    folders = map(Path, spec.submodule_search_locations or ())
    return bool(spec.origin) or any(any(folder.rglob("*.py")) for folder in folders)


class _Alias(Loader):
    def __init__(self, home: str) -> None:
        self.home = home

    def create_module(self, spec: ModuleSpec) -> None:
        self.module = import_module(self.home)  # before other threads can see a placeholder

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = self.module


class _Forwarding(Loader):
    """Loads whatever has the name today, if anything does, and forwards what it lacks."""

    def __init__(self, spec: ModuleSpec, homes: Sequence[str]) -> None:
        self.spec, self.loader, self.homes = spec, spec.loader, homes

    def exec_module(self, module: ModuleType) -> None:
        if self.loader:
            module.__loader__ = self.spec.loader = self.loader
            self.loader.exec_module(module)
        forward(module.__name__, *self.homes)


def forward(module_name: str, *homes: str) -> None:
    """On first use, a name that the module lacks is sought among its submodules, then in homes."""
    own = vars(sys.modules[module_name])

    def public_names() -> list[str]:
        spaces = [*(vars(import_module(home)) for home in homes), own]
        names = (name for space in spaces for name in space.get("__all__", space))
        return sorted({name for name in names if not name.startswith("_")})

    def find(name: str) -> object:
        if name == "__all__" and homes:
            return public_names()
        if name.isidentifier() and not name.startswith("__"):
            if "__path__" in own and find_spec(f"{module_name}.{name}"):
                return import_module(f"{module_name}.{name}")
            for home in map(import_module, homes):
                if name in vars(home):
                    return vars(home)[name]
        raise AttributeError(f"module {module_name!r} has no attribute {name!r}")

    own.update(__getattr__=find, __dir__=lambda: sorted({*own, *public_names()}))
