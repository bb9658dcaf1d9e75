"""Stopping a run, in every way that people and schedulers do."""

import os
import shutil
import signal
import time

import pytest

from support.processes import is_alive, wait_until, workers_of
from support.program import Program


def finish(process, status):
    _, messages = process.communicate(timeout=30)
    assert process.returncode == status, messages
    return messages


def kill_workers(process):
    for worker in workers_of(process):
        os.kill(worker, signal.SIGKILL)


def heed_hangups():
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def ignore_hangups():
    signal.signal(signal.SIGHUP, signal.SIG_IGN)


@pytest.mark.parametrize("send", [os.kill, os.killpg], ids=["coordinator", "group"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_the_run_and_says_how_to_resume(run, number, send):
    process = run.start_stuck(start_new_session=True, preexec_fn=heed_hangups)
    workers = workers_of(process)
    assert len(workers) == 2
    send(process.pid, number)
    messages = finish(process, 128 + number)
    assert not any(map(is_alive, workers))
    assert f"farm resume {run.output}" in messages
    assert "warning" not in messages
    assert run.batches() == [0, 1, 2, 4, 5]
    run.assert_resumes()


def test_no_worker_outlives_a_killed_coordinator(run):
    process = run.start_stuck()
    workers = workers_of(process)
    assert len(workers) == 2
    process.kill()
    wait_until(lambda: not any(map(is_alive, workers)), seconds=10)
    run.assert_resumes()


def test_a_hangup_under_nohup_stops_nothing(run):
    process = run.start_stuck(start_new_session=True, preexec_fn=ignore_hangups)
    os.killpg(process.pid, signal.SIGHUP)
    kill_workers(process)
    assert "died of signal 9" in finish(process, 0)
    run.assert_complete()


def test_time_spent_suspended_is_not_held_against_workers(run):
    process = run.start_stuck("--timeout", 2, start_new_session=True)
    os.killpg(process.pid, signal.SIGSTOP)
    time.sleep(2.2)
    os.killpg(process.pid, signal.SIGCONT)
    time.sleep(0.3)
    kill_workers(process)
    assert "silent" not in finish(process, 0)


def test_new_workers_are_the_same_program_after_an_upgrade(run):
    installed = run.folder / "farm"
    shutil.copy(run.farm, installed)
    process = run.start_stuck(program=Program(installed))
    installed.unlink()
    shutil.copy(shutil.which("false"), installed)
    kill_workers(process)
    finish(process, 0)
    run.assert_complete()


def test_a_run_goes_on_when_nobody_reads_its_warnings(run):
    process = run.start_stuck()
    process.stderr.close()
    kill_workers(process)
    wait_until(lambda: len(run.batches()) == 6)
    run.assert_complete()
