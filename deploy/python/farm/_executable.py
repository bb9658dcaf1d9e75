"""Finds and runs the farm executable."""

import os
import shutil
import subprocess
import sysconfig

STATUS_USAGE = 2


class FarmError(RuntimeError):
    """farm refused or failed. The text is its own message."""


def find() -> str:
    """$FARM_EXECUTABLE, or the one that pip installed with this package, or the one on PATH."""
    schemes = [sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")]
    folders = [sysconfig.get_path("scripts", scheme) for scheme in schemes] + os.get_exec_path()
    path = os.environ.get("FARM_EXECUTABLE") or shutil.which("farm", path=os.pathsep.join(folders))
    if path is None:
        raise FarmError("the farm executable is not on PATH: install it, or set FARM_EXECUTABLE")
    return path


def flag(name: str, value: object) -> bool:
    """A text such as "false" would count as true."""
    if value not in (True, False):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def run(*arguments: str, cwd: str | None = None, env: dict[str, str] | None = None) -> str:
    """Its standard output. A wrong option raises ValueError."""
    executable = find()
    try:
        result = subprocess.run(
            [os.path.abspath(executable) if os.sep in executable else executable, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=cwd,
            env=os.environ | (env or {}),
        )
    except OSError as error:
        raise FarmError(f"cannot start {executable}: {error.strerror}") from None
    if result.returncode != 0:
        message = result.stderr.decode(errors="replace").strip()
        failure = ValueError if result.returncode == STATUS_USAGE else FarmError
        raise failure(message or f"farm ended with status {result.returncode}")
    return result.stdout.decode()
