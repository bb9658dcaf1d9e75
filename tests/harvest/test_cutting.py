"""A record means what its kernel meant in the project, or the kernel is left out."""

import re

import pytest

WARP = "import warp as wp\n"
LOOP = "77\n    for i in range(16):\n        out[i] = 1"  # unrolled, it has a 13


def kernel(value, before="", after="", indent=""):
    lines = f"@wp.kernel\ndef k(out: wp.array(dtype=int)):\n    out[0] = {value}\n"
    body = "".join(indent + line for line in lines.splitlines(keepends=True))
    return f"{WARP}{before}\n{body}{after}\n"


def function(name, value):
    return f"@wp.func\ndef {name}():\n    return {value}\n"


# In each, Python would give the kernel the number 77, and never 13.
KEPT = {
    "by_module": {"k.py": kernel("m.N", "import m"), "m.py": "N = 77"},
    "by_alias": {"k.py": kernel("M", "from m import N as M\nN = 13"), "m.py": "N = 77"},
    "dotted": {"k.py": kernel("p.q.N", "import p.q"), "p/__init__.py": "", "p/q.py": "N = 77"},
    "passed_on": {
        "k.py": kernel("N", "from p import N"),
        "p/__init__.py": "from .q import *",
        "p/q.py": "from . import r\nN = r.N + 1",
        "p/r.py": "N = 76",
    },
    "own_submodule": {
        "k.py": kernel("p.q.N", "import p"),
        "p/__init__.py": "from . import q",
        "p/q.py": "N = 77",
    },
    "namespace_package": {"k.py": kernel("N", "from p.q import N"), "p/q.py": "N = 77"},
    "stars_in_a_circle": {
        "k.py": kernel("int(N)", "from a import *"),
        "a.py": "from b import *",
        "b.py": "from a import *\nN = 77",
    },
    "files_in_a_circle": {
        "k.py": kernel("m.f()", "A = 76\nimport m"),
        "m.py": WARP + "import k\nB = k.A + 1\n" + function("f", "B"),
    },
    "tried_import": {
        "k.py": kernel("N", "try:\n    from m import N\nexcept ImportError:\n    N = 13"),
        "m.py": "N = 77",
    },
    "rebound_in_between": {"k.py": kernel("A", "N = 76\nA = N + 1\nN = 12")},
    "rebound_afterwards": {"k.py": kernel("N", "N = 13", "N = 77")},
    "augmented": {"k.py": kernel("N", "N = 13; OTHER = open('x'); N += 64")},
    "main_is_not_run": {"k.py": kernel("N", "N = 77", "if __name__ == '__main__':\n    N = 13")},
    "defined_further_down": {
        "k.py": kernel("f()", "from m import f"),
        "m.py": WARP + function("f", "N") + "N = 77",
    },
    "clashing_functions": {
        "k.py": kernel("m.f()", "import m\n" + function("f", "13")),
        "m.py": WARP + "import n\n" + function("f", "n.f()"),
        "n.py": WARP + function("f", "77"),
    },
    "clash_with_a_local": {"k.py": kernel("m.out", "import m"), "m.py": "out = 77"},
    "clash_with_a_builtin": {"k.py": kernel("int(m.int)", "import m"), "m.py": "int = 77"},
    "clash_with_warp": {"k.py": kernel("m.wp", "import m"), "m.py": "wp = 77"},
    "clash_with_the_kernel": {"k.py": kernel("m.k", "import m"), "m.py": "k = 77"},
    "warp_by_other_names": {
        "k.py": "from warp import array, kernel as gpu\nimport warp as w\n"
        "@gpu\ndef k(out: array(dtype=int)):\n    out[0] = w.max(77, 1)"
    },
    "warp_through_a_file": {"k.py": kernel("77").replace(WARP, "from m import wp"), "m.py": WARP},
    "out_of_a_host_class": {
        "k.py": kernel("Solver.Kind.B", "from m import Solver"),
        "m.py": """
            import enum, torch
            class Solver(torch.nn.Module):
                FIRST = 76
                class Kind(enum.IntEnum):
                    def __str__(self):
                        return torch.__name__
                    A = 76
                    B = A + 1
                def step(self):
                    pass
        """,
    },
    "in_a_function": {"k.py": kernel("N", "N = 13\ndef main():\n    N = 77", indent="    ")},
    "in_main": {"k.py": kernel("N", "N = 13\nif __name__ == '__main__':\n\tN = 77", indent="\t")},
    "in_a_class": {"k.py": kernel("N", "N = 77\nclass C:\n  N = 13", indent="  ")},
    "with_its_options": {
        "k.py": kernel(
            LOOP,
            after="wp.set_module_options({'max_unroll': 2})",
        )
    },
    "config": {"k.py": kernel(LOOP, "wp.config.max_unroll = 2\nwp.config.cache_kernels = input()")},
    "config_is_forgotten": {"k.py": kernel(LOOP.replace("16", "3"))},
    "unique_module": {
        "k.py": kernel(LOOP, "wp.set_module_options({'max_unroll': 99})\nFEW = 2").replace(
            "kernel",
            "kernel(module='unique', module_options={'max_unroll': FEW},\n enable_backward=False)",
        )
    },
    "named_module": {
        "k.py": kernel(
            LOOP, "M = wp.get_module(input())\nwp.set_module_options({'max_unroll': 2}, module=M)"
        ).replace("kernel", "kernel(module=M)")
    },
}

LEFT_OUT = {
    "argument": ({"k.py": kernel("n", "def make(n):", indent="  ")}, "host_value", "'n'"),
    "loop": ({"k.py": kernel("n", "for n in (1, 2):", indent="  ")}, "host_value", "'n'"),
    "foreign": ({"k.py": kernel("sim.Kind.A", "import sim")}, "undefined", "'sim.Kind.A'"),
    "host_library": ({"k.py": kernel("N", "import os\nN = os.getpid()")}, "undefined", "os.getpid"),
    "missing": ({"k.py": kernel("m.M", "import m"), "m.py": "N = 1"}, "import", "'M'"),
    "broken_import": ({"k.py": kernel("m.N", "import m"), "m.py": "N = ("}, "import", "m.py"),
    "import_in_a_circle": (
        {"k.py": kernel("N", "from m import N"), "m.py": "from k import N"},
        "import",
        "'N'",
    ),
    "imported_and_bound": (
        {"k.py": kernel("M", "N = 1\nM = N\nfrom m import N"), "m.py": "N = 2"},
        "import",
        "'N'",
    ),
    "changed_from_outside": (
        {"k.py": kernel("m.N", "import m\nm.N = 2"), "m.py": "N = 1"},
        "import",
        "'m'",
    ),
    "wrong": (
        {"k.py": kernel("m.f()", "import m"), "m.py": WARP + "\n\n" + function("f", "nothing")},
        "invalid",
        "'nothing'",
    ),
}


@pytest.fixture(scope="module")
def cut(harvest, write_project):
    """Every case is a folder, and has a docstring so that none is a duplicate."""
    cases = KEPT | {name: files for name, (files, _, _) in LEFT_OUT.items()}
    marked = {
        f"{case}/{name}": re.sub(r"(def k\(.*\n)(\s+)", rf"\1\2'{case}'\n\2", text)
        for case, files in cases.items()
        for name, text in files.items()
    }
    return harvest(write_project(marked))


@pytest.mark.parametrize("case", KEPT)
def test_the_record_has_the_value_that_python_gives(cut, case):
    found = [record for record in cut.records if record["metadata"]["description"] == case]
    assert len(found) == 1, [item for item in cut.report["left_out"] if case in item["source"]]
    code = found[0]["cuda_support"] + found[0]["cuda_forward"]
    assert " = 77;" in code
    assert " = 13;" not in code


@pytest.mark.parametrize("case", LEFT_OUT)
def test_what_cannot_be_known_is_left_out_with_its_cause(cut, case):
    _, kind, cause = LEFT_OUT[case]
    (item,) = [i for i in cut.report["left_out"] if i["source"].startswith(f"{case}/k.py:")]
    assert (item["type"], item["kernel_name"]) == (kind, "k")
    assert cause in item["message"]


def test_an_error_is_placed_in_the_file_that_has_it(cut):
    (item,) = [item for item in cut.report["left_out"] if item["type"] == "invalid"]
    assert (item["source"], item["at"]) == ("wrong/k.py:4", "wrong/m.py:6")


@pytest.mark.release_only
def test_real_warp_reproduces_every_record(farm, cut, warps):
    said = farm("verify", cut.path, "--python", warps["1.10.1"].python, "-w", 1).stdout
    assert f"{len(KEPT)} of {len(KEPT)} identical" in said


def test_no_other_installed_package_is_copied(harvest, write_project):
    site = write_project(
        {
            "mine/__init__.py": "",
            "mine/a.py": kernel("N", "from mine.deep.b import N"),
            "mine/deep/__init__.py": "",
            "mine/deep/b.py": kernel("theirs.N", "import theirs\nN = 1"),
            "theirs/__init__.py": "N = 2",
        }
    )
    alone = harvest(site / "mine/a.py", site / "mine/deep")
    assert (alone.places, alone.report["undefined"]) == (["a.py:4"], {"theirs.N": 1})
    assert harvest(site / "mine", site / "theirs").places == ["a.py:4", "deep/b.py:5"]


def test_a_kernel_that_needs_too_much_is_refused(harvest, write_project):
    chain = "N0 = 1\n" + "".join(f"N{i + 1} = N{i}\n" for i in range(6000))
    made = harvest(write_project({"long.py": kernel("N6000", chain), "short.py": kernel("1")}))
    assert made.report["left_out_types"] == {"too_large": 1}
