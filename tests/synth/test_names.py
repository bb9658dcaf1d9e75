"""Warp puts the names of arguments and fields into its C++ as they are, so each must compile."""

import re
import subprocess

import pytest

from support.program import ROOT

PER_KERNEL = 100


def words_of(pattern, text):
    return {word for found in re.findall(pattern, text) for word in re.findall(r"\w+", found)}


def module_with(names):
    """Each name as a field, as a kernel's argument and as a helper's."""
    text = "import warp as wp\n"
    for start in range(0, len(names), PER_KERNEL):
        some = names[start : start + PER_KERNEL]
        typed = [f"{name}: float" for name in some]
        text += f"@wp.struct\nclass Fields{start}:\n    " + "\n    ".join(typed) + "\n"
        text += f"@wp.func\ndef helper{start}({', '.join(typed)}):\n    return {some[0]}\n"
        text += f"@wp.kernel\ndef kernel{start}(fields_: Fields{start}, {', '.join(typed)}):\n"
        text += f"    result_ = helper{start}({', '.join(some)})\n"
    return text


def errors_of(farm, warp, names):
    options = ("--warp", warp.version, "-d", "cpu", "--backward")
    text = farm("compile", "-", *options, input=module_with(names)).stdout
    [headers] = warp.python.parents[1].glob("lib/*/site-packages/warp/native")
    command = ["g++", "-std=gnu++17", "-fsyntax-only", "-w", "-I", headers, "-x", "c++", "-"]
    text = text.replace("#define WP_NO_CRT", "")
    result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    return result.stderr[:2000] if result.returncode else ""


@pytest.mark.slow
def test_no_name_of_the_grammar_clashes_with_warps_text(farm, warp):
    library = "".join(path.read_text() for path in ROOT.glob("generator/library/*/*.grammar"))
    names = words_of(r"; (?:array|param|out|local) ([^;\n]*)", library)
    names |= words_of(r"(?m)^(?:part|action) \w+\((.*?)\)", library)
    reserved = words_of(r'" ?(\w[\w ]*) "', (ROOT / "generator/program/reserved.c").read_text())
    usable = sorted(name for name in names - reserved if name.isidentifier())
    assert len(usable) > 1000
    assert errors_of(farm, warp, usable) == ""
    assert "operator+=" in errors_of(farm, warp, ["rhs"])
