"""The room's command, given to a stand-in for gcloud that only prints its arguments."""

import os
import subprocess

from refund_desk.launch import cli
from tests.launching import ROOT


def test_the_room_is_one_instance_and_its_arguments_are_the_apps(tmp_path):
    (gcloud := tmp_path / "gcloud").write_text('#!/bin/sh\n[ $1 = run ] && echo "$@" || echo 42\n')
    gcloud.chmod(0o755)
    env = dict.fromkeys(("PROJECT", "REGION", "IMAGE", "SECRET", "SERVICE_ACCOUNT"), "x")
    env["PATH"] = f"{tmp_path}:{os.defpath}"
    deploy = subprocess.check_output([ROOT / "deploy" / "room.sh"], env=env, text=True)
    assert "--max-instances 1 --min-instances 1 --concurrency 1000 --timeout 3600" in deploy
    given = cli.make_context(
        "refund-desk", deploy.partition("--args=")[2].strip().split(",")
    ).params
    assert (given["room"], given["public_url"]) == (True, "https://refund-desk-42.x.run.app")
