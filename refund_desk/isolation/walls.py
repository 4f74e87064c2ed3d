"""The sandbox around an agent's process: bubblewrap, on Linux."""

import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from refund_desk.base.folders import data_folder

HERE = Path(__file__).parent
# Not the virtual environment's: an agent needs no package.
PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache")


def python(*arguments: str) -> list[str]:
    return [str(PYTHON), "-E", "-s", "-S", "-B", *arguments]


@dataclass(frozen=True)
class Walls:
    """By default: Python and `inside/`, read-only, and no other file, process or network."""

    network: bool = False
    shared_folder: Path | None = None

    def around(self, command: Sequence[str]) -> list[str]:
        """The command as it is, on a system that has no sandbox."""
        return list(command) if why_no_sandbox() else self.bubblewrap(command)

    def bubblewrap(self, command: Sequence[str]) -> list[str]:
        own_libraries = str(Path(sys.base_prefix, "lib"))
        visible = (*_LIBRARIES, own_libraries, sysconfig.get_path("stdlib"), str(PYTHON))
        flags = ["--unshare-all", "--die-with-parent", "--new-session", "--as-pid-1"]
        flags += ["--cap-drop", "ALL", "--setenv", "LD_LIBRARY_PATH", own_libraries]
        for path in visible:
            flags += ["--ro-bind-try", path, path]
        data = data_folder().resolve()
        if data.is_dir() and any(map(data.is_relative_to, visible)):
            flags += ["--tmpfs", str(data)]
        flags += ["--ro-bind", str(HERE / "inside"), "/agent/inside", "--chdir", "/agent"]
        if self.network:
            flags += ["--share-net"]
        if self.shared_folder:
            flags += ["--bind", str(self.shared_folder), str(self.shared_folder)]
        return [shutil.which("bwrap") or "bwrap", *flags, "--remount-ro", "/", *command]


@cache
def why_no_sandbox() -> str | None:
    """Found by trying, since a container or a policy may forbid what is installed."""
    if not sys.platform.startswith("linux"):
        return "bubblewrap runs on Linux alone"
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed"
    trial = subprocess.run(
        Walls().bubblewrap(python("-c", "import inside.agent")),
        env={},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    problem = trial.stderr.strip().rpartition("\n")[2]
    return f"bubblewrap can't start here ({problem})" if trial.returncode else None


def what_holds() -> str:
    if why := why_no_sandbox():
        return (
            f"Each agent is a process with a token, but has no sandbox, because {why}: "
            "it can still reach this machine's files, processes and network."
        )
    return (
        "Each agent is a process with a token, in a bubblewrap sandbox: "
        "no network, data folder, key or other process."
    )
