"""Pairs of NVIDIA Warp kernels and the CUDA C++ that Warp generates for them.

A thin layer over the `farm` executable. Warp itself is not needed.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from . import _generate
from ._dataset import Record, load
from ._executable import FarmError
from ._extract import ExtractedIR, extract_ir
from ._generate import KernelSpec, generate_kernel, synthesize_batch
from ._score import Reward, Verdict, reward, score
from ._training import to_dataset

__all__ = [
    "GENERATORS",
    "ExtractedIR",
    "FarmError",
    "KernelSpec",
    "Record",
    "Reward",
    "Verdict",
    "extract_ir",
    "generate_kernel",
    "load",
    "reward",
    "score",
    "synthesize_batch",
    "to_dataset",
]

# For each category, a function from a seed to a kernel.
GENERATORS: dict[str, Callable[..., KernelSpec]]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """GENERATORS comes from the executable, which `load` can do without."""
        if name == "GENERATORS":
            return _generate.generators()
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
