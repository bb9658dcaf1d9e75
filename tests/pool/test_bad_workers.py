"""A worker that crashes, hangs or talks nonsense is replaced, and the data is unharmed."""

import os
import signal

import pytest

from support.frames import DATA, DONE, FAILED, JOB, PULSE, frame, framed
from support.processes import workers_of

EMPTY_RESULT = [0] * (3 * 4 + 32 + 3 + 1)

MISBEHAVIOURS = {
    "crash": ("crash", b"", "died of signal 6"),
    "exit": ("exit", b"", "exited with status 3"),
    "crash after data": ("crash", frame(DATA, 0, b"half a file"), "died of signal 6"),
    "cut length": ("exit", b"\x09\x00", "in the middle of a frame"),
    "cut frame": ("exit", frame(DATA, 0, b"some data")[:-3], "in the middle of a frame"),
    "oversized frame": ("hang", b"\xff" * 4, "a frame of 4294967295 bytes, over the limit"),
    "stray text": ("continue", b"hello, world\n", "over the limit"),
    "empty frame": ("hang", framed(b""), "no known type"),
    "unknown type": ("hang", frame(77), "no known type"),
    "huge array": ("hang", framed(b"\x02\xdd\xff\xff\xff\xff"), "data frame that cannot be read"),
    "job": ("hang", frame(JOB, 1, b"generate"), "a job for the coordinator"),
    "extra field": ("hang", frame(PULSE, 1, 2), "a pulse that cannot be read"),
    "failure without reason": ("hang", frame(FAILED), "a failure that cannot be read"),
    "unknown channel": ("hang", frame(DATA, 9, b"x"), "sent nonsense"),
    "short result": ("hang", frame(DONE, 10), "sent nonsense"),
    "result of no records": ("hang", frame(DONE, *EMPTY_RESULT), "sent nonsense"),
    "data beyond the result": ("continue", frame(DATA, 0, b"stowaway"), "sent nonsense"),
    "data for an empty split": ("continue", frame(DATA, 2, b"stowaway"), "sent nonsense"),
}


def warnings_in(text):
    return [line for line in text.splitlines() if "warning" in line]


@pytest.mark.parametrize(("ending", "sent", "cause"), MISBEHAVIOURS.values(), ids=MISBEHAVIOURS)
def test_the_shard_is_redone_with_a_warning(run, ending, sent, cause):
    [warning] = warnings_in(run("-w", 2, env=run.mischief(ending, sent)).stderr)
    assert cause in warning
    assert "30 to 39" in warning
    run.assert_complete()


@pytest.mark.parametrize(
    ("ending", "sent", "cause"),
    [
        ("hang", b"", "was silent for 2 s"),
        ("hang", frame(DATA, 0, b"some data")[:-3], "was silent for 2 s"),
        ("close", b"", "closed its socket but did not exit"),
    ],
    ids=["between frames", "within a frame", "without its socket"],
)
@pytest.mark.slow
def test_a_hung_worker_is_replaced(run, ending, sent, cause):
    result = run("-w", 1, "--timeout", 2, env=run.mischief(ending, sent))
    assert f"{cause}; redoing records 30 to 39" in result.stderr
    run.assert_complete()


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_killed_workers_are_replaced_whether_busy_or_idle(run, number):
    process = run.start_stuck()
    for worker in workers_of(process):
        os.kill(worker, number)
    _, messages = process.communicate(timeout=60)
    assert process.returncode == 0, messages
    assert f"died of signal {number.value}" in messages
    run.assert_complete()


def test_a_shard_that_keeps_failing_stops_the_run(run):
    result = run("-w", 1, env=run.mischief("crash", once=False), status=1)
    assert len(warnings_in(result.stderr)) == 4
    assert "records 30 to 39 after 5 attempts: the last worker died of signal 6" in result.stderr
    assert run.batches() == [0, 1, 2]
    run.assert_resumes()


def test_a_job_that_reports_failure_is_not_tried_again(run):
    mischief = run.mischief("hang", frame(FAILED, b"100%s out of luck"))
    result = run("-w", 1, env=mischief, status=1)
    assert "records 30 to 39: 100%s out of luck" in result.stderr
    assert not warnings_in(result.stderr)
    assert run.batches() == [0, 1, 2]
    run.assert_resumes()


@pytest.mark.release_only
def test_the_release_build_cannot_be_told_to_misbehave(farm):
    assert b"FARM_MISCHIEF" not in farm.path.read_bytes()
