"""What stands around the kernels: layout, imports, constants, options and host code."""

import pytest

from support.compiling import compile_file, shared_error, verdict

IMPORT = "import warp as wp\n"
KERNEL = """
@wp.kernel
def scale(a: wp.array(dtype=float), k: float):
    # Scales in place — größer
    i = wp.tid()
    a[i] = a[i] * k
"""
PLAIN = IMPORT + KERNEL
HELPER = """
@wp.func
def inner(x: float):
    return x * x

@wp.func
def outer(x: float):
    return inner(x) + 1.0
"""
MAIN = """
def main(*args, size=3, **options) -> None:
    import argparse
    data = wp.zeros(size, dtype=float)
    with wp.ScopedTimer(f"scale {size!r:>{size}}") as timer, open("x") as (f):
        try:
            wp.launch(scale, dim=size, inputs=[data, 2.0])
        except (ValueError, KeyError) as error:
            raise SystemExit(1) from error
        finally:
            print([x**2 for x in range(3) if x], {k: v for k, v in options.items()}, *args)
    match size:
        case 1 | 2 if data: pass
        case [first, *rest]: pass
        case {"k": v, **others}: pass
        case _: return lambda y=1, *z: (yield)

class Example(object):
    rate: float = 0.5
    @property
    async def step(self):
        async with self as s: await s

if __name__ == "__main__":
    a = k = i = 3
    main()
"""


def using(expression, before="", decorator="@wp.kernel", name="use"):
    signature = f"def {name}(a: wp.array(dtype=float))"
    return f"{before}\n{decorator}\n{signature}:\n    y = {expression}\n"


def constant(definition):
    return IMPORT + "import math\nimport numpy as np\n" + using("C", definition)


OFF, ON = "@wp.kernel(enable_backward=False)", "@wp.kernel(enable_backward=True)"
ADD = "@wp.struct\nclass P:\n    x: float\n@wp.func\ndef add(p: P, q: P):\n    return P(p.x + q.x)"

CLASSES = """
import enum
from enum import IntFlag, auto
BALL = 7

class Shape(enum.IntEnum):
    "Kinds of shape."
    BALL = 0
    BOX = auto()
    MESH = BALL + 5
    HULL = enum.auto()
    def is_round(self):
        return self == Shape.BALL

class Flags(IntFlag):
    ON = auto()
    HOT = auto()
    BOTH = ON | HOT
    FAR = auto()

class Settings:
    STEPS: int = 3
    DT = 1.0 / STEPS
    UP = wp.constant(wp.vec3(0.0, 1.0, 0.0))
    real = wp.float64

HALF_STEP = Settings.DT / 2
"""

ACCEPTED = {
    "enumerations": IMPORT + using("Shape.BOX + wp.max(Shape.HULL, Shape.MESH) + BALL", CLASSES),
    "flags": IMPORT + using("Flags.BOTH & int(Flags.FAR.value) | Flags.HOT.value", CLASSES),
    "class_constants": IMPORT + using("twice(Settings.DT) + HALF_STEP + Settings.UP[1]", CLASSES)
    .replace("twice", "wp.sin") + "    for j in range(Settings.STEPS): z = Settings.real(j)\n",
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "bom": "\ufeff" + PLAIN,
    "tabs": PLAIN.replace("    ", "\t"),
    "two_spaces": PLAIN.replace("    ", "  "),
    "no_last_newline": PLAIN.rstrip(),
    "trailing_spaces": PLAIN.replace("\n", "  \n") + "   \n\t\n",
    "blank_line_of_spaces": PLAIN.replace("    i =", "      \n    i ="),
    "comments_after": PLAIN + "    # inside\n\n  # half\n# margin\n    # again\nx = 1\n",
    "comment_at_margin": PLAIN.replace("    i =", "# margin\n    i ="),
    "form_feed_between": IMPORT + "\f\n" + KERNEL,
    "backslash": PLAIN.replace("* k", "\\\n        * k"),
    "one_line": IMPORT + "@wp.kernel\ndef k(a: wp.array(dtype=int)): a[0] = 1; a[1] = 2\n",
    "latin_1": ("# coding: latin-1\n" + PLAIN.replace("—", "-")).encode("latin-1"),
    "cp1252": ("# -*- coding: windows-1252 -*-\n" + PLAIN).encode("cp1252"),
    "koi8": ("\n# vim: fileencoding=koi8_r:\n" + PLAIN.replace("— größer", "ядро"))
    .encode("koi8-r"),
    "gbk_with_crlf": ("#coding=gbk\n" + PLAIN.replace("größer", "核"))
    .replace("\n", "\r\n").encode("gbk"),
    "declared_too_late": "x = 1\n# coding: latin-1\n" + PLAIN,
    "emacs_utf_8": "# -*- coding: utf-8-unix; -*-\n" + PLAIN,
    "hindi_names": PLAIN.replace("k:", "गति:").replace("* k", "* गति"),
    "greek_names": PLAIN.replace("k:", "λ:").replace("* k", "* λ"),
    "shebang_and_docstring": '#!/usr/bin/env python3\n"""Doc."""\n' + PLAIN,
    "future_annotations": "from __future__ import annotations\n" + PLAIN,
    "other_name": PLAIN.replace("as wp", "as w").replace("wp.", "w."),
    "no_alias": PLAIN.replace(" as wp", "").replace("wp.", "warp."),
    "from_import": IMPORT + using("sin(pi) + vec3().x", "from warp import sin, pi, vec3"),
    "host_code": "import os, sys\nimport numpy as np\n" + IMPORT + "wp.init()\n" + KERNEL + MAIN,
    "no_kernel": IMPORT + HELPER,
    "no_parameters": IMPORT + "@wp.kernel\ndef k() -> None:\n    pass\n",
    "called_decorator": IMPORT + using("1", decorator="@wp.kernel()"),
    "defined_later": IMPORT + using("outer(C)") + HELPER + "C = 2.0\n",
    "bfloat_in_a_comment": PLAIN.replace("* k", "* k  # not bfloat16"),
    "rebound": constant("C = 1\nC = 2.5\nC *= 2"),
    "computed": constant("A, B = 3, 0.1\nC = wp.constant(-A * B / 7 + A // 2 % 5 + 2**-A)"),
    "bits": constant("C = (1 << 20 | 0xF) & ~2 ^ -7 >> 1"),
    "math": constant("C = math.sqrt(2) * np.pi + math.radians(30) + float(int(2.7))"),
    "conditional": constant("DEBUG = False\nC: int = 1 if DEBUG else 2"),
    "typed": constant("C = wp.float32(0.1)"),
    "vector_from_list": constant("C = wp.vec3d([1, 2, 0.1])"),
    "filled_matrix": constant("C = wp.mat22(0.3)"),
    "max_unroll": IMPORT + 'wp.set_module_options({"max_unroll": 2})\n'
    + using("1\n    for j in range(3):\n        a[j] = 1.0"),
    "module_backward_off": PLAIN + 'wp.set_module_options({"enable_backward": False})\n',
    "config_backward_off": IMPORT + "wp.config.enable_backward = False\n" + KERNEL,
    "kernel_off": IMPORT + HELPER + using("outer(1.0)", decorator=OFF),
    "kernel_on": IMPORT + HELPER + using("outer(1.0)", decorator=ON),
    "off_then_on": IMPORT + HELPER + using("outer(1.0)", decorator=OFF, name="first")
    + using("outer(2.0)", name="second"),
    "redefined_operator": IMPORT + using("P() + P()\n    y += y\n    z = 1.0 + 2.0", ADD),
    "named_like_a_builtin": IMPORT + HELPER.replace("outer", "min") + using("min(1.0)"),
    "class_changed": IMPORT + using("Settings.DT", CLASSES + "Settings.DT = 2.0"),
    "changed_by_host": constant("C = 1\nif math.e:\n    C = 2"),
    "unique_module": IMPORT + using("1", decorator='@wp.kernel(module="unique")'),
    "named_like_warps_own": IMPORT + HELPER.replace("outer", "norm_l2") + using("norm_l2(1.0)"),
}  # fmt: skip

UNSUPPORTED = {
    "computed_by_host": (constant("C = len(open(__file__).read())"), "--define C=VALUE"),
    "imported": (constant("from sys import maxsize as C"), "--define sys.maxsize=VALUE"),
    "changed_by_host": (constant("C = 1\nif open(__file__).read():\n    C = 2"), "depends on C"),
    "other_encoding": (("# coding: big5\n# 核\n" + IMPORT).encode("big5"), "encoding"),
    "respelt_name": (PLAIN + "\N{MICRO SIGN} = 1\n", "NFKC"),
    "star_import": ("from math import *\n" + PLAIN, "import *"),
    "line_directives": (IMPORT + "wp.config.lineinfo = True\n" + KERNEL, "'lineinfo'"),
}

BROKEN = {
    "unclosed": (PLAIN + "x = (1,\n", 8),
    "unterminated": (PLAIN + "x = 'abc\n", 8),
    "bad_indent": (PLAIN + "  x = 1\n", 8),
    "mixed_tabs": (PLAIN + "\tx = 1\n", 8),
    "no_colon": (PLAIN.replace("float):", "float)"), 4),
    "no_break_space": (PLAIN.replace("* k", "*\N{NO-BREAK SPACE}k"), 7),
    "mismatched": (PLAIN + "x = (1]\n", 8),
    "closes_nothing": (PLAIN + "x = 1)\n", 8),
    "nul": (PLAIN + "\0", 8),
    "utf_16": (PLAIN.encode("utf-16"), 1),
    "not_utf_8": (PLAIN.encode() + b"x = '\xe9'\n", 8),
    "not_as_declared": (b"# coding: cp1252\n\n# \x81\n", 3),
    "mark_and_declaration": (b"\xef\xbb\xbf# coding: latin-1\n# \xe9\n", 1),
    "name_begins_with_a_mark": (PLAIN + "\N{COMBINING ACUTE ACCENT}x = 1\n", 8),
    "no_import": (KERNEL, 2),
    "unknown_type": (PLAIN.replace("k: float", "k: vec7"), 4),
    "recursion": (IMPORT + HELPER.replace("x * x", "outer(x)") + using("outer(1.0)"), 5),
    "wrong_annotation": (IMPORT + HELPER.replace("):", ") -> int:") + using("inner(1.0)"), 4),
}


def written(folder, text):
    path = folder / "module.py"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepted(farm, warp, tmp_path, name):
    path = written(tmp_path, ACCEPTED[name])
    assert verdict(farm, warp, path, "cuda", backward=True) == "identical"
    assert verdict(farm, warp, path, "cpu", backward=False) == "identical"


@pytest.mark.parametrize("name", UNSUPPORTED)
def test_unsupported(farm, warp, tmp_path, name):
    text, cause = UNSUPPORTED[name]
    path = written(tmp_path, text)
    assert verdict(farm, warp, path) == "not supported"
    assert cause in compile_file(farm, path, warp.version).message


@pytest.mark.parametrize("name", BROKEN)
def test_broken(farm, warp, tmp_path, name):
    text, line = BROKEN[name]
    assert shared_error(farm, warp, written(tmp_path, text)).line == line


@pytest.mark.parametrize(
    "text", [PLAIN.replace("(dtype=float)", "[float]"), IMPORT + using("wp.vec3(0, 1, 0)")]
)
def test_a_file_for_the_newer_warp_is_told_the_flag(farm, warps, tmp_path, text):
    path = written(tmp_path, text)
    assert "add --warp 1.20.1" in shared_error(farm, warps["1.10.1"], path).message
    assert verdict(farm, warps["1.20.1"], path) == "identical"
