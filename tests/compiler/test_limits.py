"""Input beyond the stated limits is refused, and does not exhaust the stack or the memory."""

import textwrap

import pytest

from support.compiling import compile_file


def kernel(body, before=""):
    head = "@wp.kernel\ndef k(a: wp.array(dtype=float), x: float, ok: bool):\n"
    return f"import warp as wp\n{before}\n{head}{textwrap.indent(body, '    ')}\n"


def nested(head, depth, innermost):
    return "".join(f"{' ' * level}{head}\n" for level in range(depth)) + " " * depth + innermost


def chain(first, link, count):
    return first + "".join(link.format(n=n, previous=n - 1) for n in range(1, count))


FUNCTION = "@wp.func\ndef f{n}(x: float):\n    return f{previous}(x)\n"
LEAF = "@wp.func\ndef f0(x: float):\n    return x\n"
STRUCT = "@wp.struct\nclass S{n}:\n    a: S{previous}\n    b: S{previous}\n"
OVERLOAD = "@wp.func\ndef f(v: wp.types.matrix(({n} // 99 + 1, {n} % 99 + 1), float)):\n    pass\n"
GENERIC = "from typing import Any\n@wp.func\ndef f(v: Any):\n    pass\n"
INSTANCE = "f(S{n}())\n"
FLAT_STRUCT = "@wp.struct\nclass S{n}:\n    a: int\n"
FACTORY = "def make():\n    @wp.func\n    def f(x: float):\n" + "        x += 1.0\n" * 5000
LOCALS = chain("", "v{n} = x\n", 20000)

BEYOND = {
    "brackets": (lambda: kernel("y = " + "(" * 5000 + "x" + ")" * 5000), "nested"),
    "signs": (lambda: kernel("y = " + "-" * 100000 + "x"), "nested"),
    "sum": (lambda: kernel("y = x" + " + x" * 100000), "nested"),
    "shorter_sum": (lambda: kernel("y = x" + " + x" * 500), "nested more than 400"),
    "elif": (lambda: kernel("if ok: pass\n" + "elif ok: pass\n" * 50000), "nested"),
    "indentation": (lambda: kernel(nested("if ok:", 150, "pass")), "nested 100 deep"),
    "loops": (lambda: kernel(nested("while ok:", 21, "pass")), "20 nested loops"),
    "unrolled": (lambda: kernel(nested("for i in range(16):", 12, "x += 1.0")), "32 MiB"),
    "unrolled_idle": (lambda: kernel(nested("for i in range(16):", 12, "pass")), "32 MiB"),
    "long_line": (lambda: kernel(nested("for i in range(16):", 3, "pass #" + "x" * 10**6)), "MiB"),
    "name": (lambda: kernel("y" * 5000 + " = x"), "name"),
    "calls": (lambda: kernel("f199(x)", chain("f0 = wp.sin\n", FUNCTION, 200)), "more than 100"),
    "structs": (lambda: kernel("S199()", chain("S0 = int\n", STRUCT, 200)), "more than 100"),
    "integer": (lambda: kernel("y = " + "9" * 30), "64 bits"),
    "overloads": (lambda: kernel("f(x)", chain("", OVERLOAD, 1100)), "more than 1024 overloads"),
    "instances": (
        lambda: kernel(chain("", INSTANCE, 1100), chain(GENERIC, FLAT_STRUCT, 1100)),
        "more than 1024 lists",
    ),
    "factory": (lambda: kernel("pass", FACTORY + "make()\n" * 5000), "steps to follow"),
}

WITHIN = {
    "sum": lambda: kernel("y = x" + " + x" * 300),
    "unrolled": lambda: kernel(nested("for i in range(16):", 3, "x += a[i] * 2.0")),
    "statements": lambda: kernel(LOCALS),
    "branches": lambda: kernel(LOCALS + "if ok: x = 1.0\n" * 20000),
    "calls": lambda: kernel("f99(x)", chain(LEAF, FUNCTION, 100)),
    "definitions": lambda: kernel("pass", chain("", FUNCTION, 5000)),
    "constants": lambda: kernel(chain("", "x += C{n}\n", 5000), chain("", "C{n} = {n}.0\n", 5000)),
    "matrix": lambda: kernel("y = M[1, 2]", "M = wp.types.matrix((240, 240), float)(1.0)"),
    "instances": lambda: kernel(chain("", INSTANCE, 1025), chain(GENERIC, FLAT_STRUCT, 1025)),
    "structs": lambda: kernel("s = S89()", chain("S0 = int\n", STRUCT, 90)),
}


@pytest.mark.parametrize("name", BEYOND)
def test_beyond(farm, tmp_path, name):
    text, cause = BEYOND[name]
    path = tmp_path / "large.py"
    path.write_text(text())
    assert cause in compile_file(farm, path, "1.20.1").message


def test_a_file_beyond_the_size_limit(farm, tmp_path):
    path = tmp_path / "large.py"
    path.write_text(kernel("pass", "#" * (4 << 20)))
    assert "larger than" in farm("compile", path, status=1).stderr


@pytest.mark.parametrize("name", WITHIN)
def test_within(farm, tmp_path, name):
    path = tmp_path / "large.py"
    path.write_text(WITHIN[name]())
    assert "_cuda_kernel_backward(" in compile_file(farm, path, "1.10.1")
