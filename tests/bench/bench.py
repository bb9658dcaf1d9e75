"""Measures farm against real Warp and zstd, and prints the tables of docs/performance.md."""

import argparse
import json
import os
import platform
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import measure
from measure import Run

WARP_SAMPLE = 500
LARGE_FACTOR = 10


@dataclass(frozen=True)
class Race:
    """Settings under which farm is compared with Warp."""

    version: str
    backward: bool
    goal: int

    @property
    def flags(self) -> list[str]:
        return ["--warp", self.version, *["--backward"] * self.backward]


@dataclass
class Bench:
    options: argparse.Namespace
    scratch: Path
    races: list[Race]
    runs: dict[object, list[Run]] = field(default_factory=lambda: defaultdict(list))
    warp_rates: dict[Race, list[float]] = field(default_factory=lambda: defaultdict(list))
    zstd_seconds: list[float] = field(default_factory=list)
    texts: list[Path] = field(default_factory=list)
    level: int = 0

    def farm(self, name: object, *flags: str, factor: int = 1, watch_memory: bool = False) -> Path:
        command = [str(self.options.farm), "-n", str(self.options.count * factor), *flags]
        print(f"  {' '.join(command)}", file=sys.stderr)
        output = self.scratch / "dataset"
        self.runs[name].append(measure.run_farm(command, output, watch_memory))
        return output

    def round(self) -> None:
        """Takes each timing once, so that a slow spell of the machine falls on all of them."""
        for race in self.races:
            dataset = self.farm(race, *race.flags)
            if not self.texts:
                self.texts = measure.unpack(dataset, self.scratch / "text")
                self.level = json.loads((dataset / "run.json").read_text())["plan"]["level"]
            python = self.options.venvs / f"warp-{race.version}/bin/python"
            sources = measure.first_sources(dataset, WARP_SAMPLE)
            self.warp_rates[race].append(measure.warp_rate(python, sources, race.backward))
        self.zstd_seconds.append(measure.zstd_seconds(self.texts, self.level))
        self.farm("one worker", "-w", "1")
        self.farm("32 workers", "-w", "32")

    def median(self, name: object, figure: Callable[[Run], float]) -> float:
        return median(map(figure, self.runs[name]))


def row(figure: str, measured: str, goal: str = "", met: bool = True) -> None:
    print(f"| {figure} | {measured} | {goal}{'' if met else ' (missed)'} |")


def print_races(bench: Bench) -> None:
    print("| Pairs per CPU second | farm | Warp | Ratio | Goal |\n|---|---|---|---|---|")
    for race in bench.races:
        farm = bench.options.count / bench.median(race, lambda run: run.cpu_seconds)
        warp = median(bench.warp_rates[race])
        name = f"Warp {race.version}" + ", with `--backward`" * race.backward
        figures = f"{farm:,.0f} | {warp:,.0f} | {farm / warp:.0f}x"
        row(name, figures, f"≥ {race.goal}x", farm / warp >= race.goal)


def print_costs(bench: Bench) -> None:
    count, default = bench.options.count, bench.races[0]
    wall = {name: bench.median(name, lambda run: run.wall_seconds) for name in bench.runs}
    print("| Figure | Measured | Goal |\n|---|---|---|")
    text_bytes = sum(path.stat().st_size for path in bench.texts)
    row(
        f"{count:,} pairs ({text_bytes / 1e6:,.0f} MB of text), wall time", f"{wall[default]:.2f} s"
    )
    ratio = bench.median(default, lambda run: run.cpu_seconds) / median(bench.zstd_seconds)
    row(f"CPU time against zstd alone, level {bench.level}", f"{ratio:.2f}x", "≤ 3x", ratio <= 3)
    share = bench.median(default, lambda run: run.coordinator_seconds / run.cpu_seconds)
    row("The coordinator's share of CPU time", f"{share:.1%}", "≤ 3%", share <= 0.03)
    ratio = wall["one worker"] / wall[default]
    row("Two workers against one, speed-up", f"{ratio:.2f}x", "≥ 1.8x", ratio >= 1.8)
    ratio = wall["32 workers"] / wall[default]
    row("32 workers against two, wall time", f"{ratio:.2f}x", "≤ 1.15x", ratio <= 1.15)
    ratio = wall["large"] / LARGE_FACTOR / wall[default]
    figure = f"Wall time per record, {count * LARGE_FACTOR:,} against {count:,}"
    row(figure, f"{ratio:.2f}x", "≤ 1.2x", ratio <= 1.2)
    for name, records in [("memory", count), ("large", count * LARGE_FACTOR)]:
        coordinator = bench.median(name, lambda run: run.coordinator_megabytes)
        worker = bench.median(name, lambda run: run.worker_megabytes)
        row(
            f"Peak memory at {records:,}: coordinator, largest worker",
            f"{coordinator:.1f} MB, {worker:.1f} MB",
            "≤ 64 MB, ≤ 32 MB",
            0 < coordinator <= 64 and 0 < worker <= 32,
        )


def describe_machine(rounds: int) -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return (
        f"Rounds: {rounds}. Machine: {len(os.sched_getaffinity(0))} cores of "
        f"{model.group(1) if model else platform.machine()}, "
        f"{platform.freedesktop_os_release()['PRETTY_NAME']}, Python {platform.python_version()}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--farm", type=Path, required=True)
    parser.add_argument("--venvs", type=Path, required=True)
    parser.add_argument("--warps", nargs="+", required=True, help="versions, the default first")
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()

    # The figures are defined for two cores. farm then starts two workers by itself.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    default, *newer = options.warps
    races = [Race(default, False, 150), Race(default, True, 100)]
    races += [Race(version, False, 100) for version in newer]
    # Beside the executable, so that it is on a real disk, as a dataset would be.
    with tempfile.TemporaryDirectory(prefix="bench-", dir=options.farm.parent) as scratch:
        bench = Bench(options, Path(scratch), races)
        for _ in range(options.rounds):
            bench.round()
        bench.farm("memory", watch_memory=True)
        bench.farm("large", factor=LARGE_FACTOR, watch_memory=True)
        print(describe_machine(options.rounds), end="\n\n")
        print_races(bench)
        print()
        print_costs(bench)


if __name__ == "__main__":
    main()
