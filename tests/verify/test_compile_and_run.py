"""--compile and --run fail the records that they should, and only those."""

import re

import pytest

from support.records import read_records
from verify.launch_cases import FLOATS, SOUND, TID, UNSOUND, kernel
from verify.reports import faults_by_line

pytestmark = [pytest.mark.release_only, pytest.mark.slow]


def test_only_kernels_that_keep_the_launch_contract_pass(farm, warp, saved):
    sources = [source for _, source in UNSOUND] + SOUND
    path = saved({"python_source": source} for source in sources)
    options = ["--run", "--warp", warp.version, "--timeout", 2, "--show", 99, "--workers", 1]
    *faults, total = re.split(r"\n(?=\S)", farm("verify", path, *options, status=1).stdout)
    for line, (fault, (cause, _)) in enumerate(zip(faults, UNSOUND, strict=True), start=1):
        assert fault.startswith(f"{path}:{line}: ")
        assert cause in fault
    assert total.startswith(f"{len(SOUND)} of {len(sources)} run in bounds")


def test_cuda_text_that_does_not_compile_is_named(farm, records, saved):
    broken = records[1]["cuda_backward"].replace("// reverse", "no_such_function();")
    path = saved([records[0], records[1] | {"cuda_backward": broken}])
    report = farm("verify", path, "--compile", status=1).stdout
    assert re.search(rf"{path}:2 .*: NVRTC rejects the CUDA text", report)
    assert re.search(r'cuda_backward\(\d+\): error: identifier "no_such_function"', report)
    assert report.endswith("1 of 2 compile for CUDA with NVRTC\n")


def test_compiling_records_without_cuda_text_is_a_failure(farm, tmp_path):
    farm("-n", 2, "-d", "cpu", "-o", tmp_path)
    assert "nothing was compiled" in farm("verify", tmp_path, "--compile", status=1).stdout


def test_the_records_own_code_is_what_runs(farm, saved, tmp_path):
    # The adjoint of `k` gets no array, and must still be aligned as one.
    arrays = f"{FLOATS}, a: float, k: wp.array(dtype=int), b: float, y: wp.array(dtype=float)"
    bodies = {
        "doubles": ["y[i] = 2.0 * x[i]"],
        "strays": ["y[i] = x[i + 100]"],
        "idles": ["if x[i] > 5.0:", "    y[i] = 0.0"],
        # Warp's adjoint of a dynamic loop does not keep the running product.
        "multiplies": ["p = float(1.0)", "for _ in range(i % 3 + 2):", "    p *= x[i]", "y[i] = p"],
    }
    sources = (kernel(arrays, TID, *body).replace("case", name) for name, body in bodies.items())
    (tmp_path / "project.py").write_text("import warp as wp\n\n" + "\n".join(sources))
    farm("harvest", tmp_path / "project.py", "-d", "both", "--backward", "-o", tmp_path / "data")
    by_name = {item["metadata"]["kernel_name"]: item for item in read_records(tmp_path / "data")}

    *warnings, compared, ran, unlaunchable, gradients = farm(
        "verify", saved(by_name[name] for name in bodies), "--run", "-w", 1
    ).stdout.splitlines()
    assert [line.partition("pairs.jsonl:")[2][0] for line in warnings] == ["4"]
    assert compared.startswith("4 of 4 identical")
    assert ran.startswith("2 of 2 run in bounds")
    assert unlaunchable.startswith("2 of 4 (50%) are not launchable")
    assert gradients == "1 of 2 have gradients that agree with finite differences"

    good = by_name["doubles"]
    altered = [
        good | {key: good[key].replace("= 2.0;", "= 3.0;")}
        for key in ["cuda_forward", "cpp_forward"]
    ]
    path = saved([*altered, by_name["multiplies"]])
    report = farm("verify", path, "--run", "--strict", "--show", 9, "-w", 1, status=1).stdout
    faults = faults_by_line(report)
    assert "Warp disagrees with the record's CUDA code: y[0] is" in report
    assert "Warp disagrees with the record's CPU code: y[0] is" in report
    assert "finite differences" in faults[3]
