"""The code fields that Warp generates for a record's module."""

import ast
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import reference
from .channel import Fault

# The head of a kernel's function. Newer releases make the CPU's a static template.
KERNEL_HEAD = r'\n((?:template <.*>\n)?(?:extern "C" .* |(?:static )?void )\w+_{}_kernel_{}\()'
ARGUMENTS_STRUCT = "\nstruct wp_args_"


@contextmanager
def saved(module: bytes) -> Iterator[Path]:
    """The module as a file, since Warp reads source from disk."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "kernel.py")
        path.write_bytes(module)
        yield path


def code_fields(module: bytes, device: bytes, backward: bytes) -> list[str]:
    """The record's name, the header, the support, and the forward and backward kernels.

    Each device needs a fresh import: once a kernel has been built, its locals hide Warp's names,
    which can change its hash.
    """
    with saved(module) as path, reference.fresh_module(bool(backward)):
        try:
            reference.import_file(path)
            names = [k.func.__name__ for k in reference.current_module().kernels.values()]
            text = reference.generate(path, device.decode())
        except Exception as error:
            # The str() of a KeyError is quoted.
            said = str(error.args[0] if isinstance(error, KeyError) and error.args else error)
            cause = f"{type(error).__name__}: {said}".replace(str(path), path.name)
            raise Fault(f"Warp rejects the source: {cause}") from None
    name = names[0] if len(names) == 1 else program_name(module) if names else None
    if name is None:
        raise Fault(f"the source holds {len(names)} kernels instead of one")
    return [name, *_cut(text, device.decode(), bool(backward))]


def program_name(module: bytes) -> str | None:
    """That of the plain function at the module's end, which launches its several kernels."""
    last = ast.parse(module).body[-1]
    return last.name if isinstance(last, ast.FunctionDef) and not last.decorator_list else None


def _cut(text: str, device: str, backward: bool) -> list[str]:
    forward = _function_spans(text, device, "forward")
    first = forward[0].start
    start = text.rindex(ARGUMENTS_STRUCT, 0, first) if device == "cpu" else first
    header_end = text.index("\n", text.rindex("\n#define ", 0, start) + 1)
    adjoint = _function_spans(text, device, "backward") if backward else []
    kernels = ["\n\n".join(text[span] for span in spans) for spans in (forward, adjoint)]
    return [text[:header_end], text[header_end:start].strip(), *kernels]


def _function_spans(text: str, device: str, direction: str) -> list[slice]:
    heads = list(re.finditer(KERNEL_HEAD.format(device, direction), text))
    if not heads:
        raise Fault(f"Warp generates no {direction} kernel for this source")
    return [slice(head.start(1), text.index("\n}", head.end()) + len("\n}")) for head in heads]
