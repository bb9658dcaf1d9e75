"""Generics, wp.static, gradients, factories, options and imports, each judged by real Warp."""

import shutil

import pytest

from support.compiling import KERNELS, compile_file, shared_error, verdict

FEATURES = sorted(KERNELS.glob("features/*.py"))
PROJECT = KERNELS / "project"
IMPORT = "import warp as wp\n"
KERNEL = "@wp.kernel\ndef k(a: wp.array(dtype=float)):\n    a[0] = {}\n"
FUNCTION = "@wp.func\ndef f(x: float):\n    return x\n"
FACTORY = (
    "def make(n):\n    @wp.kernel\n    def k(a: wp.array(dtype=int)):\n"
    "        a[0] = n\n    return k\n"
)
GENERIC = "from typing import Any\n@wp.kernel\ndef g(a: wp.array(dtype=Any)):\n    a[0] = a[1]\n"
MAYBE = "import os\nif os.environ.get('X'):\n"


def indented(text):
    return "".join(f"    {line}\n" for line in text.splitlines())


# What only running Python would tell, and some words of the refusal.
IN_DOUBT = {
    "kernel": (MAYBE + indented(KERNEL.format(1.0)), "whether this kernel is defined"),
    "number_of_a_function": (
        MAYBE + indented(FUNCTION) + "del f\n" + FUNCTION + KERNEL.format("f(1.0)"),
        "decides the C++ names",
    ),
    "option": (MAYBE + "    wp.config.max_unroll = 1\n" + KERNEL.format(1.0), "'max_unroll'"),
    "loop": ("import sys\n" + FACTORY + "all = [make(n) for n in sys.argv]\n", "whether this"),
    "callback": (FACTORY + "all = list(map(make, [1, 2]))\n", "whether this kernel"),
    "wrapped": ("import x\n@x.cached\n" + FACTORY + "one = make(1)\n", "whether this kernel"),
    "dropped_kernel": (FACTORY + "make(1)\nmake(2)\n", "nothing holds the first"),
    "launch": (GENERIC + "wp.launch(g, 1, [wp.zeros(2)])\n", "may launch a generic kernel"),
    "shuffled": (
        "import random\nW = [1.0, 2.0]\nrandom.shuffle(W)\n" + KERNEL.format("wp.static(W[0])"),
        "host code",
    ),
    "changed_through_another_name": (
        "V = wp.vec2(1.0)\nW = V\nW[0] = 2.0\n" + KERNEL.format("V[0]"),
        "host code",
    ),
    "global_of_a_callback": (
        "import x\nC = 1.0\ndef change():\n    global C\n    C = 2.0\nx.run(change)\n"
        + KERNEL.format("C"),
        "host code",
    ),
    "after_an_exception": (
        "import x\nC = 1.0\ntry:\n    x.run()\n    C = 2.0\nexcept x.Error:\n    pass\n"
        + KERNEL.format("C"),
        "--define C=VALUE",
    ),
    "f_string_in_static": (KERNEL.format('wp.static(len(f"{a}"))'), "an f-string in wp.static"),
    "made_with_an_unknown_name": (
        "Space = wp.Novelty(2)\n" + KERNEL.format("Space.seed(1.0)"),
        "knows no name 'Novelty'",
    ),
    "replaced_constant": ("wp.pi = 3.0\n" + KERNEL.format("wp.pi"), "replaces a library's 'pi'"),
    "changed_annotations": (
        "def g(x):\n    return x\ng.__annotations__['x'] = float\nf = wp.func(g)\n"
        + KERNEL.format("f(1.0)"),
        "host code has altered",
    ),
    "one_line_built_twice": (
        "@wp.kernel\ndef k(a: wp.array(dtype=int)): i = 1; a[0] = wp.static(i + 1)\n",
        "on the line of its def",
    ),
    "endless": ("C = 1.0\nwhile True:\n    C += 1.0\n" + KERNEL.format("C"), "--define C=VALUE"),
    "defined_below_its_own_module": (
        KERNEL.format("f(1.0)").replace("kernel", "kernel(module='unique')") + FUNCTION,
        "above something that it uses",
    ),
}

WRONG = {
    "overload": (GENERIC + "wp.overload(g, [float])\n", 6),
    "static_of_a_variable": (KERNEL.format("wp.static(a[1])"), 4),
    "gradient": (
        FUNCTION + "@wp.func_grad(f)\ndef df(x: float):\n    pass\n" + KERNEL.format("f(1.0)"),
        6,
    ),
    "in_a_generic_function": (
        "from typing import Any\n@wp.func\ndef f(x: Any):\n    return x + 1\n"
        + KERNEL.format("f(1.0)"),
        5,
    ),
}


def written(folder, text):
    path = folder / "module.py"
    path.write_text(IMPORT + text)
    return path


@pytest.mark.parametrize("path", FEATURES, ids=lambda path: path.stem)
def test_feature(farm, warp, path):
    if path.read_text().startswith("# Only for") and warp.version not in path.read_text():
        assert compile_file(farm, path, warp.version).kind == "error"
        return
    assert verdict(farm, warp, path, "cuda", backward=True) == "identical"
    assert verdict(farm, warp, path, "cpu", backward=path.stem == "gradients") == "identical"


@pytest.mark.parametrize("name", IN_DOUBT)
def test_what_is_in_doubt_is_refused(farm, tmp_path, name):
    text, cause = IN_DOUBT[name]
    refusal = compile_file(farm, written(tmp_path, text), "1.20.1")
    assert refusal.kind == "not supported"
    assert cause in refusal.message


@pytest.mark.parametrize("name", WRONG)
def test_wrong(farm, warp, tmp_path, name):
    text, line = WRONG[name]
    assert shared_error(farm, warp, written(tmp_path, text)).line == line


def test_only_the_older_warp_lets_a_kernel_name_a_result(farm, warps, tmp_path):
    path = written(tmp_path, KERNEL.format(1.0).replace("):\n", ") -> float:\n"))
    assert verdict(farm, warps["1.10.1"], path) == "identical"
    assert verdict(farm, warps["1.20.1"], path) == "error"


def test_a_file_in_a_package_is_imported_after_its_packages(farm, warp):
    ours = compile_file(farm, PROJECT / "sim/step.py", warp.version)
    assert ours == warp.imported_text(PROJECT, "sim.step")
    assert "// bodies.py:" in ours


def test_a_script_imports_from_its_folder_and_from_pythonpath(farm, tmp_path, monkeypatch):
    path = written(tmp_path, "from sim import GRAVITY\nfrom near import C\n" + KERNEL.format("C"))
    (tmp_path / "near.py").write_text("from sim import GRAVITY\nC = GRAVITY[1] * 2\n")
    assert "--define sim.GRAVITY=VALUE" in compile_file(farm, path, "1.20.1").message
    monkeypatch.setenv("PYTHONPATH", f"/nowhere:{PROJECT}")
    assert "= -19.600000381469727;" in compile_file(farm, path, "1.20.1")


def test_an_error_in_an_imported_function_points_at_its_line(farm, tmp_path):
    project = shutil.copytree(PROJECT, tmp_path / "project")
    bodies = project / "sim/core/bodies.py"
    bodies.write_text(bodies.read_text().replace("velocity * dt", "velocity * 2"))
    result = farm("compile", project / "sim/step.py", status=1)
    assert result.stderr.startswith(f"{bodies}:20:19: error: there is no operator '*'")


def test_a_file_that_cannot_be_read_costs_only_the_functions_after_it(farm, tmp_path):
    (tmp_path / "broken.py").write_text("def (")
    plain = written(tmp_path, "import broken\n" + KERNEL.format(1.0))
    assert "k_" in compile_file(farm, plain, "1.20.1")
    calling = written(tmp_path, "import broken\n" + FUNCTION + KERNEL.format("f(1.0)"))
    assert "broken cannot be read" in compile_file(farm, calling, "1.20.1").message


def test_warps_functions_are_refused_without_an_installed_warp(farm, tmp_path, monkeypatch):
    monkeypatch.setenv("FARM_PYTHON", str(tmp_path))
    path = written(tmp_path, KERNEL.format("wp.norm_l2(wp.vec2(1.0))"))
    assert "no installed Warp" in compile_file(farm, path, "1.20.1").message


DEFINED = """\
import enum, os, {engine}
class Joint(enum.IntEnum):
    FREE = {free}
TINY = {tiny} * 2
SIZE = {size}
""" + KERNEL.format("TINY + float(Joint.FREE + SIZE)")


def test_define_supplies_what_only_running_would_give(farm, warp, tmp_path):
    def text(**parts):
        return written(tmp_path, DEFINED.format(**parts))

    plain = warp.module_text(text(engine="sys", free=3, tiny=1e-15, size=8))
    path = text(engine="mj", free="mj.Joints.FREE", tiny="mj.MINVAL", size="os.cpu_count()")
    flags = ["compile", path, "--warp", warp.version]
    assert "--define mj.MINVAL=VALUE" in farm(*flags, status=1).stderr
    saved = tmp_path / "constants.txt"
    saved.write_bytes(b"\xef\xbb\xbf# mj\r\n  mj.MINVAL = 1e-15\r\n\r\nmj.Joints.FREE=3")
    assert farm(*flags, "--define", saved, "-D", "SIZE=8").stdout == plain


def test_define_reaches_into_a_package_that_wraps_compiled_parts(farm, tmp_path):
    plain = farm(
        "compile", written(tmp_path, DEFINED.format(engine="sys", free=3, tiny=0.5, size=8))
    )
    (tmp_path / "mj").mkdir()
    (tmp_path / "mj/__init__.py").write_text("from mj._compiled import *\n")
    parts = {"engine": "mj", "free": "mj.Joints.FREE", "tiny": "mj.MINVAL", "size": 8}
    path = written(tmp_path, DEFINED.format(**parts))
    assert "--define mj.MINVAL=VALUE" in farm("compile", path, status=1).stderr
    defines = ["-D", "mj.MINVAL=0.5", "-D", "mj.Joints.FREE=3"]
    assert farm("compile", path, *defines).stdout == plain.stdout


@pytest.mark.parametrize(
    ("definition", "cause"),
    [("N=three", "expected a number"), ("N[0]=1", "NAME=VALUE"), ("missing.txt", "missing.txt")],
)
def test_a_wrong_definition_is_named(farm, tmp_path, definition, cause):
    result = farm("compile", written(tmp_path, KERNEL.format(1.0)), "-D", definition, status=None)
    assert result.returncode in (1, 2)
    assert cause in result.stderr


def test_kernels_of_other_modules_are_counted(farm, tmp_path):
    kernel = KERNEL.format("1.0")
    unique = kernel.replace("@wp.kernel", '@wp.kernel(module="unique")')
    assert farm("compile", written(tmp_path, kernel)).stderr == ""
    assert "others hold 1 of" in farm("compile", written(tmp_path, kernel + unique)).stderr


def test_a_kernel_with_a_name_chooses_the_module_before_those_in_a_table(farm, warp, tmp_path):
    factory = FACTORY.replace("@wp.kernel", '@wp.kernel(module=f"part{n}")')
    uses = "first = make(1)\nsecond = make(2)\ntable = [make(3), make(4)]\n"
    assert verdict(farm, warp, written(tmp_path, factory + uses)) == "identical"


def test_a_plain_folder_between_packages_is_part_of_the_name(farm, warp, tmp_path):
    inner = tmp_path / "outer/plain/inner"
    inner.mkdir(parents=True)
    (inner / "__init__.py").touch()
    (tmp_path / "outer/__init__.py").write_text("C = 2.0\nfrom .plain.inner import module\n")
    path = written(inner, "from outer import C\n" + FUNCTION + KERNEL.format("f(C)"))
    expected = warp.imported_text(tmp_path, "outer.plain.inner.module")
    assert compile_file(farm, path, warp.version) == expected
