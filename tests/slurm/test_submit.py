"""What submit.sh refuses before it turns to Slurm."""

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
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(farm, tmp_path, arguments, complaint):
    # Should a refusal ever fail, no real cluster must get the job.
    env = {"FARM": farm.path, "SLURM_CONF": "/dev/null"}
    assert complaint in submit(*arguments, status=2, cwd=tmp_path, env=env).stderr
    assert not list(tmp_path.iterdir())
