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


def submissions(farm, folder, parts, active=()):
    """The arguments of each call of sbatch, where squeue lists only the tasks in `active`."""
    (folder / "active").write_text("".join(f"{task}\n" for task in active))
    scripts = {
        "sbatch": 'echo "$@" >> calls; echo $((100 + $(wc -l < calls)))',
        "squeue": 'case "$SQUEUE_PARTITION$*" in --all*%K) cat active;; esac',
    }
    for name, body in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    env = {"FARM": farm.path, "SLURM_CONF": "/dev/null", "PATH": f"{folder}:{os.defpath}"}
    submit(parts, "pairs", "-n", "10M", cwd=folder, env=env | {"SQUEUE_PARTITION": "other"})
    return [line.split() for line in (folder / "calls").read_text().splitlines()]


def test_the_merge_waits_for_an_array_that_squeue_does_not_list(farm, tmp_path):
    array, merge = submissions(farm, tmp_path, 2000, active=[3, 5, 6])
    assert "--array=0-2,4,7-1999" in array
    assert "--dependency=afterany:101" in merge


def test_scattered_parts_are_submitted_within_slurms_limit(farm, tmp_path):
    *arrays, merge = submissions(farm, tmp_path, 3000, active=range(1, 3000, 2))
    lists = [word[8:] for call in arrays for word in call if word.startswith("--array=")]
    assert max(map(len, lists)) < 4096
    assert ",".join(lists) == ",".join(map(str, range(0, 3000, 2)))
    assert "--dependency=afterany:101:102" in merge
