"""`farm score --gpu`, against stand-ins for nvcc and the driver."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from score.judging import SUBJECTS, Case, check, grade, tasks_by_name

pytestmark = pytest.mark.slow

NVCC = r"""#!/bin/sh
if grep -q refused unit.cu; then echo 'answer(1): error: nvcc refuses this'; exit 1; fi
sed -n 's/.*__global__ void \([a-z_]*\).*/.visible .entry _Z\1v(/p' unit.cu > product
"""


def axpy(name, verdict, reason="", sign="+"):
    code = f"""__global__ void {name}(wp::launch_bounds_t dim, wp::array_t<float> x,
        wp::array_t<float> y, float a, wp::array_t<float> out) {{
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < dim.size) out.data[i] = a * x.data[i] {sign} y.data[i];
}}"""
    return Case("axpy", code, verdict, reason)


@pytest.fixture(scope="module")
def dataset(farm, tmp_path_factory):
    folder = tmp_path_factory.mktemp("subjects") / "dataset"
    farm("harvest", SUBJECTS, "-o", folder)
    return folder


@pytest.fixture
def toolkit(tmp_path):
    """The environment of a machine with nvcc, whose driver is yet to be built."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/nvcc").write_text(NVCC)
    (tmp_path / "bin/nvcc").chmod(0o755)
    (tmp_path / "libcuda.so.1").write_text("not a library")
    return {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "LD_LIBRARY_PATH": str(tmp_path)}


def test_the_gpu_has_the_last_word_unless_the_host_finds_a_fault(farm, dataset, toolkit, tmp_path):
    driver = Path(__file__).parent / "stand_in_driver.c"
    subprocess.run(["cc", "-shared", "-fPIC", driver, "-o", tmp_path / "libcuda.so.1"], check=True)
    cases = {
        "right": axpy("right", "correct"),
        "wrong on the host": axpy("right", "wrong", sign="-"),
        "wrong on the GPU": axpy("errs", "wrong", r"^out\[0\]"),
        "strays": axpy("strays", "crashed", r"writes out\[(\d+)\], in an array of \1$"),
        "faults": axpy("faults", "crashed", "an illegal address"),
        "refused": axpy("refused", "does_not_compile", "line 1.*nvcc refuses"),
    }
    found = grade(farm, dataset, "python-to-cuda", cases, tmp_path, "--gpu", env=toolkit)
    for name, case in cases.items():
        check(case, found[name])


def test_a_machine_without_a_driver_gives_no_verdict(farm, dataset, toolkit):
    task = json.dumps(tasks_by_name(farm, dataset, "python-to-cuda")["axpy"])
    options = ("--task", "python-to-cuda", "--gpu")
    result = farm("score", dataset, "-", *options, input=task, env=toolkit, status=1)
    assert "cannot use the GPU: NVIDIA's driver cannot be loaded" in result.stderr
