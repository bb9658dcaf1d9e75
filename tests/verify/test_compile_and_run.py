"""--compile and --run fail the records that they should, and only those."""

import re

import pytest

from verify.launch_cases import SOUND, UNSOUND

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
