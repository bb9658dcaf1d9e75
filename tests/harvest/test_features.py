"""What real kernels use and generated ones do not."""

import json

import pytest

from support.real_warp import VENVS

SOURCES = {
    "generic.py": """
        from typing import Any
        import warp as wp

        @wp.kernel
        def twice(a: wp.array(dtype=Any)):
            a[0] = a[0] + a[0]

        wp.overload(twice, [wp.array(dtype=float)])

        @wp.overload
        def twice(a: wp.array(dtype=wp.vec3)): ...
    """,
    "tiles.py": """
        import warp as wp

        @wp.func
        def summed(t: wp.tile(dtype=float, shape=(4,))):
            return wp.tile_sum(t)

        @wp.kernel
        def total(a: wp.array(dtype=float), out: wp.array(dtype=float)):
            wp.tile_store(out, summed(wp.tile_load(a, 4)))
            x = a[wp.tid()]
            wp.tile_atomic_add(out, wp.tile_sum(wp.tile(x)))
    """,
    "library.py": """
        import warp as wp

        @wp.kernel
        def norms(v: wp.array(dtype=wp.vec3), out: wp.array(dtype=float)):
            out[0] = wp.norm_l1(v[0])
    """,
    "extended.py": """
        import warp as wp

        @wp.struct
        class Pair:
            x: float

        @wp.func
        def add(a: Pair, b: Pair):
            return a.x + b.x

        @wp.func
        def root(x: float):
            return wp.sqrt(x)

        @wp.func_grad(root)
        def root_gradient(x: float, adj_ret: float):
            wp.adjoint[x] += 77.0 * adj_ret

        @wp.kernel
        def apply(p: Pair, out: wp.array(dtype=float)):
            out[0] = root(p + p)
    """,
}
FOREIGN = """
    import enum, os
    import sim, warp as wp

    class Kind(enum.IntEnum):
        BOX = sim.Geom.BOX.value

    WIDTH = os.cpu_count()
    DEPTH = 3

    @wp.kernel
    def classify(out: wp.array(dtype=int)):
        out[0] = Kind.BOX - sim.OFFSET

    @wp.kernel
    def widen(out: wp.array(dtype=int)):
        out[0] = WIDTH

    @wp.kernel
    def deepen(out: wp.array(dtype=int)):
        out[0] = DEPTH

    def make(DEPTH):
        @wp.kernel(module="unique")
        def made(out: wp.array(dtype=int)):
            out[1] = DEPTH
"""


@pytest.fixture(scope="module")
def project(write_project):
    return write_project(SOURCES)


def test_each_is_a_record_that_validates_and_exports(farm, harvest, project, warp, tmp_path):
    env = {"FARM_VENVS": VENVS}
    made = harvest(project, "--warp", warp.version, "-d", "both", "--backward", env=env)
    assert made.report["left_out"] == []
    extended, floats, vectors, _, tiles = made.records
    assert "77.0" in extended["cuda_support"]
    assert ("vec_t" in floats["cuda_forward"], "vec_t" in vectors["cuda_forward"]) == (False, True)
    assert ("<256>" in tiles["cuda_forward"], "<256>" in tiles["cpp_forward"]) == (True, False)
    farm("validate", made.path, env=env)
    task = ("--task", "cpu-to-cuda", "-o", tmp_path / "tasks.jsonl")
    farm("export", made.path, "-f", "jsonl", *task, env=env)
    last = json.loads((tmp_path / "tasks.jsonl").read_text().splitlines()[-1])
    assert tiles["cpp_forward"] in last["prompt"]


@pytest.mark.release_only
def test_real_warp_reproduces_them(farm, harvest, project, warp):
    python = ("--python", warp.python)
    made = harvest(project, "--warp", warp.version, "-d", "both", "--backward", *python)
    assert "5 of 5 identical" in farm("verify", made.path, *python, "-w", 1).stdout


@pytest.mark.release_only
def test_kernels_with_options_that_change_their_head(farm, harvest, write_project, warps):
    limited = "@wp.kernel({})\ndef k(a: wp.array[int]):\n    a[0] = 1\n"
    limits = ["launch_bounds=(256, 1)", "cuda_max_registers=96", "name='other'"]
    files = {f"k{i}.py": "import warp as wp\n" + limited.format(x) for i, x in enumerate(limits)}
    made = harvest(write_project(files), "--warp", "1.20.1")
    farm("validate", made.path)
    said = farm("verify", made.path, "--python", warps["1.20.1"].python, "-w", 1).stdout
    assert "3 of 3 identical" in said


def test_without_warp_its_functions_are_neither_harvested_nor_passed(farm, harvest, project, warps):
    nowhere = {"FARM_PYTHON": project / "bin/python"}
    (item,) = harvest(project, env=nowhere).report["left_out"]
    assert (item["kernel_name"], "installed Warp" in item["message"]) == ("norms", True)
    made = harvest(project, "--python", warps["1.10.1"].python, env=nowhere)
    report = json.loads(farm("validate", made.path, "--json", env=nowhere, status=1).stdout)
    assert report["error_types"] == {"unchecked": 1}


def test_defined_constants_are_written_into_the_records(farm, harvest, write_project):
    lines = "\ufeff# Of sim 2.0\r\nsim.Geom.BOX = 6  # a box\r\n\r\nsim.OFFSET=-1\r\n"
    project = write_project({"sims.py": FOREIGN, "sim.txt": lines.encode()})
    undefined = harvest(project).report["undefined"]
    assert set(undefined) == {"sim.Geom.BOX", "sim.OFFSET", "os.cpu_count"}
    defines = ["--define", project / "sim.txt", "--define", "sims.WIDTH=8", "--define", "DEPTH=9"]
    classify, widen, deepen, made = (r["python_source"] for r in harvest(project, *defines).records)
    assert "    BOX = 6\n" in classify
    assert classify.endswith("Kind.BOX - (-1)\n")
    firsts = [source.splitlines()[0] for source in (widen, deepen, made)]
    assert firsts == ["WIDTH = 8", "DEPTH = 3", "DEPTH = 9"]
    wrong = farm("harvest", project, "-o", project / "out", "--define", "N=open('x')", status=2)
    assert "--define N=open('x'): expected" in wrong.stderr


def test_a_kernel_that_a_loop_overloads_is_left_out_with_the_cause(harvest, write_project):
    loop = (
        "\n        for T in (int, wp.vec2):\n            wp.overload(twice, [wp.array(dtype=T)])\n"
    )
    made = harvest(write_project({"generic.py": SOURCES["generic.py"] + loop}))
    (item,) = made.report["left_out"]
    assert (len(made.records), item["type"]) == (2, "unsupported")
    assert "a loop overloads it" in item["message"]
