"""Measures one run of farm, of zstd or of Warp."""

import json
import os
import resource
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MEMORY_POLL_SECONDS = 0.02


@dataclass(frozen=True)
class Run:
    wall_seconds: float
    cpu_seconds: float  # user and system, of all processes
    coordinator_seconds: float
    coordinator_megabytes: float
    worker_megabytes: float


def run_farm(command: list[str], output: Path, watch_memory: bool = False) -> Run:
    """Watching memory takes a little CPU time from the run, so it is off for timings."""
    os.sync()
    peaks: dict[int, float] = {}
    start = time.perf_counter()
    log = output.with_suffix(".log")
    with log.open("w") as messages:
        process = subprocess.Popen([*command, "-o", output], stdout=messages, stderr=messages)
    # The coordinator is left unreaped for a moment, so that its own clock can still be read.
    flags = os.WEXITED | os.WNOWAIT | (os.WNOHANG if watch_memory else 0)
    while os.waitid(os.P_PID, process.pid, flags) is None:
        _note_peaks(process.pid, peaks)
        time.sleep(MEMORY_POLL_SECONDS)
    wall_seconds = time.perf_counter() - start
    coordinator_seconds = time.clock_gettime(_cpu_clock_of(process.pid))
    try:
        usage = _reap(process)
    except subprocess.CalledProcessError as error:
        raise SystemExit(f"{log.read_text()}{error}") from None
    return Run(
        wall_seconds,
        usage.ru_utime + usage.ru_stime,
        coordinator_seconds,
        coordinator_megabytes=peaks.pop(process.pid, 0),
        worker_megabytes=max(peaks.values(), default=0),
    )


def unpack(dataset: Path, folder: Path) -> list[Path]:
    folder.mkdir()
    files = []
    for packed in sorted(dataset.glob("batch_*/*.jsonl.zst")):
        files.append(folder / f"{packed.parent.name}.jsonl")
        subprocess.run(["zstd", "-q", "-d", packed, "-o", files[-1]], check=True)
    return files


def zstd_seconds(files: list[Path], level: int) -> float:
    """User time only: reading the files is not compression."""
    command = ["zstd", "-q", "-c", "--single-thread", f"-{level}", *map(str, files)]
    if b"asyncio" in subprocess.check_output(["zstd", "-H"]):
        command.append("--no-asyncio")
    return _reap(subprocess.Popen(command, stdout=subprocess.DEVNULL)).ru_utime


def first_sources(dataset: Path, count: int) -> list[str]:
    packed = dataset / "batch_00000/train.jsonl.zst"
    text = subprocess.run(["zstd", "-dc", packed], capture_output=True, check=True).stdout
    return [json.loads(line)["python_source"] for line in text.splitlines()[:count]]


def warp_rate(python: Path, sources: list[str], backward: bool) -> float:
    result = subprocess.run(
        [python, ROOT / "tests/bench/time_warp.py"],
        input=json.dumps([sources, backward]).encode(),
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": str(ROOT / "verifier")},
        check=True,
    )
    return float(result.stdout.splitlines()[-1])


def _reap(process: "subprocess.Popen[bytes]") -> resource.struct_rusage:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return usage


def _cpu_clock_of(pid: int) -> int:
    """Linux's clock_getcpuclockid, which Python lacks."""
    return (~pid << 3) | 2


def _note_peaks(coordinator: int, peaks: dict[int, float]) -> None:
    with suppress(OSError):
        workers = Path(f"/proc/{coordinator}/task/{coordinator}/children").read_text().split()
        for pid in [coordinator, *map(int, workers)]:
            for line in Path(f"/proc/{pid}/status").read_text().splitlines():
                if line.startswith("VmHWM:"):
                    peaks[pid] = int(line.split()[1]) * 1024 / 1e6
