"""`farm verify --run` where there is a GPU, with the CPU standing in for one."""

import shutil
import uuid
from pathlib import Path

import pytest

from verify.launch_cases import FLOATS, INTS, TID, kernel
from verify.reports import faults_by_line

pytestmark = [pytest.mark.release_only, pytest.mark.slow]

DOUBLING = kernel(FLOATS, TID, "x[i] = 2.0 * x[i]")
UNORDERED = kernel(INTS, TID, "k[i] = wp.atomic_exch(k, 0, i)")


@pytest.fixture
def python_with_gpu(warps, tmp_path):
    def make(driver):
        real, venv = warps["1.10.1"].python.parents[1], tmp_path / "venv"
        [real_packages] = real.glob("lib/python*/site-packages")
        packages = venv / real_packages.relative_to(real)
        packages.mkdir(parents=True)
        (venv / "bin").mkdir()
        (venv / "bin/python").symlink_to(warps["1.10.1"].python.resolve())
        shutil.copy(real / "pyvenv.cfg", venv)
        (packages / "gpu.pth").write_text(f"{real_packages}\nimport stand_in_gpu\n")
        settings = f"SOCKET = '\\0farm-test-{uuid.uuid4()}'\nDRIVER = {driver}\n"
        stand_in = Path(__file__).with_name("stand_in_gpu.py")
        (packages / stand_in.name).write_text(settings + stand_in.read_text())
        return venv

    return make


def test_one_process_uses_the_gpu_and_its_errors_are_told(farm, saved, python_with_gpu):
    sources = [
        DOUBLING.replace("case", "drifts"),
        UNORDERED.replace("case", "refused"),
        DOUBLING,
        UNORDERED,
        DOUBLING,
    ]
    path = saved({"python_source": source} for source in sources)
    python = python_with_gpu((12, 8))
    report = farm("verify", path, "--run", "--python", python, "-w", 2, status=1).stdout
    faults = faults_by_line(report)
    assert sorted(faults) == [1, 2]
    assert faults[1].startswith("the devices disagree: on the GPU, x[3] is")
    assert "CUDA error 700" in faults[2]
    assert (
        "3 of 5 run in bounds, with finite results, and agree on the CPU and on Stand-in" in report
    )


def test_a_driver_that_is_too_old_is_named(farm, saved, python_with_gpu):
    path = saved([{"python_source": DOUBLING}])
    report = farm("verify", path, "--run", "--python", python_with_gpu((11, 4))).stdout
    assert "the GPU cannot be used: its driver is for CUDA 11.4, but Warp needs 12.0" in report
