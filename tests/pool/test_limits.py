"""Too few descriptors or processes end a run with the cause, and it can be resumed."""

import os
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

# The sanitizers need descriptors and processes of their own.
pytestmark = pytest.mark.release_only

UNUSED_USER = 54321


def run_limited(command, limit, soft, hard=None, **options):
    return subprocess.run(
        list(map(str, command)),
        preexec_fn=lambda: resource.setrlimit(limit, (soft, hard or soft)),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=60,
        **options,
    )


def test_any_limit_on_descriptors_gives_the_data_or_the_cause(farm, run):
    statuses = set()
    for limit in range(4, 32):
        shutil.rmtree(run.output, ignore_errors=True)
        result = run_limited([farm.path, *run.arguments("-w", 2)], resource.RLIMIT_NOFILE, limit)
        statuses.add(result.returncode)
        if result.returncode != 0:
            assert "too many open files" in result.stderr.lower(), (limit, result)
            farm(*run.arguments())
        run.assert_complete()
    assert statuses == {0, 1}


def test_a_low_soft_limit_on_descriptors_is_raised(farm, run):
    result = run_limited([farm.path, *run.arguments("-w", 6)], resource.RLIMIT_NOFILE, 10, 256)
    assert result.returncode == 0, result.stderr
    run.assert_complete()


@pytest.fixture
def run_with_processes(farm, run):
    """Runs farm as a user who may have so many processes. Root has no such limit."""
    with tempfile.TemporaryDirectory() as name:
        run.folder = Path(name)
        run.folder.chmod(0o777)
        program = shutil.copy(farm, run.folder)
        user = {"user": UNUSED_USER} if os.geteuid() == 0 else {}
        yield lambda processes, workers: run_limited(
            [program, *run.arguments("-w", workers)], resource.RLIMIT_NPROC, processes, **user
        )


def test_no_room_for_a_worker(run_with_processes, run):
    result = run_with_processes(processes=1, workers=2)
    assert result.returncode == 1
    assert "cannot start worker 1 of 2: too many processes" in result.stderr
    run.assert_resumes()


@pytest.mark.skipif(os.geteuid() != 0, reason="needs a user who has no other processes")
def test_room_for_a_worker_but_not_for_a_thread(run_with_processes, run):
    result = run_with_processes(processes=2, workers=1)
    assert result.returncode == 0, result.stderr
    run.assert_complete()
