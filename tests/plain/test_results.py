"""Plain CUDA computes what real Warp computes, where C++ and Python would not."""

import json
from pathlib import Path

import pytest

from support.records import read_records

pytestmark = [pytest.mark.release_only, pytest.mark.slow]

CORNERS = Path(__file__).parent / "kernels/corners.py"
TILES = CORNERS.with_name("tiles.py")
KERNELS = CORNERS.read_text().count("@wp.kernel")


def assert_runs_as_warp(farm, dataset, count):
    assert all(record["plain_code"] for record in read_records(dataset))
    assert_all_run(farm, dataset, count)


def assert_all_run(farm, path, count):
    ran = farm("verify", path, "--run", "--sample", count, "-w", 1).stdout.splitlines()[-1]
    assert ran.startswith(f"{count} of {count} run in bounds")
    assert ran.endswith("their own code gives Warp's arrays")


@pytest.mark.parametrize("count", [2, pytest.param(KERNELS, marks=pytest.mark.thorough)])
def test_the_corners(farm, warp, count, tmp_path):
    farm("harvest", CORNERS, "--plain", "--warp", warp.version, "-o", tmp_path)
    stats = json.loads((tmp_path / "generation_stats.json").read_text())
    assert stats["total_pairs"] == KERNELS
    assert_runs_as_warp(farm, tmp_path, count)


@pytest.mark.thorough
@pytest.mark.parametrize("kind", [("-c", "tile"), ("--kind", "programs")])
def test_tiles_and_programs(farm, kind, tmp_path):
    farm("-n", 3, *kind, "--plain", "--warp", "1.20.1", "-o", tmp_path)
    assert_runs_as_warp(farm, tmp_path, 3)


def harvested(farm, folder, source, *options):
    path = folder / "kernel.py"
    path.write_text(f"from typing import Any\nimport warp as wp\n\n\n@wp.kernel\n{source}")
    farm("harvest", path, "--plain", *options, "-o", folder / "data")
    return folder / "data"


def launched_as(launch, dataset, **metadata):
    """The dataset's records as a file, each with this launch."""
    records = read_records(dataset)
    for record in records:
        assert record["plain_code"]
        stated = json.dumps({"block": 256, "order_matters": False} | launch)
        record["metadata"] |= {"launch": stated} | metadata
    path = dataset.with_suffix(".jsonl")
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_a_first_axis_may_be_longer_than_a_grid_is_deep(farm, tmp_path):
    source = (
        "def deep(out: wp.array3d(dtype=int)):\n"
        "    i, j, k = wp.tid()\n"
        "    out[i, j, k] = 100 * i + 10 * j + k\n"
    )
    size = [70000, 2, 3]
    out = {"name": "out", "type": "int32", "shape": size, "range": [0, 9]}
    launch = {"extents": {}, "size": size, "arguments": [out]}
    assert_all_run(farm, launched_as(launch, harvested(farm, tmp_path, source)), 1)


def test_tiles_of_each_size(farm, tmp_path):
    farm("harvest", TILES, "--plain", "--warp", "1.20.1", "-o", tmp_path / "data")
    array = {"type": "float32", "shape": ["n", 700], "range": [-2, 2]}
    count = {"name": "n", "type": "int32", "range": [0, 99]}
    launch = {
        "extents": {"n": [2, 9]},
        "size": ["n"],
        "tiled": True,
        "arguments": [{"name": "a"} | array, count, {"name": "out"} | array],
    }
    assert_all_run(farm, launched_as(launch, tmp_path / "data", category="tile"), 5)


def test_rounding_errors_are_those_of_warp(farm, tmp_path):
    """Such a kernel has no input whose change would show how much rounding matters."""
    source = (
        "def errors(out: wp.array(dtype=wp.vec3)):\n"
        "    i = wp.tid()\n"
        "    p = wp.quat(0.3, float(i) * 0.1, -0.7, 0.9)\n"
        "    q = wp.normalize(p * wp.quat(0.1, 0.6, 0.2, -0.3))\n"
        "    a = wp.quat_to_matrix(q)\n"
        "    zero = a * wp.inverse(a) - wp.identity(3, float)\n"
        "    out[i] = wp.vec3(wp.length(q) - 1.0, wp.ddot(a, a) - 3.0, wp.ddot(zero, zero))\n"
    )
    assert_runs_as_warp(farm, harvested(farm, tmp_path, source), 1)


def test_a_zero_has_the_sign_that_warp_gives_it(farm, tmp_path):
    source = (
        "def aspect(x: wp.array(dtype=float), out: wp.array(dtype=float)):\n"
        "    i = wp.tid()\n"
        "    down = -wp.max(x[i], 0.0)\n"
        "    out[i] = wp.atan2(down, x[i])\n"
        "    out[i] += wp.atan2(0.0, wp.dot(wp.vec3(down), wp.vec3(-1.0)))\n"
    )
    assert_runs_as_warp(farm, harvested(farm, tmp_path, source), 1)


def test_a_grid_that_particles_are_shared_out_on_has_two_nodes(farm):
    record = json.loads(farm("sample", "--algorithm", "cloud_in_cell", "--json").stdout)
    launch = json.loads(record["metadata"]["launch"])
    sides = [each for each in launch["arguments"] if each["name"] in ("grid_size", "num_cells")]
    assert [side["range"][0] for side in sides] == [2]


def test_a_generic_kernel_runs_as_its_overload(farm, warp, tmp_path):
    source = (
        "def twice(a: wp.array(dtype=Any)):\n"
        "    i = wp.tid()\n"
        "    a[i] = a[i] + a[i]\n\n\n"
        "wp.overload(twice, [wp.array(dtype=wp.vec3)])\n"
    )
    assert_runs_as_warp(farm, harvested(farm, tmp_path, source, "--warp", warp.version), 1)
