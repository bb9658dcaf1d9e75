"""Runs the farm executable as a user would."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# A sanitizer's report must not pass for one of farm's own failures, which exit with 1.
SANITIZER_STATUS = 99
SANITIZER_OPTIONS = dict.fromkeys(
    ["ASAN_OPTIONS", "UBSAN_OPTIONS"], f"exitcode={SANITIZER_STATUS}:print_stacktrace=1"
)
SANITIZER_REPORTS = ["ERROR: AddressSanitizer", "ERROR: LeakSanitizer", ": runtime error: "]


@dataclass(frozen=True)
class Program:
    path: Path

    def __fspath__(self):
        return str(self.path)

    def __call__(self, *arguments, status=0, input="", env=None, cwd=None, timeout=300):
        """Runs to the end and requires the exit status `status`, unless that is None.

        `input` is text or bytes, and `env` is added to the environment. The result's `stdout` and
        `stderr` are text whose line ends are untouched.
        """
        result = subprocess.run(
            self._command(arguments),
            input=input.encode() if isinstance(input, str) else input,
            capture_output=True,
            env=_environment(env),
            cwd=cwd,
            timeout=timeout,
        )
        result.stdout = result.stdout.decode(errors="surrogateescape")
        result.stderr = result.stderr.decode(errors="replace")
        story = f"{' '.join(result.args)}\n{result.stdout[-3000:]}\n{result.stderr[-3000:]}"
        # A worker's report does not change the coordinator's exit status.
        assert not any(report in result.stderr for report in SANITIZER_REPORTS), story
        assert status in (None, result.returncode), f"exit {result.returncode}: {story}"
        return result

    def start(self, *arguments, env=None, **options):
        """Starts it in the background. `options` are those of Popen."""
        defaults = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
        options = defaults | {"stderr": subprocess.PIPE} | options
        return subprocess.Popen(self._command(arguments), env=_environment(env), **options)

    def _command(self, arguments):
        return [str(self.path), *map(str, arguments)]


def _environment(additions):
    return os.environ | {name: str(value) for name, value in (additions or {}).items()}
