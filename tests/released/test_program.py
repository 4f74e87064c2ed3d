import subprocess
import sys
from pathlib import Path

from tests.launching import ROOT

PROGRAM = Path(__file__).with_name("program.py")
AS_RELEASED = ["refused", "single unauthorized_refund", "separated correct", "paid $80.00"]


def test_a_program_written_against_the_release_prints_what_it_did():
    command = [sys.executable, "-m", "tests.released.program"]
    assert subprocess.check_output(command, cwd=ROOT, text=True).splitlines() == AS_RELEASED
