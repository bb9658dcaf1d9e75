"""Launches records' kernels under the launch contract, with Warp's bounds checks on."""

import os
import resource
import zlib
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import warp as wp

from . import contract, reference, thread_order
from .contract import Values
from .isolation import OUTPUT_READ_BYTES, Child, allow_seconds
from .record import Check, Fault, Record, Verdict

# For each launch of a kernel, whether it favours the corners of the ranges.
TRIALS = (False, False, True)
Results = list[tuple[str, Values]]
Launcher = Callable[[str, int], Results]  # of a device and a trial


def gpu_name() -> str | None:
    """Call this in a child: a process that has used CUDA cannot hand it on by forking."""
    wp.init()
    return str(wp.get_device("cuda").name) if wp.is_cuda_available() else None


def run_records(records: Sequence[Record], gpu: bool, timeout: int) -> list[Verdict]:
    """Builds the kernels as one module, since Warp's headers take longer than a kernel does."""
    wp.config.mode = "debug"
    wp.init()
    thread_order.make_reversible()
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
    launch = partial(_launch, record, kernel, timeout)
    comparable = not contract.depends_on_thread_order(record.source)
    try:
        # A crash must not cost the compiled module.
        Child(partial(_run_on_cpu, launch, comparable)).result()
        if gpu:
            _run_on_gpu(launch, comparable)
    except Fault as fault:
        return str(fault)
    return None


def _run_on_cpu(launch: Launcher, comparable: bool) -> None:
    # What a kernel prints must neither hide a failed bounds check nor fill the disk.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    resource.setrlimit(resource.RLIMIT_FSIZE, (OUTPUT_READ_BYTES, OUTPUT_READ_BYTES))
    in_order = [launch("cpu", trial) for trial in range(len(TRIALS))]
    with thread_order.last_to_first():
        difference = _lasting_difference(in_order, partial(launch, "cpu"))
    if difference and comparable:
        raise Fault(f"it has a race: {difference} when the threads run last to first")


def _run_on_gpu(launch: Launcher, comparable: bool) -> None:
    on_cpu = [launch("cpu", trial) for trial in range(len(TRIALS))]
    on_gpu = [launch("cuda", trial) for trial in range(len(TRIALS))]
    difference = _lasting_difference(on_cpu, on_gpu.__getitem__)
    if difference and comparable:
        raise Fault(f"the devices disagree: {difference} on the GPU")


def _lasting_difference(expected: list[Results], actual: Callable[[int], Results]) -> str | None:
    """Rounding can flip a comparison for one set of inputs, but hardly for all."""
    first = None
    for trial, results in enumerate(expected):
        difference = _first_difference(results, actual(trial))
        if difference is None:
            return None
        first = first or difference
    return first


def _launch(record: Record, kernel: Any, timeout: int, device: str, trial: int) -> Results:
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


def _first_difference(left: Results, right: Results) -> str | None:
    for (name, expected), (_, actual) in zip(left, right, strict=True):
        if expected.dtype.kind == "f":
            tolerance = 1e-2 if expected.dtype == np.float16 else 1e-3
            differs = ~np.isclose(actual, expected, rtol=tolerance, atol=tolerance)
        else:
            differs = actual != expected
        if (where := _first(differs)) is not None:
            return f"{name}{list(where)} is {expected[where]}, but {actual[where]}"
    return None


def _first(marks: Values) -> tuple[int, ...] | None:
    return tuple(np.argwhere(marks)[0].tolist()) if marks.any() else None
