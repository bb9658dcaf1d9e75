"""Checks the records on standard input, in parallel."""

import gc
import random
import select
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import warp as wp

from . import launch
from .batch import Options, check_batch
from .isolation import Child
from .record import Check, Fault, Line, Verdict
from .report import Report

BATCH_SIZE = 100


def sample(lines: Iterator[Line], count: int, seed: int) -> Iterator[Line]:
    """Each line has the same chance, and only `count` of them are held."""
    chance = random.Random(seed)
    kept = list(islice(lines, count))
    for line in lines:
        if (place := chance.randrange(line.number + 1)) < count:
            kept[place] = line
    return iter(sorted(kept, key=lambda line: line.number))


def batches(lines: Iterator[Line], workers: int) -> Iterator[list[Line]]:
    """Even shares, so that a short input, or the end of a long one, keeps every worker busy."""
    while share := list(islice(lines, workers * BATCH_SIZE)):
        yield from (share[first::workers] for first in range(min(workers, len(share))))


def check_all(options: Options, work: Iterable[list[Line]], report: Report) -> None:
    running: dict[Child[list[Verdict]], int] = {}

    def collect() -> None:
        for child in select.select(list(running), [], [])[0]:
            report.add(running.pop(child), child.result())

    for batch in work:
        if len(running) == options.workers:
            collect()
        running[Child(partial(check_batch, options, batch))] = len(batch)
    while running:
        collect()


def claims(options: Options) -> dict[Check, str]:
    texts = {Check.COMPARE: f"identical to Warp {wp.__version__}"}
    if options.compile:
        texts[Check.COMPILE] = "compile for CUDA with NVRTC"
    if options.run:
        place = (
            f"and agree on the CPU and on {options.gpu}"
            if options.gpu
            else "on the CPU (no GPU here)"
        )
        texts[Check.RUN] = f"run in bounds, with finite results, {place}"
    return texts


def main(options: Options) -> bool:
    """Whether every record passed."""
    lines: Iterator[Line] = (Line(*numbered) for numbered in enumerate(sys.stdin.buffer))
    if options.sample:
        lines = sample(lines, options.sample, options.seed)
    gc.freeze()  # Children then share Warp's objects instead of copying the pages that hold them.
    with tempfile.TemporaryDirectory() as cache:
        wp.config.kernel_cache_dir = cache
        try:
            if options.run:
                options = replace(options, gpu=Child(launch.gpu_name).result())
            report = Report(claims(options), options.show)
            check_all(options, batches(lines, options.workers), report)
        except (Fault, OSError) as error:
            print(f"farm: the check could not be made: {error}", file=sys.stderr)
            return False
    return report.finish()
