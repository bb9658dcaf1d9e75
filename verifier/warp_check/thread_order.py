"""Lets a CPU kernel run its threads last to first, which shows races without a GPU.

Warp's CPU runs them first to last. One added line in each kernel reads a flag of this process, so
that a module need not be compiled twice.
"""

import ctypes
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from warp._src import context

from .record import Fault

KERNEL_OPENING = re.compile(r"_cpu_kernel_forward\([^;{]*\bsize_t task_index,[^;{]*\{")

_reversed = ctypes.c_bool()


def make_reversible() -> None:
    """Applies to each module that this process compiles from now on."""
    plain_codegen = context.ModuleBuilder.codegen
    flag = f"*(volatile bool *){ctypes.addressof(_reversed):#x}"
    reversal = f" if ({flag}) task_index = dim.size - 1 - task_index;"

    def codegen(builder: Any, device: str) -> str:
        text, count = KERNEL_OPENING.subn(rf"\g<0>{reversal}", plain_codegen(builder, device))
        if device == "cpu" and count == 0:
            raise Fault("the order of threads cannot be set in this Warp's CPU kernels")
        return text

    context.ModuleBuilder.codegen = codegen


@contextmanager
def last_to_first() -> Iterator[None]:
    _reversed.value = True
    try:
        yield
    finally:
        _reversed.value = False
