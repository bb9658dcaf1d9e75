"""The corners of the language: short kernel bodies, each judged by real Warp."""

import re

import pytest

from support.compiling import FIRST_LINE_OF_BODY, KERNELS, module_of, shared_error, verdict


def cases(name):
    return (KERNELS / f"cases/{name}.txt").read_text().removesuffix("\n").split("\n\n")


def written(folder, *bodies):
    path = folder / "case.py"
    path.write_text(module_of(bodies))
    return path


@pytest.mark.parametrize("device", ["cuda", "cpu"])
def test_accepted(farm, warp, tmp_path, device):
    assert verdict(farm, warp, written(tmp_path, *cases("accepted")), device) == "identical"


@pytest.mark.parametrize("body", cases("rejected"))
def test_rejected_at_a_line_of_the_body(farm, warp, tmp_path, body):
    assert shared_error(farm, warp, written(tmp_path, body)).line >= FIRST_LINE_OF_BODY


@pytest.mark.parametrize("body", cases("unsupported"))
def test_unsupported(farm, warp, tmp_path, body):
    assert verdict(farm, warp, written(tmp_path, body)) == "not supported"


@pytest.mark.parametrize("body", cases("by_target"))
def test_where_the_targets_differ(farm, warp, tmp_path, body):
    expected = dict(re.findall(r"([\d.]+): ([a-z ]+)", body.split("\n")[0]))
    assert verdict(farm, warp, written(tmp_path, body)) == expected[warp.version]
