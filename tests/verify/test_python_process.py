"""How farm verify finds a Python with Warp, and how that process ends."""

import signal
import sys

import pytest

from support.processes import is_alive, wait_until

ADVICE = "pip install warp-lang==1.10.1"


def test_another_version_of_warp_is_refused(farm, small_dataset, warps):
    result = farm("verify", small_dataset, "--python", warps["1.20.1"].python, status=1)
    assert "need Warp 1.10.1" in result.stderr
    assert "has Warp 1.20.1" in result.stderr
    assert ADVICE in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize(
    ("python", "cause"),
    [(sys.executable, "cannot import Warp"), ("/no/such/python", "cannot be started")],
    ids=["without Warp", "absent"],
)
def test_a_python_that_will_not_do(farm, small_dataset, python, cause):
    message = farm("verify", small_dataset, env={"FARM_PYTHON": python}, status=1).stderr
    assert cause in message
    assert ADVICE in message


def test_a_program_that_is_not_python_proves_nothing(farm, small_dataset):
    result = farm("verify", small_dataset, "--sample", 1, "--python", "true", status=1)
    assert "is it Python?" in result.stderr


def test_the_option_may_name_a_virtual_environment(farm, small_dataset, warps):
    venv = warps["1.10.1"].python.parents[1]
    farm("verify", small_dataset, "--sample", 1, "--python", venv, env={"FARM_PYTHON": "false"})


def as_in_the_background():
    """A script's `command &` starts with SIGINT ignored."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_a_stopped_check(farm, saved, tmp_path, stop):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    source = "import os, time\nopen(f'{os.getpid()}.{os.getppid()}.pids', 'w')\ntime.sleep(600)"
    path = saved([{"python_source": source, "cuda_forward": ""}])
    options = {"env": {"TMPDIR": scratch}, "preexec_fn": as_in_the_background}
    with farm.start("verify", path, "--timeout", 600, **options) as process:
        try:
            [note] = wait_until(lambda: list(scratch.glob("*/*/*.pids")))
            process.send_signal(stop)
            process.communicate(timeout=60)
        finally:
            process.kill()
    wait_until(lambda: not any(is_alive(int(pid)) for pid in note.stem.split(".")))
    if stop != signal.SIGKILL:
        assert process.returncode == 128 + stop
        assert list(scratch.iterdir()) == []


def test_a_stopped_check_shows_the_faults_that_it_has_found(farm, saved, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    hangs = {"python_source": "import time\nopen('here', 'w')\ntime.sleep(600)", "cuda_forward": ""}
    path = saved([{"cuda_forward": ""}] * 128 + [hangs])
    with farm.start("verify", path, "--timeout", 600, "-w", 1, env={"TMPDIR": scratch}) as process:
        try:
            wait_until(lambda: list(scratch.glob("*/*/here")))
            process.send_signal(signal.SIGINT)
            faults, _ = process.communicate(timeout=60)
        finally:
            process.kill()
    assert "python_source" in faults.splitlines()[0]
