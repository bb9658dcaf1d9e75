"""A few steps of examples/finetune on a tiny model. `make test-finetune` runs this file."""

import os
import subprocess
from pathlib import Path

from support.program import ROOT
from support.real_warp import VENVS

PYTHON = VENVS / "training/bin/python"


def test_the_example_trains_and_scores(farm, tmp_path):
    subprocess.run([PYTHON, Path(__file__).parent / "tiny_model.py", tmp_path / "tiny"], check=True)
    sizes = "--count 60 --tests 4 --tokens 2500 --answer-tokens 8 --batch-size 2"
    steps = "--steps 6 --grpo-steps 2 --rate 0.03"
    command = [ROOT / "examples/finetune/finetune.py", tmp_path / "tiny", "--output", tmp_path]
    environment = os.environ | {
        "PATH": f"{farm.path.parent}:{os.environ['PATH']}",
        "PYTHONPATH": str(ROOT / "deploy/python"),
        "HF_HOME": str(tmp_path / "hub"),
    }
    printed = subprocess.check_output(
        [PYTHON, *command, *sizes.split(), *steps.split()], env=environment, text=True
    )
    rows = [line.split(" | ") for line in printed.splitlines()[-4:]]
    losses = [float(row[3].split()[0]) for row in rows]
    assert [row[0] for row in rows] == ["| before", "| before", "| after", "| after"]
    assert max(losses[2:]) < min(losses[:2]) - 0.1
    assert all(row[5].startswith("0%") for row in rows)
    assert "rewards/farm/mean" in printed
