"""Host code that computes a constant C: farm finds the value that Python does, or refuses."""

import re

import pytest

from support.compiling import KERNELS, compile_file

HEAD = """\
import enum, functools, itertools, math
from dataclasses import dataclass, field
from typing import NamedTuple
"""
KERNEL = "\nimport warp as wp\n@wp.kernel\ndef use():\n    y = C\n"


def cases(name):
    return (KERNELS / f"cases/{name}.txt").read_text().removesuffix("\n").split("\n\n")


def compiled(farm, folder, code):
    path = folder / "case.py"
    path.write_text(HEAD + code + KERNEL)
    return compile_file(farm, path, "1.20.1", backward=False)


def in_python(code):
    names = {"__name__": "case"}
    exec(HEAD + code, names)
    return names["C"]


def test_followed(farm, tmp_path):
    for code in cases("host_followed"):
        found = re.search(r"var_0 = (.*);", str(compiled(farm, tmp_path, code)))
        assert found, code
        assert found[1] == repr(in_python(code)).lower(), code


@pytest.mark.filterwarnings("ignore")
def test_what_is_not_followed_is_refused(farm, tmp_path):
    for code in cases("host_refused"):
        assert isinstance(in_python(code), int | float), code
        assert getattr(compiled(farm, tmp_path, code), "kind", None) == "not supported", code
