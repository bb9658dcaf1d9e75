"""Gives the code that Warp generates for one kernel, using `farm compile`."""

import ast
import inspect
import os
import re
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

from . import _executable
from ._executable import FarmError
from ._generate import KernelSpec

PRELUDE = "import warp as wp\n\n"
IMPORTS_WARP = re.compile(r"^(?:import .*\bwarp\b|from warp\b)", re.MULTILINE)
KERNEL_FUNCTION = re.compile(
    r'^(?:template <.*>\n)?(?:extern "C" .*|static )?void (?P<name>\w+)_[0-9a-f]{8}_(?:cuda|cpu)'
    r"_kernel_(?P<direction>forward|backward)\((?s:.*?)^\}",
    re.MULTILINE,
)


class ExtractedIR(TypedDict):
    python_source: str
    forward_code: str
    backward_code: str | None
    support_code: str
    metadata: dict[str, Any]


@dataclass(frozen=True)
class _Subject:
    shown_source: str
    file_name: str
    file_text: str
    kernel_name: str | None = None
    warp: str | None = None


def extract_ir(
    kernel: object,
    device: str = "cuda",
    include_backward: bool = True,
    *,
    kernel_name: str | None = None,
    warp: str | None = None,
) -> ExtractedIR:
    """`kernel` is a wp.Kernel, a KernelSpec, source text, or a Path to a Python file.

    Source without an import of Warp is compiled as a record's is. `kernel_name` chooses among
    several kernels. Source that farm refuses raises FarmError, with the place and the cause.
    """
    subject = _subject_of(kernel)
    device = device.lower().partition(":")[0]
    options = [f"--device={device}", *["--backward"] * include_backward]
    if version := warp or subject.warp:
        options.append(f"--warp={version}")
    with tempfile.TemporaryDirectory(prefix="farm-") as folder:
        Path(folder, subject.file_name).write_bytes(subject.file_text.encode())
        text = _executable.run("compile", *options, f"./{subject.file_name}", cwd=folder)
    functions = list(KERNEL_FUNCTION.finditer(text))
    name = _choose([found["name"] for found in functions], kernel_name or subject.kernel_name)
    code = {found["direction"]: found.group() for found in functions if found["name"] == name}
    return {
        "python_source": subject.shown_source,
        "forward_code": code["forward"],
        "backward_code": code.get("backward"),
        "support_code": _support(text[: functions[0].start()]),
        "metadata": {"kernel_name": name, "device": device, "has_backward": "backward" in code},
    }


def _subject_of(kernel: object) -> _Subject:
    if isinstance(kernel, KernelSpec):
        return _Subject(
            kernel.source, "kernel.py", PRELUDE + kernel.source, warp=kernel.warp_version
        )
    if isinstance(kernel, str):
        return _Subject(kernel, "kernel.py", _with_import(textwrap.dedent(kernel)))
    if isinstance(kernel, os.PathLike):
        text = Path(kernel).read_text(encoding="utf-8-sig")
        return _Subject(text, Path(kernel).name, text)
    function = getattr(kernel, "func", None)
    if not inspect.isfunction(function):
        raise TypeError(
            f"expected a Warp kernel, source text or a Path, not {type(kernel).__name__}"
        )
    # The whole file, or notebook cell, for the constants and functions that the kernel uses.
    text = "".join(inspect.findsource(function)[0])
    _require_top_level(function.__name__, function.__code__.co_firstlineno, text)
    return _Subject(
        inspect.getsource(function),
        Path(function.__code__.co_filename).name,
        _with_import(text),
        function.__name__,
        getattr(sys.modules.get("warp"), "__version__", None),
    )


def _require_top_level(name: str, line: int, text: str) -> None:
    """Otherwise the name could lead to the code of another kernel."""
    lines = [
        (node.decorator_list[0] if node.decorator_list else node).lineno
        for node in ast.parse(text).body
        if isinstance(node, ast.FunctionDef) and node.name == name
    ]
    if lines != [line]:
        raise FarmError(f"{name} must be defined once, at the top level of its file")


def _with_import(text: str) -> str:
    return text if IMPORTS_WARP.search(text) else PRELUDE + text


def _choose(found: list[str], wanted: str | None) -> str:
    names = list(dict.fromkeys(found))
    if not names:
        raise FarmError("the source holds no kernel")
    if wanted is None and len(names) == 1:
        return names[0]
    if wanted not in names:
        raise ValueError(f"kernel_name must be one of the source's kernels: {', '.join(names)}")
    return wanted


def _support(before_kernels: str) -> str:
    """What follows the header's last macro, without the CPU's struct of arguments."""
    after_header = before_kernels.rpartition("\n#define ")[2].partition("\n")[2]
    return after_header.partition("struct wp_args_")[0].strip()
