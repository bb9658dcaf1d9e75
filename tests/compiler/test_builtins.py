"""Walks the table of built-ins, and checks each row and its adjoint against real Warp."""

import json
import re
import subprocess

import pytest

from support.compiling import verdict

LENGTHS = {"N": 3, "M": 2, "K": 4}
# These take types or a format. The cases of test_language.py cover them.
UNTYPED = {"cast", "identity", "printf"}
# So do the rows with these words, whose cases are in test_special.py.
BY_RULE = re.compile(r": (tile|stack|type|ints)\b|-> tile|grad: _|^volume_store\(")
# Values of the types that no annotation can name.
BALL = "wp.uint64(0), wp.vec3(), 1.0"
LINE = "wp.uint64(0), wp.vec3(), wp.vec3()"
MADE = {
    "range": "range(3)",
    "MeshQuerySphere": f"wp.mesh_query_sphere({BALL})",
    "MeshQueryAABBTiled": f"wp.tile_mesh_query_aabb({LINE})",
    "BvhQueryAabb": f"wp.bvh_query_aabb({LINE})",
    "BvhQueryRay": f"wp.bvh_query_ray({LINE})",
    "BvhQueryCapsule": f"wp.bvh_query_capsule({LINE}, 1.0)",
    "BvhQuerySphere": f"wp.bvh_query_sphere({BALL})",
    "BvhQueryTiled": f"wp.tile_bvh_query_aabb({LINE})",
    "HashGridQueryH": "wp.hash_grid_query(wp.uint64(0), wp.vec3h(), wp.float16(1))",
    "HashGridQueryD": "wp.hash_grid_query(wp.uint64(0), wp.vec3d(), wp.float64(1))",
}
GROUPS = [
    "Scalar Math",
    "Vector Math",
    "Quaternion Math",
    "Spatial Math",
    "Transformations",
    "Random",
    "Operators",
    "Geometry",
    "Volumes",
    "Textures",
]


def annotation(pattern, scalar):
    element, dimensions = re.fullmatch(r"(.*?)(?:\[(\d?)\])?", pattern).groups()
    if dimensions is not None:
        return f"wp.array(dtype={annotation(element, scalar)}, ndim={dimensions or 1})"
    sizes = [LENGTHS.get(size, size) for size in re.findall(r"[NMK\d]", element)]
    if element.startswith("vec") and "<" in element:
        return f"wp.types.vector({sizes[0]}, wp.{scalar})"
    if element.startswith("mat") and "<" in element:
        return f"wp.types.matrix(({sizes[0]}, {sizes[1]}), wp.{scalar})"
    if "<" in element and scalar == "bfloat16":
        factory = "quaternion" if element.startswith("quat") else "transformation"
        return f"wp.types.{factory}(wp.bfloat16)"
    if "<" in element:
        suffix = {"float16": "h", "float32": "f", "float64": "d"}[scalar]
        return "wp." + element.replace("<T>", suffix)
    return "wp." + {"T": scalar, "A": scalar, "_": scalar, "I": "int32", "F": "float32"}.get(
        element, element
    )


def kernels_of_row(number, row):
    """A call for each scalar type that the row admits: one in full, one by keyword or default."""
    signature, _, scalars = row.partition("  for ")
    name, parameters, results = re.fullmatch(r"(\w+)\((.*)\)(?: -> (.*))?", signature).groups()
    parameters = re.findall(r"(\w+): ([^,= ]+)( =)?", parameters)
    result_count = len(results.split(", ")) if results else 0
    targets = "".join(f"r{i}, " for i in range(result_count)).removesuffix(", ")
    declared, calls = [], []
    for scalar in scalars.split() or ["float32"]:
        values = {}
        for parameter, pattern, _ in parameters:
            values[parameter] = MADE.get(pattern, f"{parameter}_{scalar}")
            if pattern not in MADE:
                declared.append(f"{values[parameter]}: {annotation(pattern, scalar)}")
        assignment = targets.replace("r", f"{scalar}_") + " = " if targets else ""
        calls.append(f"{assignment}wp.{name}({', '.join(values.values())})")
    if name not in {"vector", "matrix", "matrix_from_cols", "matrix_from_rows"}:
        named = [f"{key}={values[key]}" for key, _, default in reversed(parameters) if not default]
        calls.append(f"wp.{name}({', '.join(named)})")
    body = "".join(f"    {call}\n" for call in calls)
    return f"@wp.kernel\ndef row{number}({', '.join(declared)}):\n{body}"


def rows_of(farm, warp):
    return farm("builtins", "--warp", warp.version).stdout.splitlines()


@pytest.mark.parametrize("share", range(4))
def test_each_row_and_its_adjoint(farm, warp, tmp_path, share):
    rows = [row for row in rows_of(farm, warp) if row.split("(")[0] not in UNTYPED]
    rows = [row for row in rows if not BY_RULE.search(row)]
    assert len(rows) > 300
    kernels = [kernels_of_row(number, row) for number, row in enumerate(rows)][share::4]
    path = tmp_path / "rows.py"
    path.write_text("import warp as wp\n\nwp.init()\n\n" + "\n".join(kernels))
    assert verdict(farm, warp, path) == "identical"


@pytest.mark.release_only
def test_the_table_lacks_none_of_warps_functions(farm, warp):
    script = f"""
import json, warp
from warp._src.context import builtin_functions
print(json.dumps([name for name, function in builtin_functions.items() if any(
    (row.group in {GROUPS} or name.startswith("atomic_")) and not row.hidden
    for row in getattr(function, "overloads", []))]))
"""
    listed = subprocess.run([warp.python, "-c", script], capture_output=True, check=True)
    theirs = set(json.loads(listed.stdout))
    assert len(theirs) > 100
    assert theirs - {row.split("(")[0] for row in rows_of(farm, warp)} == set()
