"""The text that the installed Warp generates for a Python file. No GPU is needed.

Warp has no public call for this, so the calls into its internals are gathered here.
"""

import importlib.util
import linecache
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import warp as wp
from warp._src import context

MODULE_NAME = "kernel"
BLOCK_DIM = {"cuda": 256, "cpu": 1}
FOLDER_IN_COMMENT = re.compile(r"^// /.*/(?=[^/]+:\d+$)", re.MULTILINE)


@contextmanager
def fresh_module(backward: bool) -> Iterator[None]:
    """Gathers the files imported within it into one Warp module, and forgets them afterwards.

    Warp numbers the functions of one name across the whole process. With that count and
    `wp.config` put back, the next module is generated as it would be in a new process.
    """
    function_counts = dict(context.function_key_counts)
    settings = dict(vars(wp.config))
    wp.config.enable_backward = backward
    try:
        yield
    finally:
        vars(wp.config).update(settings)
        context.function_key_counts.clear()
        context.function_key_counts.update(function_counts)
        context.user_modules.pop(MODULE_NAME, None)
        sys.modules.pop(MODULE_NAME, None)
        linecache.clearcache()


def import_file(path: Path) -> dict[str, Any]:
    """Runs a file in a namespace of its own, which it returns."""
    spec = importlib.util.spec_from_loader(MODULE_NAME, loader=None)
    assert spec is not None
    module = sys.modules[MODULE_NAME] = importlib.util.module_from_spec(spec)
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return vars(module)


def current_module() -> Any:
    """The file's own module or, if that has no kernel, the module of its last one."""
    own = wp.get_module(MODULE_NAME)
    names = vars(sys.modules[MODULE_NAME]) if MODULE_NAME in sys.modules else {}
    kernels = [value for value in names.values() if isinstance(value, wp.Kernel)]
    kernels = [kernel for kernel in kernels if kernel.func.__module__ == MODULE_NAME]
    return own if own.kernels or not kernels else kernels[-1].module


def generate(path: Path, device: str) -> str:
    """The text of the current module, with the base name of each file in place of its path."""
    module = current_module()
    block_dim = BLOCK_DIM[device]
    module.options["block_dim"] = block_dim
    module.get_module_hash(block_dim)
    hasher = module.hashers[block_dim]
    if hasattr(module, "resolve_options"):
        options = module.resolve_options(wp.config, block_dim=block_dim)
    else:
        options = module.options
        hasher.unique_kernels = _in_source_order(hasher.unique_kernels)
    builder = context.ModuleBuilder(module, {**options, "output_arch": None}, hasher)
    text: str = builder.codegen(device)
    return FOLDER_IN_COMMENT.sub("// ", text.replace(str(path), path.name))


def module_text(path: Path, device: str, backward: bool) -> str:
    """What `farm compile` must print. Raises whatever Warp raises for a file that it rejects."""
    path = path.resolve()
    with fresh_module(backward):
        import_file(path)
        return generate(path, device)


def _in_source_order(kernels: dict[bytes, Any]) -> dict[bytes, Any]:
    """Warp 1.10 takes a module's kernels from a set, whose order changes between runs."""

    def place(digest: bytes) -> tuple[int, str, bytes]:
        return kernels[digest].adj.fun_lineno, kernels[digest].sig, digest

    return {digest: kernels[digest] for digest in sorted(kernels, key=place)}
