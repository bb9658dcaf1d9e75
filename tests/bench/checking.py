"""Measures `farm verify --run` and `farm score` against the verify of 0.1.0, and against nvcc."""

import argparse
import ctypes
import json
import os
import resource
import shutil
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from measure import ROOT
from tables import ratios, row, row_with_limit, spread

BASELINE_COMMIT = "99be61e"
MOST_ROUNDS = 3
NVCC_SAMPLE = 3
PR_SET_CHILD_SUBREAPER = 36
# Warp's text is for NVRTC, which lacks the C library and the headers that nvcc brings.
NVCC_PRELUDE = """#include "crt.h"
#define WP_TILE_BLOCK_DIM 256
#define WP_ENABLE_CUDA 1
#define WP_ENABLE_MATHDX 0
#include "builtin.h"
#include "tile.h"
#include "tile_reduce.h"
"""


def cpu_seconds(*command: object) -> float:
    """Of all its processes, even those whose parent does not wait for them."""
    print(f"  {' '.join(map(str, command))}", file=sys.stderr)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output_of(*command)
    with suppress(ChildProcessError):
        while True:
            os.wait()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def output_of(*command: object, given: bytes = b"") -> bytes:
    result = subprocess.run(list(map(str, command)), input=given, capture_output=True)
    if result.returncode != 0:
        raise SystemExit(f"{command} failed:\n{(result.stdout + result.stderr).decode()}")
    return result.stdout


def build_baseline(folder: Path) -> Path:
    if not (folder / "build/farm").exists():
        folder.mkdir(exist_ok=True)
        archive = output_of("git", "-C", ROOT, "archive", BASELINE_COMMIT)
        output_of("tar", "-x", "-C", folder, given=archive)
        output_of("env", "-u", "MAKEFLAGS", "make", "-C", folder)
    return folder / "build/farm"


def rewritten(code: str) -> str:
    """Right but not the reference's text, so that it goes through every launch."""
    return code.replace("var_", "value_")


def write_inputs(options: argparse.Namespace, version: str, seed: int, folder: Path) -> None:
    """Only records that need no more than their signature, since 0.1.0 can launch no others."""
    dataset, records, tasks = folder / "dataset", folder / "records.jsonl", folder / "tasks.jsonl"
    drawn = 10 * options.checked + 100
    output_of(options.farm, "-n", drawn, "--warp", version, "-s", seed, "-o", dataset)
    lines = output_of("zstd", "-dc", *sorted(dataset.glob("batch_*/*.zst"))).splitlines(True)
    simple = [line for line in lines if json.loads(line)["metadata"]["contract"] == "signature"]
    records.write_bytes(b"".join(simple[: options.checked]))
    output_of(
        options.farm, "export", records, "-f", "jsonl", "--task", "python-to-cuda", "-o", tasks
    )
    with (folder / "answers.jsonl").open("w") as answers:
        for task in map(json.loads, tasks.read_text().splitlines()):
            print(json.dumps(task | {"completion": rewritten(task["completion"])}), file=answers)


def nvcc_seconds(options: argparse.Namespace, version: str, folder: Path) -> float:
    """For one answer, under the header that Warp gives it."""
    [headers] = options.venvs.glob(f"warp-{version}/lib/*/site-packages/warp/native")
    unit, total = folder / "answer.cu", 0.0
    for line in (folder / "records.jsonl").read_text().splitlines()[:NVCC_SAMPLE]:
        module = f"import warp as wp\n\n{json.loads(line)['python_source']}".encode()
        text = output_of(options.farm, "compile", "-", "--warp", version, given=module)
        unit.write_text(NVCC_PRELUDE + rewritten(text.decode()))
        flags = ["-ptx", "-std=c++17", "-arch=sm_90", "-w", "-DNDEBUG", "-I", headers]
        total += cpu_seconds("nvcc", *flags, unit, "-o", folder / "answer.ptx")
    return total / NVCC_SAMPLE


def measure_plain(options: argparse.Namespace, seed: int, folder: Path) -> dict[str, float]:
    """CPU seconds for one answer: the record's own, with smaller blocks."""
    dataset, answers = folder / "dataset", folder / "answers.jsonl"
    task = ["--task", "python-to-plain"]
    output_of(options.farm, "-n", options.checked, "--plain", "-s", seed, "-o", dataset)
    output_of(options.farm, "export", dataset, "-f", "jsonl", *task, "-o", answers)
    text = answers.read_text().replace("block = 256", "block = 128").replace("(32, 8)", "(32, 4)")
    answers.write_text(text)
    lines = text.splitlines()
    score = cpu_seconds(options.farm, "score", dataset, answers, *task, "-w", 1)
    seconds = {"score": score / len(lines)}
    if shutil.which("nvcc"):
        unit, total = folder / "answer.cu", 0.0
        for line in lines[:NVCC_SAMPLE]:
            unit.write_text(json.loads(line)["completion"])
            total += cpu_seconds("nvcc", "-c", unit, "-o", folder / "answer.o")
        seconds["nvcc"] = total / NVCC_SAMPLE
    return seconds


def print_plain(rounds: list[dict[str, float]]) -> None:
    scores = [seconds["score"] for seconds in rounds]
    row("Plain CUDA: `score`, an answer", spread([1000 * s for s in scores], "{:.0f} ms"))
    if "nvcc" in rounds[0]:
        against = ratios(scores, [seconds["nvcc"] for seconds in rounds])
        row_with_limit("The same, against `nvcc -c`", against, "{:.2f}x", 0.25)


def measure_round(options: argparse.Namespace, version: str, folder: Path) -> dict[str, float]:
    """CPU seconds for one record. One worker, as on a large input, where batches are full."""
    records = folder / "records.jsonl"
    commands = {
        "baseline": [options.baseline, "verify", records, "--run"],
        "verify": [options.farm, "verify", records, "--run"],
        "score": [
            options.farm,
            "score",
            records,
            folder / "answers.jsonl",
            "--task",
            "python-to-cuda",
        ],
    }
    seconds = {
        name: cpu_seconds(*words, "-w", 1) / options.checked for name, words in commands.items()
    }
    return seconds | (
        {"nvcc": nvcc_seconds(options, version, folder)} if shutil.which("nvcc") else {}
    )


def print_figures(version: str, seconds: dict[str, list[float]]) -> None:
    for name, figure in [("verify", "`verify --run`, a record"), ("score", "`score`, an answer")]:
        row(f"Warp {version}: {figure}", spread([1000 * s for s in seconds[name]], "{:.0f} ms"))
        against = ratios(seconds[name], seconds["baseline"])
        limit = 1 if name == "verify" else 2.5
        row_with_limit("The same, against 0.1.0's `verify --run`", against, "{:.2f}x", limit)
    if "nvcc" in seconds:
        against = ratios(seconds["score"], seconds["nvcc"])
        row_with_limit("The same, against `nvcc -ptx`", against, "{:.2f}x", 0.2)


def bench(options: argparse.Namespace, scratch: Path) -> None:
    options.baseline = options.baseline or build_baseline(options.farm.parent / "baseline")
    os.environ |= {"FARM_VENVS": str(options.venvs), "CUDA_VISIBLE_DEVICES": ""}
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for seed in range(min(options.rounds, MOST_ROUNDS)):
        for version in options.warps:
            folder = scratch / f"checking-{version}-{seed}"
            folder.mkdir()
            write_inputs(options, version, seed, folder)
            for name, seconds in measure_round(options, version, folder).items():
                figures[version][name].append(seconds)
    seeds = range(min(options.rounds, MOST_ROUNDS))
    plain = [measure_plain(options, seed, scratch / f"plain-{seed}") for seed in seeds]
    print("\n| CPU time | Measured | Goal |\n|---|---|---|")
    for version in options.warps:
        print_figures(version, figures[version])
    print_plain(plain)
