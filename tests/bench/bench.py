"""Measures farm against real Warp and zstd, and prints the tables of docs/performance.md."""

import argparse
import json
import os
import platform
import re
import shutil
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import checking
import measure
from measure import Run
from tables import ratios, row, row_with_limit, spread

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
        output = self.scratch / "datasets" / str(sum(map(len, self.runs.values())))
        output.parent.mkdir(exist_ok=True)
        self.runs[name].append(measure.run_farm(command, output, watch_memory))
        return output

    def remove_datasets(self) -> None:
        """Not before every run: for some seconds after a removal, ext4 is slow to create files."""
        shutil.rmtree(self.scratch / "datasets")

    def round(self) -> None:
        """Takes each timing once, next to the one that it is compared with."""
        self.farm("one worker", "-w", "1")
        self.farm("two workers", "-w", "2")
        dataset = self.farm("32 workers", "-w", "32")
        if not self.texts:
            self.texts = measure.unpack(dataset, self.scratch / "text")
            self.level = json.loads((dataset / "run.json").read_text())["plan"]["level"]
        self.zstd_seconds.append(measure.zstd_seconds(self.texts, self.level))
        self.farm("plain", "--plain")
        for race in self.races:
            dataset = self.farm(race, *race.flags)
            python = self.options.venvs / f"warp-{race.version}/bin/python"
            sources = measure.first_sources(dataset, WARP_SAMPLE)
            self.warp_rates[race].append(measure.warp_rate(python, sources, race.backward))

    def wall_seconds(self, name: object) -> list[float]:
        return [run.wall_seconds for run in self.runs[name]]

    def cpu_seconds(self, name: object) -> list[float]:
        return [run.cpu_seconds for run in self.runs[name]]


def print_races(bench: Bench) -> None:
    print("| Pairs per CPU second | farm | Warp | Ratio | Goal |\n|---|---|---|---|---|")
    for race in bench.races:
        farm = [bench.options.count / seconds for seconds in bench.cpu_seconds(race)]
        warp = bench.warp_rates[race]
        ratio = ratios(farm, warp)
        name = f"Warp {race.version}" + ", with `--backward`" * race.backward
        figures = f"{median(farm):,.0f} | {median(warp):,.0f} | {spread(ratio, '{:.0f}x')}"
        row(name, figures, f"≥ {race.goal}x", median(ratio) >= race.goal)


def print_costs(bench: Bench) -> None:
    count, default = bench.options.count, bench.races[0]
    text_bytes = sum(path.stat().st_size for path in bench.texts)
    figure = f"{count:,} pairs ({text_bytes / 1e6:,.0f} MB of text), wall time"
    row(figure, spread(bench.wall_seconds(default), "{:.1f} s"))
    ratio = ratios(bench.cpu_seconds(default), bench.zstd_seconds)
    row_with_limit(f"CPU time against zstd alone, level {bench.level}", ratio, "{:.2f}x", 3)
    ratio = ratios(bench.cpu_seconds("plain"), bench.cpu_seconds(default))
    row_with_limit("CPU time with `--plain` against without", ratio, "{:.2f}x", 1.25)
    share = [run.coordinator_seconds / run.cpu_seconds for run in bench.runs[default]]
    row_with_limit("The coordinator's share of CPU time", share, "{:.1%}", 0.03)


def print_scaling(bench: Bench) -> None:
    count, two = bench.options.count, bench.wall_seconds("two workers")
    ratio = ratios(bench.wall_seconds("one worker"), two)
    figure = "Two workers against one, speed-up"
    row(figure, spread(ratio, "{:.2f}x"), "≥ 1.80x", median(ratio) >= 1.8)
    ratio = ratios(bench.wall_seconds("32 workers"), two)
    row_with_limit("32 workers against two, wall time", ratio, "{:.2f}x", 1.15)
    ratio = [seconds / LARGE_FACTOR / median(two) for seconds in bench.wall_seconds("large")]
    figure = f"Wall time per record, {count * LARGE_FACTOR:,} against {count:,}"
    row_with_limit(figure, ratio, "{:.2f}x", 1.2)
    for name, records in [("memory", count), ("large", count * LARGE_FACTOR)]:
        [run] = bench.runs[name]
        row(
            f"Peak memory at {records:,}: coordinator, largest worker",
            f"{run.coordinator_megabytes:.1f} MB, {run.worker_megabytes:.1f} MB",
            "≤ 64 MB, ≤ 32 MB",
            0 < run.coordinator_megabytes <= 64 and 0 < run.worker_megabytes <= 32,
        )


def describe_machine(rounds: int) -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return (
        f"Rounds: {rounds}. Machine: {len(os.sched_getaffinity(0))} cores of "
        f"{model.group(1) if model else platform.machine()}, "
        f"{platform.freedesktop_os_release()['PRETTY_NAME']}, Python {platform.python_version()}."
    )


def bench_generating(options: argparse.Namespace, scratch: Path) -> None:
    default, *newer = options.warps
    races = [Race(default, False, 110), Race(default, True, 100)]
    races += [Race(version, False, 110) for version in newer]
    bench = Bench(options, scratch, races)
    for _ in range(options.rounds):
        bench.round()
        bench.remove_datasets()
    bench.farm("memory", watch_memory=True)
    bench.farm("large", factor=LARGE_FACTOR, watch_memory=True)
    print()
    print_races(bench)
    print("\n| Figure | Measured | Goal |\n|---|---|---|")
    print_costs(bench)
    print_scaling(bench)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--farm", type=Path, required=True)
    parser.add_argument("--venvs", type=Path, required=True)
    parser.add_argument("--warps", nargs="+", required=True, help="versions, the default first")
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--checked", type=int, default=128, help="records to verify and to score")
    parser.add_argument("--baseline", type=Path, help="farm 0.1.0; built from git if not given")
    parser.add_argument("--only", choices=["generating", "checking"])
    options = parser.parse_args()

    # The figures are defined for two cores. farm then starts two workers by itself.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    print(describe_machine(options.rounds))
    # Beside the executable, so that it is on a real disk, as a dataset would be.
    with tempfile.TemporaryDirectory(prefix="bench-", dir=options.farm.parent) as scratch:
        if options.only != "checking":
            bench_generating(options, Path(scratch))
        if options.only != "generating":
            checking.bench(options, Path(scratch))


if __name__ == "__main__":
    main()
