"""locate.py WARP_VERSION ANSWER_FILE: tells farm what the sandbox must let this Python read.

It runs outside the sandbox, in the user's environment, and sees no record. The fields of the answer
are those that coordinator/verify/setup.c reads, each ended by a NUL.
"""

from __future__ import annotations

import ctypes
import os
import site
import sys
import sysconfig

OLDEST_PYTHON = (3, 10)


def obstacle(version: str) -> str:
    if sys.version_info < OLDEST_PYTHON:
        return "is older than Python {}.{}".format(*OLDEST_PYTHON)
    try:
        import warp
    except Exception as error:
        return f"cannot import Warp ({error})"
    found = getattr(warp, "__version__", "of an unknown version")
    return "" if found == version else f"has Warp {found}"


def has_cuda_driver() -> bool:
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True


def loaded_files() -> set[str]:
    """The interpreter and its libraries, wherever they were installed."""
    with open("/proc/self/maps", "rb") as maps:
        rows = [os.fsdecode(line).rstrip("\n").split(maxsplit=5) for line in maps]
    return {row[5] for row in rows if "x" in row[1] and row[-1].startswith("/")}


def description() -> list[str]:
    packages = [os.path.abspath(sys.modules[name].__path__[0]) for name in ("warp", "numpy")]
    import_path = [os.path.dirname(package) for package in packages]
    gpu = os.environ.get("CUDA_VISIBLE_DEVICES") != "" and has_cuda_driver()
    readable = {
        *packages,
        *import_path,
        *site.getsitepackages(),
        *loaded_files(),
        sysconfig.get_path("stdlib"),
        sysconfig.get_path("platstdlib", vars={"platbase": sys.base_exec_prefix}),
        os.path.join(sys.prefix, "pyvenv.cfg"),
    }
    headers = os.path.join(packages[0], "native")
    return [sys.executable, ":".join(import_path), headers, "gpu" * gpu, *sorted(readable)]


_, version, answer = sys.argv
reason = obstacle(version)
with open(answer, "wb") as file:
    file.writelines(
        os.fsencode(field) + b"\0" for field in [reason, *([] if reason else description())]
    )
