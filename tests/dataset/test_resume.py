"""Carrying on after an interruption, and keeping two runs apart."""

import fcntl
import signal

import pytest

from support.datasets import lines, read_stats, snapshot
from support.processes import wait_until


def batches(dataset, *numbers):
    return [dataset / f"batch_{number:05}" for number in numbers]


@pytest.fixture
def interrupted(model, out, stalled):
    """A run that was killed when it lacked only its third batch."""
    with stalled(25, batches(out, 0, 1, 3, 4), *model.command, "-o", out):
        return out


@pytest.mark.parametrize("how", ["same command", "resume", "smaller count"])
def test_only_what_is_missing_is_made(farm, model, interrupted, how):
    kept = {name: file for name, file in snapshot(interrupted).items() if name.startswith("batch_")}
    arguments = {
        "same command": (*model.command, "-o", interrupted, "-w", 5),
        "resume": ("resume", interrupted, "-w", 1),
        "smaller count": (*model.settings, "-n", 3, "-o", interrupted),
    }
    result = farm(*arguments[how])
    assert "which has 35 pairs" in result.stderr
    assert "Generated 10 pairs" in result.stdout
    assert kept.items() <= snapshot(interrupted).items()
    model.assert_same(interrupted)


def test_status_tells_what_is_missing(farm, interrupted):
    before = snapshot(interrupted)
    report = farm("status", interrupted, status=1).stdout
    assert "is unfinished: 35 of 45 pairs are intact\n  batches to make: batch_00002\n" in report
    assert f"farm resume {interrupted}" in report
    assert snapshot(interrupted) == before


def test_a_second_run_is_refused_while_status_may_watch(farm, model, out, stalled):
    with stalled(25, batches(out, 0, 1, 3, 4), *model.command, "-o", out):
        for second in [
            (*model.command, "-o", out),
            (*model.command, "-o", out, "--part", "0/2"),
            ("resume", out),
            ("merge", out),
        ]:
            assert f"{out} is in use by another run" in farm(*second, status=1).stderr
        assert "is being written: 35 of 45" in farm("status", out, status=1).stdout
    farm("resume", out)
    model.assert_same(out)


@pytest.mark.parametrize(("asked", "final"), [(5, 20), (23, 23)])
def test_resume_can_cut_a_plan_short_but_keeps_every_record(
    farm, model, out, stalled, asked, final
):
    with stalled(25, batches(out, 0, 1), *model.settings, "-n", 900_000, "-w", 1, "-o", out):
        pass
    farm("resume", out, "-n", asked)
    assert lines(out) == lines(model.path)[:final]
    assert read_stats(out)["total_pairs"] == final
    farm("resume", out, "-n", model.count)
    model.assert_same(out)


def test_a_target_size_is_resumed(farm, model, out, stalled):
    target = sum(map(len, lines(model.path)))
    with stalled(25, batches(out, 0, 1), *model.settings, "--target-size", target, "-o", out):
        pass
    assert "of its target of" in farm("status", out, status=1).stdout
    assert "finish it first" in farm("merge", out, status=1).stderr
    assert "parts cannot share" in farm("resume", out, "--part", "0/2", status=1).stderr
    farm("resume", out)
    model.assert_same(out)


def test_a_growing_dataset_has_no_stale_stats(model, copy, stalled):
    with stalled(65, batches(copy, 5), *model.settings, "-n", 70, "-o", copy):
        assert not (copy / "generation_stats.json").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_before_any_worker_starts_is_answered_too(farm, model, copy, number):
    leftover = copy / ".staging_00001"
    leftover.mkdir()
    with open(copy / ".farm-lock", "w") as lock:
        # Holding the turn keeps the run waiting just after it has swept up.
        fcntl.lockf(lock, fcntl.LOCK_EX, 1, 0)
        with farm.start("resume", copy) as process:
            wait_until(lambda: not leftover.exists())
            process.send_signal(number)
            assert "To resume, run the same command again" in process.communicate()[1]
    assert process.returncode == 128 + number
    model.assert_same(copy)


@pytest.mark.parametrize("command", ["resume", "status", "merge"])
def test_there_must_be_a_dataset(farm, out, command):
    assert "no such directory" in farm(command, out, status=1).stderr
    out.mkdir()
    assert "it is empty" in farm(command, out, status=1).stderr
    assert not list(out.iterdir())
    assert "directory is missing" in farm(command, status=2).stderr
