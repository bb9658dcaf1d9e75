"""Compares `farm compile` with real Warp."""

import difflib
import re
import textwrap
from dataclasses import dataclass

from support.program import ROOT
from support.real_warp import Rejected

KERNELS = ROOT / "tests/compiler/kernels"
SURROUNDINGS = (KERNELS / "surroundings.py").read_text()
FIRST_LINE_OF_BODY = SURROUNDINGS.count("\n") + 1


@dataclass(frozen=True)
class Refusal:
    line: int
    column: int
    kind: str
    message: str


def compile_file(farm, path, version, device="cuda", backward=True):
    """The text, or a Refusal."""
    flags = ["--warp", version, "-d", device, *["--backward"] * backward]
    result = farm("compile", path, *flags, status=None)
    if result.returncode == 0:
        return result.stdout
    assert (result.returncode, result.stdout) == (1, ""), result.stderr
    line, column, kind, message = re.search(
        r":(\d+):(\d+): (error|not supported): (.*)", result.stderr
    ).groups()
    return Refusal(int(line), int(column), kind, message)


def verdict(farm, warp, path, device="cuda", backward=True):
    """Requires that farm agrees with Warp, and says how.

    That is "identical", "error", "not supported" (Warp accepts the file) or "refused by both"
    (farm says that it is not supported, and Warp that it is wrong).
    """
    ours = compile_file(farm, path, warp.version, device, backward)
    return _judge(ours, warp, path, device, backward)


def shared_error(farm, warp, path):
    """Requires that both farm and Warp call the file wrong, and gives farm's Refusal."""
    ours = compile_file(farm, path, warp.version)
    assert _judge(ours, warp, path, "cuda", backward=True) == "error"
    return ours


def _judge(ours, warp, path, device, backward):
    is_unsupported = isinstance(ours, Refusal) and ours.kind == "not supported"
    try:
        theirs = warp.module_text(path, device, backward)
    except Rejected as error:
        assert isinstance(ours, Refusal), f"{path}: only Warp {warp.version} rejects it: {error}"
        return "refused by both" if is_unsupported else "error"
    if is_unsupported:
        return "not supported"
    assert not isinstance(ours, Refusal), f"{path}: Warp {warp.version} accepts it, but {ours}"
    if ours != theirs:
        lines = difflib.unified_diff(theirs.split("\n"), ours.split("\n"), "Warp", "farm", n=1)
        raise AssertionError("\n".join([f"{path}, Warp {warp.version}", *list(lines)[:30]]))
    return "identical"


def module_of(bodies, surroundings=SURROUNDINGS):
    """A module with a kernel for each body, among the constants and arguments of another."""
    head, decorator, kernel = surroundings.partition("@wp.kernel\n")
    kernels = (
        decorator + kernel.replace("case", f"case{number}") + textwrap.indent(body, "    ", bool)
        for number, body in enumerate(bodies)
    )
    return head + "\n\n\n".join(kernels) + "\n"
