"""Makes a kernel's arguments as docs/launch-contract.md lays down."""

import ast
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import warp as wp
from numpy.typing import NDArray
from warp._src import types
from warp._src.codegen import Struct

from .record import Fault

Values = NDArray[Any]
Shape = tuple[int, ...]

SMALLEST_EXTENT = 16
# The contract allows 64 throughout. A launch costs the extent to the power of its dimensions.
LARGEST_EXTENT = {1: 64, 2: 32, 3: 18, 4: 16}
POSITIVE_NAMES = (
    *("mass", "radi", "densit", "rest_", "variance", "prob"),
    *("scale", "volume", "area", "opacit", "_sq"),
)
OPTIONAL_INDEX_NAMES = ("parent", "neighbor", "owner")


@cache
def launch_axes(source: str) -> int:
    """As many as `wp.tid()` has results."""
    axes = 1
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Assign([ast.Tuple(names)], ast.Call(ast.Attribute(attr="tid"))):
                axes = max(axes, len(names))
    return axes


def depends_on_thread_order(source: str) -> bool:
    return any(mark in source for mark in ("= wp.atomic_", "wp.atomic_exch", "wp.atomic_cas"))


class Launch:
    """The size and arguments of one launch. Equal seeds give equal values on any device.

    With `corners`, half of the values are zero or an end of their range, where kernels break.
    """

    def __init__(self, kernel: Any, axes: int, seed: list[int], corners: bool, device: str) -> None:
        self._random = np.random.default_rng(seed)
        self._corners = corners
        self._device = device
        parameters = {argument.label: argument.type for argument in kernel.adj.args}
        dimensions = max([axes, *_array_dimensions(parameters)])
        self.extent = int(self._random.integers(SMALLEST_EXTENT, LARGEST_EXTENT[dimensions] + 1))
        self.size = (self.extent,) * axes
        self.arrays: list[tuple[str, Any]] = []
        self.arguments = [self._argument(name, kind) for name, kind in parameters.items()]

    def results(self) -> Iterator[tuple[str, Values]]:
        """The contents of each array. An array of structs gives one result for each field."""
        for name, array in self.arrays:
            yield from _columns(name, array.numpy())

    def _argument(self, name: str, kind: Any) -> Any:
        if _is_array(kind):
            return self._array(name, kind)
        if isinstance(kind, Struct):
            instance = kind()
            for field, variable in kind.vars.items():
                setattr(instance, field, self._argument(field, variable.type))
            return instance
        values = self._values(name, kind, (), element=False)
        return kind(*values.flatten().tolist()) if values.shape else values.item()

    def _array(self, name: str, kind: Any) -> Any:
        shape = (self.extent,) * kind.ndim
        if kind.ndim == 1 and "offsets" in name:
            shape = (self.extent + 1,)
        elif kind.ndim == 1 and "flat" in name:
            shape = (self.extent**3,)
        values = self._values(name, kind.dtype, shape, element=True)
        array = wp.array(values, dtype=kind.dtype, shape=shape, device=self._device)
        self.arrays.append((name, array))
        return array

    def _values(self, name: str, kind: Any, shape: Shape, element: bool) -> Values:
        if isinstance(kind, Struct):
            table = np.zeros(shape, dtype=kind.numpy_dtype())
            for field, variable in kind.vars.items():
                table[field] = self._values(field, variable.type, shape, element=False)
            return table
        kind = types.type_to_warp(kind)
        scalar = types.warp_type_to_np_dtype.get(getattr(kind, "_wp_scalar_type_", kind))
        if scalar is None:
            raise Fault(f"the launch contract does not cover the type of `{name}`")
        if types.type_is_quaternion(kind):
            return self._rotations(shape).astype(scalar)
        if types.type_is_transformation(kind):
            translations = self._floats(-2, 2, (*shape, 3))
            return np.concatenate([translations, self._rotations(shape)], axis=-1).astype(scalar)
        components: Shape = getattr(kind, "_shape_", ())
        dtype = np.dtype(scalar)
        if dtype.kind == "f" and components:
            return self._floats(-2, 2, shape + components).astype(dtype)
        return self._scalars("" if components else name, dtype, shape + components, element)

    def _scalars(self, name: str, dtype: np.dtype[Any], shape: Shape, element: bool) -> Values:
        if dtype.kind == "f":
            signed = element and not any(part in name for part in POSITIVE_NAMES)
            low, high = (-2.0, 2.0) if signed else (0.1, 1.0)
            return self._floats(low, high, shape).astype(dtype)
        if dtype.kind == "b":
            return self._integers(0, 1, shape, np.dtype(np.uint8)).astype(dtype)
        if dtype.kind == "u":
            return self._integers(0, np.iinfo(dtype).max, shape, dtype)
        if not element:
            return self._integers(1, self.extent, shape, dtype)
        if "offsets" in name:
            return np.sort(self._integers(0, self.extent, shape, dtype))
        optional = any(part in name for part in OPTIONAL_INDEX_NAMES)
        return self._integers(-1 if optional else 0, self.extent - 1, shape, dtype)

    def _rotations(self, shape: Shape) -> Values:
        axes = self._floats(-1, 1, (*shape, 4))
        axes[..., 3] += ~axes.any(axis=-1)
        rotations: Values = axes / np.linalg.norm(axes, axis=-1, keepdims=True)
        return rotations

    def _floats(self, low: float, high: float, shape: Shape) -> Values:
        return self._with_corners(self._random.uniform(low, high, shape), low, high)

    def _integers(self, low: int, high: int, shape: Shape, dtype: np.dtype[Any]) -> Values:
        values = self._random.integers(low, high, shape, dtype=dtype, endpoint=True)
        return self._with_corners(values, low, high)

    def _with_corners(self, values: Values, low: float, high: float) -> Values:
        if not self._corners:
            return values
        corners = np.array([low, max(low, 0), high], dtype=values.dtype)
        chosen = self._random.choice(corners, values.shape)
        return np.where(self._random.random(values.shape) < 0.5, chosen, values)


def _is_array(kind: Any) -> bool:
    return hasattr(kind, "ndim") and hasattr(kind, "dtype")


def _array_dimensions(parameters: dict[str, Any]) -> Iterator[int]:
    for name, kind in parameters.items():
        if _is_array(kind):
            yield 3 if kind.ndim == 1 and "flat" in name else kind.ndim
        elif isinstance(kind, Struct):
            yield from _array_dimensions({field: kind.vars[field].type for field in kind.vars})


def _columns(name: str, values: Values) -> Iterator[tuple[str, Values]]:
    if values.dtype.names is None:
        yield name, values
    for field in values.dtype.names or ():
        yield from _columns(f"{name}.{field}", values[field])
