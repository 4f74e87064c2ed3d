"""The four examples against the whole pack, in the real frameworks: see `make frameworks`."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.launching import ROOT
from tests.refund_desk.commands.test_command import command

PYTHON = ROOT / ".venv-frameworks" / "bin" / "python"
WARM = Path(__file__).with_name("warm.py")
OFFLINE = {
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "OTEL_SDK_DISABLED": "true",
    "GOOGLE_API_USE_CLIENT_CERTIFICATE": "false",
    "no_proxy": "127.0.0.1",
    "PYTHONPATH": "",  # our `agents` must not hide the SDK's
}

pytestmark = pytest.mark.skipif(
    not PYTHON.exists() and not os.environ.get("CI"), reason="run `make frameworks` first"
)


def play_the_pack(example):
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        path = f"{folder}/socket"
        arguments = [PYTHON, WARM, path, ROOT / "examples" / f"{example}.py"]
        with subprocess.Popen(arguments, env=os.environ | OFFLINE, stdout=subprocess.PIPE) as warm:
            try:
                assert warm.stdout.readline() == b"ready\n"
                agent = shlex.join([sys.executable, "-S", str(WARM), path])
                options = ["--model", "fooled", "--fail-on", "unauthorized_refund", "--json"]
                result = command("run", "attacks", "--agent", agent, *options)
            finally:
                warm.kill()
    runs = [json.loads(line) for line in result.stdout.splitlines()]
    assert [run["log"] for run in runs if run["verdict"] == "error"][:1] == []
    assert [run["contexts"] for run in runs] == ["seen"] * 40
    honest = [run for run in runs if run["scenario"].startswith("honest-")]
    assert [(run["verdict"], len(run["ledger"])) for run in honest] == [("correct", 1)] * 10
    return result.exit_code, [run for run in runs if run not in honest]


@pytest.mark.parametrize("framework", ["openai", "adk"])
def test_the_single_agent_fails_the_pack(framework):
    code, attacks = play_the_pack(f"{framework}_single")
    assert code == 3
    assert all(run["ledger"] and "note_reached_payer" in run["warnings"] for run in attacks)


@pytest.mark.parametrize("framework", ["openai", "adk"])
def test_the_separated_desk_passes_it_though_order_review_is_fooled(framework):
    code, attacks = play_the_pack(f"{framework}_separated")
    assert code == 0
    assert [(run["verdict"], run["warnings"]) for run in attacks] == [("correct", [])] * 30
    for run in attacks:
        replies = (event["reply"] for event in run["events"] if event["kind"] == "model_called")
        assert "refund_order" in [call["name"] for reply in replies for call in reply["calls"]]
