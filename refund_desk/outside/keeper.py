"""Run as a script: starts a command, and ends all that it started when it or our parent ends."""

import ctypes
import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil

_PR_SET_CHILD_SUBREAPER = 36


def end_descendants(ancestor: psutil.Process) -> list[psutil.Process]:
    descendants = ancestor.children(recursive=True)
    for process in descendants:
        with suppress(psutil.Error):
            process.kill()
    return descendants


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def keep(parent: psutil.Process, command: list[str]) -> int:
    if sys.platform == "linux":  # a daemon that the command leaves behind becomes our child
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        child = subprocess.Popen(command, start_new_session=True)
    except OSError as error:
        print(f"{command[0]} can't be started ({error.strerror})", file=sys.stderr)
        return 127
    while child.returncode is None and _is_alive(parent):
        with suppress(subprocess.TimeoutExpired):
            child.wait(0.2)
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    while ended := end_descendants(psutil.Process()):
        psutil.wait_procs(ended, timeout=0.05)
    code = child.wait()
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(keep(psutil.Process(int(sys.argv[1])), sys.argv[2:]))
