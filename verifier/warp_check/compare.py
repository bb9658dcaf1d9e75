"""Compares a record's code fields with what Warp generates for its source."""

import re
from collections.abc import Iterable
from itertools import zip_longest

import warp as wp

from . import reference
from .record import FIELD_PREFIX, Fault, Record

# The head of a kernel's function. Newer releases make the CPU's a static template.
KERNEL_HEAD = r'\n((?:template <.*>\n)?(?:extern "C" .*|static )?void \w+_{}_kernel_{}\()'
ARGUMENTS_STRUCT = "\nstruct wp_args_"
EXCERPT_WIDTH = 120


def generate(record: Record, devices: list[str]) -> dict[str, str]:
    """Warp's module text for each device."""
    return {device: _generate_afresh(record, device) for device in devices}


def _generate_afresh(record: Record, device: str) -> str:
    """Once a kernel has been built, its locals hide Warp's names, which can change its hash."""
    with record.saved() as path, reference.fresh_module(record.backward):
        try:
            reference.import_file(path)
            names = list(reference.current_module().kernels)
            text = reference.generate(path, device)
        except Exception as error:
            # The str() of a KeyError is quoted.
            said = str(error.args[0] if isinstance(error, KeyError) and error.args else error)
            cause = f"{type(error).__name__}: {said}".replace(str(path), path.name)
            raise Fault("Warp rejects the source: " + cause.replace("\n", "\n  ")) from None
    if len(names) != 1:
        raise Fault(f"the source holds {len(names)} kernels instead of one")
    if record.metadata.get("kernel_name", names[0]) != names[0]:
        raise Fault(f"the kernel is called {names[0]}, which is not its metadata's kernel_name")
    return text


def compare(record: Record, texts: dict[str, str]) -> None:
    version = record.metadata.get("warp_version", wp.__version__)
    if version != wp.__version__:
        raise Fault(f"the record is for Warp {version}, not {wp.__version__}")
    for device in record.devices:
        _, expected = cut(texts[device], device, record.backward)
        for name, code in expected.items():
            if code and name not in record.code:
                raise Fault(f"{name} is missing")
            if code != record.code.get(name, ""):
                raise Fault(f"{name} {_first_difference(code, record.code[name])}")


def cut(text: str, device: str, backward: bool) -> tuple[str, dict[str, str]]:
    """The header of a one-kernel module, and its code fields."""
    spans = {
        direction: _function_span(text, device, direction)
        for direction in (["forward", "backward"] if backward else ["forward"])
    }
    kernel_start = spans["forward"].start
    if device == "cpu":
        kernel_start = text.rindex(ARGUMENTS_STRUCT, 0, kernel_start)
    header_end = text.index("\n", text.rindex("\n#define ", 0, kernel_start) + 1)
    parts = {"support": text[header_end:kernel_start].strip()}
    parts |= {direction: text[span] for direction, span in spans.items()}
    return text[:header_end], {f"{FIELD_PREFIX[device]}_{part}": parts[part] for part in parts}


def _function_span(text: str, device: str, direction: str) -> slice:
    head = re.search(KERNEL_HEAD.format(device, direction), text)
    if head is None:
        raise Fault(f"Warp generates no {direction} kernel for this source")
    return slice(head.start(1), text.index("\n}", head.end()) + len("\n}"))


def _first_unequal(left: Iterable[str], right: Iterable[str]) -> tuple[int, tuple[str | None, ...]]:
    pairs = enumerate(zip_longest(left, right))
    return next(((place, pair) for place, pair in pairs if pair[0] != pair[1]), (0, ()))


def _first_difference(expected: str, actual: str) -> str:
    row, lines = _first_unequal(expected.split("\n"), actual.split("\n"))
    column, _ = _first_unequal(lines[0] or "", lines[1] or "")
    start = max(0, column - EXCERPT_WIDTH + 20)
    # Quoted, so that a difference in white space can be seen.
    warp_line, record_line = (
        "(the text has ended)" if line is None else repr(line[start : start + EXCERPT_WIDTH])
        for line in lines
    )
    return (
        f"differs at line {row + 1}, column {column + 1}\n"
        f"  Warp:   {warp_line}\n"
        f"  record: {record_line}"
    )
