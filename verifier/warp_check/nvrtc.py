"""Compiles CUDA text to PTX with the NVRTC inside Warp. No GPU is needed."""

import inspect
import tempfile
from pathlib import Path

from warp._src import build

from .channel import Fault

ARCHITECTURE = 90


def compile_unit(text: bytes, kernels: bytes) -> None:
    with tempfile.TemporaryDirectory() as folder:
        unit, ptx = Path(folder, "records.cu"), Path(folder, "records.ptx")
        unit.write_bytes(text)
        options = {"pch_dir": None, "use_precompiled_headers": False}
        accepted = inspect.signature(build.build_cuda).parameters
        options = {name: value for name, value in options.items() if name in accepted}
        try:
            build.build_cuda(str(unit), ARCHITECTURE, str(ptx), **options)
        except Exception as error:
            raise Fault(f"NVRTC rejects the CUDA text: {error}") from None
        found = ptx.read_bytes().count(b".entry ")
    if found != int(kernels):
        raise Fault(f"the CUDA text compiles to {found} kernels instead of {int(kernels)}")
