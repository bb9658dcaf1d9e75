"""Launches records' kernels under the launch contract, with Warp's bounds checks on."""

import os
import resource
import zlib
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import warp as wp

from . import contract, reference
from .contract import Values
from .isolation import OUTPUT_READ_BYTES, Child, allow_seconds
from .record import Check, Fault, Record, Verdict

# For each launch of a kernel, whether it favours the corners of the ranges.
TRIALS = (False, False, True)
Results = list[tuple[str, Values]]


def gpu_name() -> str | None:
    """Call this in a child: a process that has used CUDA cannot hand it on by forking."""
    wp.init()
    return str(wp.get_device("cuda").name) if wp.is_cuda_available() else None


def run_records(records: Sequence[Record], gpu: bool, timeout: int) -> list[Verdict]:
    """Builds the kernels as one module, since Warp's headers take longer than a kernel does."""
    wp.config.mode = "debug"
    wp.init()
    with reference.fresh_module(backward=False), ExitStack() as files:
        kernels = [_import_kernel(files.enter_context(record.saved())) for record in records]
        for device in ["cpu", "cuda"] if gpu else ["cpu"]:
            wp.load_module(
                reference.current_module(), device, block_dim=reference.BLOCK_DIM[device]
            )
        return [
            record.verdict(Check.RUN, _run(record, kernel, gpu, timeout))
            for record, kernel in zip(records, kernels, strict=True)
        ]


def _import_kernel(path: Path) -> Any:
    names = reference.import_file(path)
    return next(value for value in names.values() if isinstance(value, wp.Kernel))


def _run(record: Record, kernel: Any, gpu: bool, timeout: int) -> str | None:
    allow_seconds(0)
    try:
        # A crash must not cost the compiled module.
        Child(partial(_run_on_cpu, record, kernel, timeout)).result()
        if gpu:
            _run_on_gpu(record, kernel, timeout)
    except Fault as fault:
        return str(fault)
    return None


def _run_on_cpu(record: Record, kernel: Any, timeout: int) -> None:
    # What a kernel prints must neither hide a failed bounds check nor fill the disk.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    resource.setrlimit(resource.RLIMIT_FSIZE, (OUTPUT_READ_BYTES, OUTPUT_READ_BYTES))
    for trial in range(len(TRIALS)):
        _launch(record, kernel, trial, "cpu", timeout)


def _run_on_gpu(record: Record, kernel: Any, timeout: int) -> None:
    differences = [
        first_difference(
            _launch(record, kernel, trial, "cpu", timeout),
            _launch(record, kernel, trial, "cuda", timeout),
        )
        for trial in range(len(TRIALS))
    ]
    # Rounding can flip a comparison for one set of inputs, but hardly for all.
    if all(differences) and not contract.depends_on_thread_order(record.source):
        raise Fault(str(differences[0]))


def _launch(record: Record, kernel: Any, trial: int, device: str, timeout: int) -> Results:
    allow_seconds(timeout)
    seed = [zlib.crc32(record.source.encode()), trial]
    axes = contract.launch_axes(record.source)
    launch = contract.Launch(kernel, axes, seed, TRIALS[trial], device)
    wp.launch(kernel, dim=launch.size, inputs=launch.arguments, device=device)
    results = list(launch.results())
    for name, values in results:
        if values.dtype.kind == "f" and (where := _first(~np.isfinite(values))) is not None:
            inputs = "zeros and range ends among the" if TRIALS[trial] else "uniform"
            raise Fault(
                f"{name}{list(where)} is {values[where]} after a launch on {device} "
                f"(N = {launch.extent}, {inputs} inputs)"
            )
    return results


def first_difference(on_cpu: Results, on_gpu: Results) -> str | None:
    for (name, expected), (_, actual) in zip(on_cpu, on_gpu, strict=True):
        if expected.dtype.kind == "f":
            tolerance = 1e-2 if expected.dtype == np.float16 else 1e-3
            differs = ~np.isclose(actual, expected, rtol=tolerance, atol=tolerance)
        else:
            differs = actual != expected
        if (where := _first(differs)) is not None:
            return f"{name}{list(where)} is {expected[where]} on cpu but {actual[where]} on cuda"
    return None


def _first(marks: Values) -> tuple[int, ...] | None:
    return tuple(np.argwhere(marks)[0].tolist()) if marks.any() else None
