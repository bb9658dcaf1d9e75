"""Runs work in forked processes, so that a crash or a hang is a result like any other."""

import ctypes
import os
import pickle
import re
import resource
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, NoReturn, TypeVar

from .record import Fault

Item = TypeVar("Item")
Result = TypeVar("Result")

PR_SET_PDEATHSIG = 1
OUTPUT_READ_BYTES = 1 << 16
FAILED_ASSERTION = re.compile(r"Assertion (failed: .*|`.*` failed)")
COMPILER_ERROR = re.compile(r"[^/\n]*\berror: .*")
DEATHS = {
    signal.SIGALRM: "it did not finish in time (see --timeout)",
    signal.SIGFPE: "it divided an integer by zero",
}


def allow_seconds(seconds: int) -> None:
    """Ends this process if it is still at its present step after so long."""
    signal.alarm(seconds)


class Child(Generic[Result]):
    """A function call in progress in a process of its own. It can be passed to select()."""

    def __init__(self, function: Callable[[], Result]) -> None:
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 (closed by result)
        self._pipe, write_end = os.pipe()
        sys.stdout.flush()
        self._pid = os.fork()
        if self._pid == 0:
            self._serve(function, write_end)
        os.close(write_end)

    def fileno(self) -> int:
        return self._pipe

    def result(self) -> Result:
        """Waits for the function's result. Raises Fault if the call did not return."""
        with open(self._pipe, "rb") as pipe, self._output:
            reply = pipe.read()
            status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
            self._output.seek(0)
            output = self._output.read(OUTPUT_READ_BYTES).decode(errors="replace")
            # Warp 1.10 only prints a failed assertion, and carries on.
            if assertion := FAILED_ASSERTION.search(output):
                raise Fault(f"a bounds check or an assert failed\n  {assertion.group()}")
            errors = "".join(f"\n  {line}" for line in COMPILER_ERROR.findall(output)[:3])
            if status != 0 or not reply:
                raise Fault(_describe_death(status) + errors)
            outcome: Result | Fault = pickle.loads(reply)
            if isinstance(outcome, Fault):
                raise Fault(f"{outcome}{errors}")
            return outcome

    def _serve(self, function: Callable[[], Result], write_end: int) -> NoReturn:
        status = 1
        try:
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.dup2(self._output.fileno(), 1)
            os.dup2(self._output.fileno(), 2)
            with open(write_end, "wb") as pipe:
                pickle.dump(_outcome_of(function), pipe)
            status = 0
        finally:
            os._exit(status)


def _outcome_of(function: Callable[[], Result]) -> Result | Fault:
    try:
        return function()
    except Fault as fault:
        return fault
    except Exception as error:
        return Fault(f"{type(error).__name__}: {error}")


def _describe_death(status: int) -> str:
    if status >= 0:
        return f"the process exited with status {status}"
    return DEATHS.get(signal.Signals(-status), f"it crashed: {signal.strsignal(-status)}")


def together(
    function: Callable[[Sequence[Item]], list[Result]],
    items: Sequence[Item],
    blame: Callable[[Item, str], Result],
) -> Iterator[Result]:
    """Calls `function` on all items at once. If that fails, halves them until one is to blame."""
    if not items:
        return
    try:
        yield from Child(lambda: function(items)).result()
    except Fault as fault:
        if len(items) == 1:
            yield blame(items[0], str(fault))
        else:
            middle = len(items) // 2
            yield from together(function, items[:middle], blame)
            yield from together(function, items[middle:], blame)
