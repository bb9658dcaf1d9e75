"""Launches kernels on arguments that come as bytes, and gives back the arrays as bytes."""

import ctypes
import inspect
import json
from contextlib import ExitStack
from typing import Any

import numpy as np
import warp as wp
from warp._src import context, types
from warp._src.codegen import Struct

from . import reference
from .channel import Fault
from .generate import program_name, saved


def gpu_name() -> list[str]:
    """Empty if there is no GPU. Raises Fault if there is one that cannot be used."""
    found, needed = context.runtime.driver_version, context.runtime.min_driver_version
    if found and needed and found < needed:
        raise Fault("its driver is for CUDA {}.{}, but Warp needs {}.{}".format(*found, *needed))
    if not wp.is_cuda_available():
        return [""]
    wp.zeros(1, dtype=int, device="cuda").numpy()
    return [str(wp.get_device("cuda").name)]


class Launcher:
    """Holds one module for one device, until the process ends."""

    def __init__(self) -> None:
        self._held = ExitStack()
        self._kernels: list[Any] = []
        self._device, self._block = "", 0

    def load(self, device: bytes, block: bytes, *modules: bytes) -> None:
        """Builds the kernels as one module, since Warp's headers take longer than a kernel does.

        It is built for one block size only. For a second, Warp would hash the kernels again, when
        their locals hide its own names, and could then miss them in the binary.
        """
        self._device, self._block = device.decode(), int(block)
        # Otherwise Warp ignores a launch that fails.
        wp.config.verify_cuda = self._device == "cuda"
        if self._device == "cpu":
            _prefer_a_quick_build()
        self._held.enter_context(reference.fresh_module(backward=False))
        for module in modules:
            names = reference.import_file(self._held.enter_context(saved(module)))
            self._kernels.append(_launchable(module, names))
        wp.load_module(reference.current_module(), self._device, block_dim=self._block)

    def launch(self, description: bytes, *contents: bytes) -> list[bytes]:
        """`contents` are those of the arguments, and then of the arrays."""
        plan = json.loads(description)
        kernel = self._kernels[plan["kernel"]]
        is_program = not isinstance(kernel, wp.Kernel)
        if is_program == bool(plan["size"]):
            raise Fault("only one of the launch and the source is that of a program")
        kinds = _parameters(kernel)
        if list(kinds) != plan["arguments"]:
            raise Fault("the launch does not name the kernel's arguments")
        values = {
            name: _value(name, kind, data)
            for (name, kind), data in zip(kinds.items(), contents, strict=False)
        }
        memories = []
        for array, data in zip(plan["arrays"], contents[len(kinds) :], strict=True):
            memories.append(wp.array(np.frombuffer(data, np.uint8), device=self._device))
            _attach(array, memories[-1], kinds, values)
        arguments = list(values.values())
        with wp.ScopedDevice(self._device):
            if is_program:
                kernel(*arguments)
            else:
                start = wp.launch_tiled if plan["tiled"] else wp.launch
                start(kernel, dim=plan["size"], inputs=arguments, block_dim=self._block)
        return [b"".join(memory.numpy().tobytes() for memory in memories)]


def _prefer_a_quick_build() -> None:
    for setting, value in [("optimization_level", 0), ("use_precompiled_headers", False)]:
        if hasattr(wp.config, setting):
            setattr(wp.config, setting, value)


def _launchable(module: bytes, names: dict[str, Any]) -> Any:
    """A program's function, or else the one kernel that the module did not import."""
    kernels = [value for value in names.values() if isinstance(value, wp.Kernel)]
    own = [kernel for kernel in kernels if kernel.func.__globals__ is names]
    name = program_name(module) if len(own) > 1 else None
    return names[name] if name else _concrete(own[0])


def _concrete(kernel: Any) -> Any:
    """The record of a generic kernel overloads it once."""
    return next(iter(kernel.overloads.values()), kernel)


def _parameters(kernel: Any) -> dict[str, Any]:
    if isinstance(kernel, wp.Kernel):
        return {parameter.label: parameter.type for parameter in kernel.adj.args}
    return {name: each.annotation for name, each in inspect.signature(kernel).parameters.items()}


def _check_size(name: str, size: int, expected: int) -> None:
    if size != expected:
        raise Fault(f"the launch has {size} bytes for `{name}`, but Warp has {expected}")


def _value(name: str, kind: Any, data: bytes) -> Any:
    """None for an array, which comes later."""
    if isinstance(kind, Struct):
        instance = kind()
        _check_size(name, len(data), ctypes.sizeof(instance.__ctype__()))
        ctypes.memmove(ctypes.addressof(instance.__ctype__()), data, len(data))
        return instance
    if hasattr(kind, "ndim"):
        return None
    kind = types.type_to_warp(kind)
    _check_size(name, len(data), types.type_size_in_bytes(kind))
    if issubclass(kind, ctypes.Array):
        return kind.from_buffer_copy(data)
    return np.frombuffer(data, types.warp_type_to_np_dtype[kind]).item()


def _attach(
    array: dict[str, Any], memory: Any, kinds: dict[str, Any], values: dict[str, Any]
) -> None:
    """Makes the memory an argument, or a field of one."""
    argument, *fields = array["name"].split(".")
    kind = kinds[argument]
    for field in fields:
        kind = kind.vars[field].type
    view = wp.array(ptr=memory.ptr, dtype=kind.dtype, shape=array["shape"], device=memory.device)
    _check_size(array["name"], memory.size, view.size * types.type_size_in_bytes(view.dtype))
    if fields:
        handle = bytes(view.__ctype__())
        start = ctypes.addressof(values[argument].__ctype__())
        ctypes.memmove(start + array["offset"], handle, len(handle))
    else:
        values[argument] = view
