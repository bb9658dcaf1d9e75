"""Every change to the disk fails, or is the last before a crash, in turn."""

import ctypes
import itertools
import os
import re
import resource
import shutil
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.datasets import assert_nothing_partial, cut, lines, outcome

SETTINGS = ("-b", 3, "--split", "50/50/0", "--size", "small", "-w", 1)
COUNT = 5
CAUSES = {"fail": "Input/output error", "full": "No space left on device"}


@dataclass(frozen=True)
class Scenario:
    start: Path  # what the directory holds beforehand, if it exists
    command: tuple  # the directory comes after its first word

    def run(self, program, folder, **options):
        return program(self.command[0], folder, *self.command[1:], **options)

    def reset(self, folder):
        shutil.rmtree(folder, ignore_errors=True)
        if self.start.exists():
            shutil.copytree(self.start, folder)


@pytest.fixture(scope="module")
def truth(make_dataset):
    return make_dataset(*SETTINGS, "-n", COUNT)


@pytest.fixture
def scenario(request, farm, truth, tmp_path):
    start = tmp_path / "start"
    command = ("-o", *SETTINGS, "-n", COUNT)
    match request.param:
        case "extend":
            farm(*SETTINGS, "-n", COUNT - 1, "-o", start)
        case "mend":
            cut(min(shutil.copytree(truth, start).glob("batch_00000/*.zst")))
            command = ("resume", "-w", 1)
        case "grow":
            command = ("-o", *SETTINGS, "--target-size", sum(map(len, lines(truth))))
        case "merge":
            farm(*SETTINGS, "-n", COUNT, "--part", "0/2", "-o", start)
            farm(*SETTINGS, "-n", COUNT, "--part", "1/2", "-o", tmp_path / "other")
            command = ("merge", tmp_path / "other")
    return Scenario(start, command)


def trace(faulty_farm, scenario, folder):
    """The steps of an undisturbed run, as (verb, path)."""
    scenario.reset(folder)
    errors = scenario.run(faulty_farm, folder, env={"FARM_DISK_FAULT": "trace"}).stderr
    return [tuple(line.split(" ", 2)[1:]) for line in errors.splitlines() if line[:5] == "disk:"]


def remains(folder):
    """All that the next run finds there, but for process ids and timings."""
    timing = rb'"(microseconds|checksum|generation_time_seconds|pairs_per_second)": .*'
    return frozenset(
        (
            re.sub(r"\d+\.partial$", "", str(path)),
            re.sub(timing, b"", path.read_bytes()) if path.is_file() else None,
        )
        for path in [folder, *folder.rglob("*")]
        if path.exists()
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "fault"),
    [
        *itertools.product(["fresh", "extend", "grow", "merge"], ["fail", "crash"]),
        ("mend", "full"),
    ],
    indirect=["scenario"],
)
def test_each_step_in_turn(faulty_farm, truth, out, scenario, fault):
    steps = trace(faulty_farm, scenario, out)
    assert len(steps) > 10
    true_lines, true_outcome = lines(truth), outcome(truth)
    recovered_from = set()
    for step in range(1, len(steps) + 1):
        scenario.reset(out)
        status = -signal.SIGKILL if fault == "crash" else 1
        result = scenario.run(
            faulty_farm, out, env={"FARM_DISK_FAULT": f"{fault}:{step}"}, status=status
        )
        if fault in CAUSES:
            assert CAUSES[fault] in result.stderr and str(out) in result.stderr, step
        if scenario.command[0] != "resume":  # which starts from a file that was cut on purpose
            assert_nothing_partial(out, true_lines)
        # Many steps leave the same files behind: a flush changes none, and a failure tidies up.
        if (left := remains(out)) not in recovered_from:
            recovered_from.add(left)
            scenario.run(faulty_farm, out)
            assert outcome(out) == true_outcome, step


@pytest.mark.parametrize("scenario", ["fresh", "extend", "merge"], indirect=True)
def test_a_power_cut_finds_nothing_named_before_it_is_flushed(faulty_farm, out, scenario):
    steps = trace(faulty_farm, scenario, out)
    renames = [(i, path) for i, (verb, path) in enumerate(steps) if verb == "rename"]
    assert len(renames) >= 4
    for i, path in renames:
        flushed = str(out / Path(path).name.replace("batch_", ".staging_"))
        assert ("sync", flushed if os.path.isdir(path) else path) in steps[:i]
        assert ("sync", os.path.dirname(path)) in steps[i:]


@pytest.mark.release_only
def test_the_release_build_has_no_fault_points(farm):
    assert b"FARM_DISK_FAULT" not in farm.path.read_bytes()


def run_restricted(farm, restrict, *arguments):
    with farm.start(*arguments, preexec_fn=restrict) as process:
        errors = process.communicate()[1]
    assert process.returncode == 1, errors
    return errors


def test_a_limit_on_file_sizes(farm, model, out):
    def restrict():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500))

    errors = run_restricted(farm, restrict, *model.command, "-o", out)
    assert f"cannot write {out}/" in errors and "File too large" in errors
    assert_nothing_partial(out, lines(model.path))
    farm("resume", out)
    model.assert_same(out)


def test_a_disk_that_really_fills(farm, model, tmp_path, out):
    """On a small tmpfs that only this test can see, and that is then enlarged."""
    private = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*private, "mount", "-t", "tmpfs", "tmpfs", tmp_path]).returncode != 0:
        pytest.skip("no private mounts here")
    (tmp_path / "disk").mkdir()
    script = """mount -t tmpfs -o size=40k tmpfs disk
        "$@" -o disk/run; echo "status $?"
        mount -o remount,size=9m disk && "$1" resume disk/run && cp -r disk/run out"""
    command = [*private, "sh", "-c", script, "sh", farm, *map(str, model.command)]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout.startswith("status 1\n"), result.stderr
    assert "disk/run/" in result.stderr and "No space left on device" in result.stderr
    model.assert_same(out)


def obey_permissions():
    """Root ignores them, unless it gives up the capabilities for that."""
    drop_capability, dac_override, dac_read_search = 24, 1, 2
    for capability in (dac_override, dac_read_search):
        ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0)


@pytest.mark.parametrize(
    ("pattern", "mode"),
    [
        (".", 0o555),
        (".farm-lock", 0o444),
        ("run.json", 0),
        ("batch_00001", 0),
        ("batch_00001/*.zst", 0),
    ],
)
def test_no_permission(farm, model, copy, pattern, mode):
    shutil.rmtree(copy / "batch_00003")
    path = copy if pattern == "." else min(copy.glob(pattern))
    path.chmod(mode)
    errors = run_restricted(farm, obey_permissions, "resume", copy)
    path.chmod(0o755)
    assert str(path) in errors and "Permission denied" in errors
    assert "Generated 10 pairs" in farm("resume", copy).stdout
    model.assert_same(copy)


def test_a_read_only_dataset_can_be_checked(farm, copy):
    for path in [copy, *copy.rglob("*")]:
        path.chmod(0o555)
    with farm.start("status", copy, preexec_fn=obey_permissions) as process:
        assert "is complete" in process.communicate()[0]
