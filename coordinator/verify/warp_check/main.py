"""Checks the records on standard input, in parallel. `farm verify` supplies the options."""

import argparse
import gc
import random
import select
import sys
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

import warp as wp

from . import launch
from .batch import Plan, check_batch
from .isolation import Child
from .record import Check, Fault, Line, Verdict
from .report import Report

BATCH_SIZE = 100


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compile", action="store_true")
    parser.add_argument("--run", action="store_true")
    for name in ("workers", "sample", "seed", "show", "timeout"):
        parser.add_argument(f"--{name}", type=int, required=True)
    return parser.parse_args()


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


def check_all(plan: Plan, work: Iterable[list[Line]], workers: int, report: Report) -> None:
    running: dict[Child[list[Verdict]], int] = {}

    def collect() -> None:
        for child in select.select(list(running), [], [])[0]:
            report.add(running.pop(child), child.result())

    for batch in work:
        if len(running) == workers:
            collect()
        running[Child(partial(check_batch, plan, batch))] = len(batch)
    while running:
        collect()


def claims(plan: Plan) -> dict[Check, str]:
    texts = {Check.COMPARE: f"identical to Warp {wp.__version__}"}
    if plan.compile:
        texts[Check.COMPILE] = "compile for CUDA with NVRTC"
    if plan.run:
        place = (
            f"and agree on the CPU and on {plan.gpu}" if plan.gpu else "on the CPU (no GPU here)"
        )
        texts[Check.RUN] = f"run in bounds, with finite results, {place}"
    return texts


def main() -> int:
    options = parse_options()
    lines: Iterator[Line] = (Line(*numbered) for numbered in enumerate(sys.stdin.buffer))
    if options.sample:
        lines = sample(lines, options.sample, options.seed)
    gc.freeze()  # Children then share Warp's objects instead of copying the pages that hold them.
    with tempfile.TemporaryDirectory() as cache:
        wp.config.kernel_cache_dir = cache
        try:
            gpu = Child(launch.gpu_name).result() if options.run else None
            plan = Plan(options.compile, options.run, gpu, options.timeout)
            report = Report(claims(plan), options.show)
            check_all(plan, batches(lines, options.workers), options.workers, report)
        except (Fault, OSError) as error:
            print(f"farm: the check could not be made: {error}", file=sys.stderr)
            return 1
    return 0 if report.finish() else 1
