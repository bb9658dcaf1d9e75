"""Takes a batch of lines through the checks that were asked for."""

import gc
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from . import compare, launch, nvrtc
from .isolation import allow_seconds, together
from .record import Check, Fault, Line, Record, Verdict

# The time allowed for a compiler to read Warp's headers, besides its kernels.
HEADER_SECONDS = 120


@dataclass(frozen=True)
class Options:
    """Those of `farm verify`, and the name of the GPU if there is one."""

    workers: int
    timeout: int
    sample: int
    seed: int
    show: int
    compile: bool
    run: bool
    gpu: str | None = None


@dataclass(frozen=True)
class Compared:
    """`verdict` is None for bare source. `record` is None unless Warp accepts the source."""

    verdict: Verdict | None
    record: Record | None = None
    cuda_header: str = ""


def check_batch(options: Options, lines: Sequence[Line]) -> list[Verdict]:
    compared = list(together(partial(_compare_all, options), lines, _unusable))
    verdicts = [item.verdict for item in compared if item.verdict]
    by_header = defaultdict(list)
    for item in compared:
        if item.record:
            by_header[item.cuda_header].append(item.record)
    for header, records in by_header.items():
        if options.compile and header:
            step = partial(_compile_all, options, header)
            verdicts += together(step, records, partial(_failed, Check.COMPILE))
        if options.run:
            verdicts += together(partial(_run_all, options), records, partial(_failed, Check.RUN))
    return verdicts


def _unusable(line: Line, fault: str) -> Compared:
    return Compared(Verdict(line.number, line.place, Check.COMPARE, fault))


def _failed(check: Check, record: Record, fault: str) -> Verdict:
    return record.verdict(check, fault)


def _compare_all(options: Options, lines: Sequence[Line]) -> list[Compared]:
    gc.disable()  # This process ends with its batch.
    return [_compare(options, line) for line in lines]


def _compare(options: Options, line: Line) -> Compared:
    allow_seconds(options.timeout)
    try:
        record = Record.parse(line)
    except Fault as fault:
        return _unusable(line, str(fault))
    try:
        if not record.devices and not options.run:
            raise Fault("the record holds no code to compare; --run can still launch its source")
        texts = compare.generate(record, record.devices or ["cpu"])
        header = compare.cut(texts["cuda"], "cuda", False)[0] if "cuda" in texts else ""
    except Fault as fault:
        bare = options.run and not record.devices
        return Compared(record.verdict(Check.RUN if bare else Check.COMPARE, str(fault)))
    try:
        compare.compare(record, texts)
    except Fault as fault:
        return Compared(record.verdict(Check.COMPARE, str(fault)), record, header)
    return Compared(record.verdict(Check.COMPARE) if record.devices else None, record, header)


def _compile_all(options: Options, header: str, records: Sequence[Record]) -> list[Verdict]:
    allow_seconds(HEADER_SECONDS + options.timeout * len(records))
    nvrtc.compile_records(header, records)
    return [record.verdict(Check.COMPILE) for record in records]


def _run_all(options: Options, records: Sequence[Record]) -> list[Verdict]:
    allow_seconds(HEADER_SECONDS + options.timeout * len(records))
    return launch.run_records(records, options.gpu is not None, options.timeout)
