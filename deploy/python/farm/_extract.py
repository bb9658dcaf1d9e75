"""Gives the code that Warp generates for one kernel, using `farm compile`."""

import ast
import inspect
import io
import os
import re
import sys
import tempfile
import textwrap
import tokenize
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
    path: Path | None = None  # a file with that text, whose imports can be followed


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
    if subject.kernel_name and kernel_name not in (None, subject.kernel_name):
        raise ValueError(f"kernel_name is {kernel_name}, but the kernel is {subject.kernel_name}")
    device = device.lower().partition(":")[0]
    options = [f"--device={device}"]
    options += ["--backward"] * _executable.flag("include_backward", include_backward)
    if (version := subject.warp if warp is None else warp) is not None:
        options.append(f"--warp={version}")
    text = _compile(subject, options)
    functions = list(KERNEL_FUNCTION.finditer(text))
    names = list(dict.fromkeys(found["name"] for found in functions))
    name = _choose(names, subject.kernel_name or kernel_name)
    others = set() if subject.kernel_name else set(names) - {name}
    code = {found["direction"]: found.group() for found in functions if found["name"] == name}
    return {
        "python_source": _without_kernels(subject.shown_source, others),
        "forward_code": code["forward"],
        "backward_code": code.get("backward"),
        "support_code": _support(text[: functions[0].start()]),
        "metadata": {"kernel_name": name, "device": device, "has_backward": "backward" in code},
    }


def _compile(subject: _Subject, options: list[str]) -> str:
    if subject.path:
        return _executable.run("compile", *options, "--", str(subject.path.absolute()))
    with tempfile.TemporaryDirectory(prefix="farm-") as folder:
        Path(folder, subject.file_name).write_bytes(subject.file_text.encode())
        return _executable.run("compile", *options, f"./{subject.file_name}", cwd=folder)


def _without_kernels(source: str, names: set[str]) -> str:
    """Each goes with its decorators, the comment above it and the blank lines after it."""
    if not names:
        return source
    lines = io.StringIO(source, newline="").readlines()
    for node in reversed(ast.parse(textwrap.dedent(source)).body):
        if isinstance(node, ast.FunctionDef) and node.name in names:
            start, end = _first_line(node) - 1, node.end_lineno or node.lineno
            while start > 0 and lines[start - 1].lstrip().startswith("#"):
                start -= 1
            while end < len(lines) and not lines[end].strip():
                end += 1
            del lines[start:end]
    return "".join(lines).rstrip() + "\n"


def _first_line(node: ast.FunctionDef) -> int:
    return (node.decorator_list[0] if node.decorator_list else node).lineno


def _read_source(path: Path) -> str:
    """In the encoding that it declares."""
    try:
        with tokenize.open(path) as file:
            return file.read()
    except (SyntaxError, UnicodeDecodeError) as error:
        raise FarmError(f"cannot read {path}: {error}") from None


def _subject_of(kernel: object) -> _Subject:
    if isinstance(kernel, KernelSpec):
        return _Subject(
            kernel.source, "kernel.py", PRELUDE + kernel.source, warp=kernel.warp_version
        )
    if isinstance(kernel, str):
        return _Subject(kernel, "kernel.py", _with_import(textwrap.dedent(kernel)))
    if isinstance(kernel, os.PathLike):
        path = Path(kernel).expanduser()
        text = _read_source(path)
        return _Subject(text, path.name, text, path=path if path.is_file() else None)
    function = getattr(kernel, "func", None)
    if not inspect.isfunction(function):
        raise TypeError(
            f"expected a Warp kernel, source text or a Path, not {type(kernel).__name__}"
        )
    # The whole file, or notebook cell, for the constants and functions that the kernel uses.
    text = "".join(inspect.findsource(function)[0])
    _require_top_level(function.__name__, function.__code__.co_firstlineno, text)
    path = Path(function.__code__.co_filename)
    return _Subject(
        inspect.getsource(function),
        path.name,
        _with_import(text),
        function.__name__,
        getattr(sys.modules.get("warp"), "__version__", None),
        path if path.is_file() and IMPORTS_WARP.search(text) else None,
    )


def _require_top_level(name: str, line: int, text: str) -> None:
    """Otherwise the name could lead to the code of another kernel."""
    lines = [
        _first_line(node)
        for node in ast.parse(text).body
        if isinstance(node, ast.FunctionDef) and node.name == name
    ]
    if lines != [line]:
        raise FarmError(f"{name} must be defined once, at the top level of its file")


def _with_import(text: str) -> str:
    return text if IMPORTS_WARP.search(text) else PRELUDE + text


def _choose(names: list[str], wanted: str | None) -> str:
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
