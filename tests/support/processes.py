"""Watches a running farm and its workers through /proc."""

import time
from pathlib import Path


def wait_until(condition, seconds=60, pause=0.01):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(pause)
    return value


def _state_and_parent(pid):
    try:
        state, parent, *_ = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except (OSError, ValueError):
        return "X", 0
    return state, int(parent)


def is_alive(pid):
    return _state_and_parent(pid)[0] not in "XZ"


def _is_worker(pid):
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes() == b"farm\0worker\0"
    except OSError:
        return False


def workers_of(coordinator):
    """The process ids of the live workers of a Popen."""
    pids = (int(entry.name) for entry in Path("/proc").glob("[0-9]*"))
    return [pid for pid in pids if _state_and_parent(pid)[1] == coordinator.pid and _is_worker(pid)]
