"""Compiles records' CUDA text to PTX with the NVRTC inside Warp. No GPU is needed."""

import inspect
import tempfile
from collections.abc import Sequence
from pathlib import Path

import warp as wp
from warp._src import build

from .record import CODE_PARTS, Fault, Record

ARCHITECTURE = 90


def compile_records(header: str, records: Sequence[Record]) -> None:
    """Compiles them as one unit, since Warp's headers take longer than a kernel does."""
    wp.init()
    with tempfile.TemporaryDirectory() as folder:
        unit, ptx = Path(folder, "records.cu"), Path(folder, "records.ptx")
        unit.write_text("\n".join([header, *map(_in_namespace, records)]), encoding="utf-8")
        options = {"pch_dir": None, "use_precompiled_headers": False}
        accepted = inspect.signature(build.build_cuda).parameters
        options = {name: value for name, value in options.items() if name in accepted}
        try:
            build.build_cuda(str(unit), ARCHITECTURE, str(ptx), **options)
        except Exception as error:
            raise Fault(f"NVRTC rejects the CUDA text: {error}") from None
        kernels = ptx.read_bytes().count(b".entry ")
    expected = sum(1 + record.backward for record in records)
    if kernels != expected:
        raise Fault(f"the CUDA text compiles to {kernels} kernels instead of {expected}")


def _in_namespace(record: Record) -> str:
    """Records may use one name for different functions. Errors cite the field and its line."""
    fields = [f"cuda_{part}" for part in CODE_PARTS]
    code = "".join(f'#line 1 "{field}"\n{record.code.get(field, "")}\n' for field in fields)
    return f"namespace record_{record.line.number} {{\n{code}}}"
