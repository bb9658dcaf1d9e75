"""Whole modules in rising difficulty, and modules that Warp rejects."""

import pytest

from support.compiling import KERNELS, shared_error, verdict

# The line, the column, and some words of the cause.
REJECTED = {
    "returns_its_own_array": (5, 18, "ends with the function"),
    "constant_in_dynamic_loop": (9, 9, "'total' is a constant"),
    "float_index": (7, 14, "an index must be an integer, not float32"),
    "inconsistent_returns": (9, 5, "returns int32 here, but float32 before"),
    "kernel_returns_value": (7, 12, "a kernel cannot return a value"),
    "list_literal": (7, 15, "does not allow a list"),
    "missing_annotation": (6, 50, "'k' has no type annotation"),
    "mixed_operands": (8, 12, "no operator '+' for float32 and int32"),
    "mixed_precision": (8, 12, "no operator '*' for float64 and float32"),
    "store_wrong_type": (8, 5, "int32 cannot be stored where float32 is expected"),
    "tid_in_func": (7, 12, "only in a kernel"),
    "too_many_indices": (8, 14, "takes 1 index here, not 2"),
    "type_change": (8, 5, "'x' has type float32 and cannot be given a value of type int32"),
    "undefined_name": (8, 19, "'gain' is not defined"),
    "unknown_field": (12, 14, "Box has no field 'width'"),
    "unpacked_element_reassigned": (8, 5, "'x' was unpacked straight from an array element"),
}


def files(folder):
    return [pytest.param(path, id=path.stem) for path in sorted(KERNELS.glob(f"{folder}/*.py"))]


@pytest.mark.parametrize("path", files("ladder"))
def test_ladder(farm, warp, path):
    assert verdict(farm, warp, path, "cuda", backward=True) == "identical"
    assert verdict(farm, warp, path, "cpu", backward=False) == "identical"


@pytest.mark.parametrize("path", files("rejected"))
def test_rejected(farm, warp, path):
    line, column, cause = REJECTED[path.stem]
    refusal = shared_error(farm, warp, path)
    assert (refusal.line, refusal.column) == (line, column)
    assert cause in refusal.message
