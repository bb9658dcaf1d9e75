"""Counts verdicts, shows progress, and prints the outcome."""

import sys
import time
from collections import Counter
from collections.abc import Iterable

from .record import Check, Verdict


class Report:
    def __init__(self, claims: dict[Check, str], faults_shown: int) -> None:
        """`claims` says, for each check that was asked for, what passing it means."""
        self._claims = claims
        self._faults_shown = faults_shown
        self._first_faults: list[Verdict] = []
        self._checked: Counter[Check] = Counter()
        self._failed: Counter[Check] = Counter()
        self._lines = 0
        self._progress_time = time.monotonic()

    def add(self, line_count: int, verdicts: Iterable[Verdict]) -> None:
        self._lines += line_count
        for verdict in verdicts:
            self._checked[verdict.check] += 1
            if verdict.fault is not None:
                self._failed[verdict.check] += 1
                self._first_faults.append(verdict)
        self._first_faults.sort(key=lambda verdict: (verdict.line_number, verdict.check.value))
        del self._first_faults[self._faults_shown :]
        self._show_progress()

    def finish(self) -> bool:
        """Whether every check was made and passed."""
        if sys.stderr.isatty():
            print("\r\033[K", end="", file=sys.stderr, flush=True)
        for verdict in self._first_faults:
            print(_printable(f"{verdict.label}: {verdict.fault}"))
        if hidden := self._failed.total() - len(self._first_faults):
            print(f"... and {hidden} more; --show N shows N")
        for check, claim in self._claims.items():
            if checked := self._checked[check]:
                print(f"{checked - self._failed[check]} of {checked} {claim}")
        if Check.COMPILE in self._claims and not self._checked[Check.COMPILE]:
            print("nothing was compiled: no usable record holds CUDA code")
            return False
        return self._lines > 0 and not self._failed

    def _show_progress(self) -> None:
        progress = f"{self._lines} records checked, {self._failed.total()} faults"
        if sys.stderr.isatty():
            print(f"\r{progress}", end="", file=sys.stderr, flush=True)
        elif time.monotonic() - self._progress_time > 15:
            self._progress_time = time.monotonic()
            print(progress, file=sys.stderr, flush=True)


def _printable(text: str) -> str:
    """A record's text must not steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)
