"""What submit.sh refuses before it turns to Slurm, and what it hands on."""

import os

import pytest

from support.program import ROOT, Program

submit = Program(ROOT / "deploy/slurm/submit.sh")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "Usage:"),
        (["0", "pairs"], "PARTS is '0'"),
        (["--partition", "cpu", "4", "pairs"], "is each sbatch option one word?"),
        (["4", "-n", "100"], "DIR must follow PARTS"),
        (["--array=1", "4", "pairs"], "--array=1 cannot be given"),
        (["4", "pairs", "-o", "other"], "-o cannot be given"),
        (["4", "pairs", "--target-size", "1GB"], "give -n"),
        (["4", "pairs", "-c", "mtah"], "mtah"),
        (["4", "pairs", "-n", "500M"], "need a --batch-size of 5,000"),
        (["4", "pairs", "--target_size", "1GB"], "--part needs --count"),
        (["4", "pairs", "--index", "3"], "unknown option '--index'"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(farm, tmp_path, arguments, complaint):
    # Should a refusal ever fail, no real cluster must get the job.
    env = {"FARM": farm.path, "SLURM_CONF": "/dev/null"}
    assert complaint in submit(*arguments, status=2, cwd=tmp_path, env=env).stderr
    assert not list(tmp_path.iterdir())


def test_sound_options_reach_sbatch_and_make_no_data(farm, tmp_path):
    for name, body in {"sbatch": 'echo "$@"', "squeue": ""}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    env = {"FARM": farm.path, "SLURM_CONF": "/dev/null", "PATH": f"{tmp_path}:{os.defpath}"}
    result = submit(4, "pairs", "-n", "500M", "-b", "5k", cwd=tmp_path, env=env)
    assert f"part.sbatch {farm.path} 4 {tmp_path}/pairs -n 500M -b 5k" in result.stderr
    assert f"merge.sbatch {farm.path} {tmp_path}/pairs" in result.stdout
    assert not (tmp_path / "pairs").exists()
