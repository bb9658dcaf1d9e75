"""deploy/slurm on a real Slurm. `make test-slurm` runs this; the ordinary suite does not."""

import json
import os
import subprocess

import pytest

from support.processes import wait_until
from support.program import ROOT, Program
from support.records import read_records

SETTINGS = ["-n", 2050, "-b", 100, "-s", 7, "--split", "90/5/5", "-c", "math", "vector", "atomic"]
submit = Program(ROOT / "deploy/slurm/submit.sh")


def slurm(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def running_tasks():
    """The job ids of the running tasks, by part."""
    lines = slurm("squeue", "--noheader", "--array", "--states=RUNNING", "--format=%K %i")
    return dict(line.split() for line in lines.splitlines())


def outcome(job):
    """Waits for a job to end, and returns its state."""

    def ended():
        state = slurm("squeue", "--noheader", "--states=all", "--format=%T", "--job", job).strip()
        return state not in ("PENDING", "RUNNING", "COMPLETING") and state

    return wait_until(ended, seconds=120, pause=0.2)


@pytest.fixture(scope="module", autouse=True)
def private_cluster():
    assert os.environ.get("FARM_TEST_SLURM", "") == os.environ.get("SLURM_CONF"), "make test-slurm"


@pytest.fixture(scope="module")
def single_host(make_dataset):
    return read_records(make_dataset(*SETTINGS))


class Cluster:
    def __init__(self, farm, folder):
        self.farm = farm
        self.output = folder / "100% of the pairs"
        self.logs = folder / "100% of the pairs.logs"
        self.marker = folder / "mischief-done"

    def submit(self, *sbatch_options, env=None, **keywords):
        env = {"FARM": self.farm.path} | (env or {})
        return submit(*sbatch_options, 4, self.output, *SETTINGS, env=env, **keywords)

    def submit_with_part_2_stuck(self):
        """Returns the merge job once part 2 hangs in its third batch and the others are done."""
        mischief = {"FARM_MISCHIEF": "1050 hang", "FARM_MISCHIEF_ONCE": self.marker}
        merge = self.submit("-c1", env=mischief).stdout.strip()
        wait_until(lambda: self.marker.exists() and list(running_tasks()) == ["2"], pause=0.2)
        return merge

    def assert_holds(self, records):
        assert read_records(self.output) == records
        stats = json.loads((self.output / "generation_stats.json").read_text())
        assert stats["total_pairs"] == len(records) == 2050


@pytest.fixture
def cluster(faulty_farm, tmp_path):
    return Cluster(faulty_farm, tmp_path)


def test_one_command_gives_the_data_of_a_single_host(cluster, single_host):
    cluster.submit("--wait", "--cpus-per-task=2")
    cluster.assert_holds(single_host)
    assert len(list(cluster.logs.glob("part-*.log"))) == 4


def test_a_cancelled_task_is_named_by_the_merge_and_resumed(cluster, single_host):
    merge = cluster.submit_with_part_2_stuck()
    slurm("scancel", running_tasks()["2"])
    assert outcome(merge) == "FAILED"
    assert "2/4" in (cluster.logs / f"merge-{merge}.log").read_text()
    finished = {path: path.stat().st_mtime_ns for path in cluster.output.glob("batch_*/*.zst")}
    assert cluster.output / "batch_00002/train.jsonl.zst" in finished

    assert outcome(cluster.submit("-c1").stdout.strip()) == "COMPLETED"
    cluster.assert_holds(single_host)
    assert finished == {path: path.stat().st_mtime_ns for path in finished}


def test_a_task_can_be_resubmitted_the_moment_it_is_cancelled(cluster, single_host):
    cluster.submit_with_part_2_stuck()
    slurm("scancel", running_tasks()["2"])
    assert outcome(cluster.submit("-c1").stdout.strip()) == "COMPLETED"
    cluster.assert_holds(single_host)


def test_submitting_again_leaves_a_running_task_alone_and_waits_for_it(cluster, single_host):
    first_merge = cluster.submit_with_part_2_stuck()
    stuck = running_tasks()["2"]
    again = cluster.submit("-c1")
    assert "parts 0,1,3 of 4" in again.stderr
    assert outcome(first_merge) == "CANCELLED"

    # As after a preemption. Slurm would otherwise hold the task back for two minutes.
    slurm("scontrol", "requeue", stuck)
    wait_until(lambda: slurm("squeue", "-h", "-t", "PENDING", "-j", stuck), pause=0.2)
    slurm("scontrol", "update", f"JobId={stuck}", "StartTime=now")
    assert outcome(again.stdout.strip()) == "COMPLETED"
    cluster.assert_holds(single_host)
