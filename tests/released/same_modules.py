"""Run as a program, in a clone or an installed copy: every name of a module gives one object."""

import sys
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

path_before = list(sys.path)
MOVED = import_module("refund_desk.old_names").MOVED

for line in Path(__file__).with_name("names.txt").read_text().splitlines():
    module, *names = line.split()
    assert [name for name in names if not hasattr(import_module(module), name)] == [], module

for package in ("agents", "store"):
    today = [found.name for found in walk_packages(import_module(package).__path__, f"{package}.")]
    for name in [package, *today, *(old for old in MOVED if old.startswith(f"{package}."))]:
        assert import_module(name) is import_module(f"refund_desk.{name}"), name

ours = [m for name, m in sys.modules.items() if name.startswith(("agents", "store", "refund_desk"))]
files = [module.__file__ for module in set(ours) if hasattr(module, "__file__")]
assert len(files) == len(set(files)), "a file was loaded twice"
assert sys.path == path_before
