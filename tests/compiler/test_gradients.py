"""The warnings of `farm compile --backward`, and finite differences that bear them out."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from support.compiling import KERNELS, module_of
from support.program import ROOT

SURROUNDINGS = (KERNELS / "gradients/surroundings.py").read_text()
CASES = (KERNELS / "gradients/cases.txt").read_text().removesuffix("\n").split("\n\n")


def written(folder, *bodies):
    path = folder / "cases.py"
    path.write_text(module_of(bodies, SURROUNDINGS))
    return path


def marked_lines(text, version):
    marks = ("# wrong", f"# wrong in {version}")
    return [number for number, line in enumerate(text.split("\n"), 1) if line.endswith(marks)]


def warned_lines(farm, path, *flags):
    messages = farm("compile", path, *flags).stderr
    return sorted(map(int, re.findall(rf"{path}:(\d+):\d+: warning: Warp's gradient", messages)))


def test_just_the_marked_lines_are_warned_of(farm, warp, tmp_path):
    path = written(tmp_path, *CASES)
    marked = marked_lines(path.read_text(), warp.version)
    assert warned_lines(farm, path, "--backward", "--warp", warp.version) == marked


@pytest.mark.release_only
def test_just_the_marked_kernels_have_wrong_gradients(warp, tmp_path):
    script = Path(__file__).with_name("judge_gradients.py")
    command = [warp.python, script, written(tmp_path, *CASES), ROOT / "build/cache/gradients"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    found = dict(zip(CASES, json.loads(output.splitlines()[-1]), strict=True))
    assert found == {body: not marked_lines(body, warp.version) for body in CASES}


def test_a_warning_points_into_the_function_that_is_called(farm, tmp_path):
    path = written(tmp_path, "put_sine(a, a, i)")
    (line,) = warned_lines(farm, path, "--backward")
    assert "target[at] = wp.sin" in path.read_text().split("\n")[line - 1]


def test_a_kernel_without_an_adjoint_is_not_warned_of(farm, tmp_path):
    path = written(tmp_path, "out[i] = wp.frac(a[i])")
    assert warned_lines(farm, path) == []
    path.write_text(path.read_text().replace("@wp.kernel", "@wp.kernel(enable_backward=False)"))
    assert warned_lines(farm, path, "--backward") == []


def test_calls_that_double_at_each_level_are_followed_only_so_far(farm, tmp_path):
    levels = [f"@wp.func\ndef f{i + 1}():\n    f{i}()\n    f{i}()\n" for i in range(60)]
    path = written(tmp_path, "out[i] = wp.frac(a[i])\nf60()")
    path.write_text(path.read_text() + "@wp.func\ndef f0():\n    pass\n" + "".join(levels))
    assert len(warned_lines(farm, path, "--backward")) == 1
