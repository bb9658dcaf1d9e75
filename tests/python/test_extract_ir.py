"""extract_ir gives the code that Warp generates."""

import json
import os
import subprocess

import pytest

from support.program import ROOT

TWO_KERNELS = """import warp as wp

GAIN = 2.0

@wp.func
def amplify(x: float):
    return GAIN * x

@wp.kernel
def first(x: wp.array(dtype=float)):
    x[wp.tid()] = 0.0

@wp.kernel
def second(x: wp.array(dtype=float)):
    x[wp.tid()] = amplify(x[wp.tid()])
"""


@pytest.mark.parametrize(("device", "prefix"), [("cuda", "cuda"), ("cpu", "cpp")])
def test_the_source_of_a_record_gives_its_code(package, warp, device, prefix):
    categories = ["arithmetic", "function", "struct"]
    settings = {"seed": 3, "device": device, "backward": True, "warp": warp.version}
    for record in package.synthesize_batch(3, categories, **settings):
        assert package.extract_ir(record["python_source"], device, warp=warp.version) == {
            "python_source": record["python_source"],
            "forward_code": record[f"{prefix}_forward"],
            "backward_code": record[f"{prefix}_backward"],
            "support_code": record[f"{prefix}_support"],
            "metadata": {
                "kernel_name": record["metadata"]["kernel_name"],
                "device": device,
                "has_backward": True,
            },
        }


def test_a_generated_kernel_is_compiled_for_its_own_target(package):
    spec = package.generate_kernel("vector", seed=8, warp="1.20.1")
    (record,) = package.synthesize_batch(1, "vector", seed=8, warp="1.20.1")
    result = package.extract_ir(spec, include_backward=False)
    assert (result["forward_code"], result["backward_code"]) == (record["cuda_forward"], None)


def test_one_of_several_kernels_must_be_chosen(package, tmp_path):
    path = tmp_path / "-two kernels.py"
    path.write_text(TWO_KERNELS, encoding="utf-8-sig", newline="\r\n")
    with pytest.raises(ValueError, match="first, second"):
        package.extract_ir(path)
    result = package.extract_ir(path, kernel_name="second")
    assert result["forward_code"].startswith('extern "C" __global__ void second_')
    assert result["support_code"].startswith("// -two kernels.py:5\n")
    first = TWO_KERNELS[TWO_KERNELS.index("@wp.kernel") : TWO_KERNELS.rindex("@wp.kernel")]
    assert result["python_source"] == TWO_KERNELS.replace(first, "")
    from_text = package.extract_ir(TWO_KERNELS, kernel_name="first")["python_source"]
    assert "def first(" in from_text and "def second(" not in from_text


def test_a_file_is_read_in_the_encoding_that_it_declares(package, tmp_path):
    source = "# coding: latin-1\n# café\n" + TWO_KERNELS[: TWO_KERNELS.rindex("@wp.kernel")]
    (tmp_path / "k.py").write_text(source, encoding="latin-1")
    assert package.extract_ir(tmp_path / "k.py")["python_source"] == source


def test_a_refusal_has_the_place_and_the_cause(package):
    with pytest.raises(package.FarmError, match=r"kernel\.py:7:12.*GAINS"):
        package.extract_ir(TWO_KERNELS.replace("GAIN *", "GAINS *"))
    with pytest.raises(package.FarmError, match="no kernel"):
        package.extract_ir("GAIN = 2.0\n")
    with pytest.raises(TypeError, match="not int"):
        package.extract_ir(7)


@pytest.mark.release_only
def test_a_kernel_object_of_real_warp(farm, warp, tmp_path):
    script = tmp_path / "simulation.py"
    script.write_text(
        f"{TWO_KERNELS}\nif __name__ == '__main__':\n    import json, farm\n"
        "    print(json.dumps(farm.extract_ir(second, device='cuda', include_backward=True)))\n"
    )
    places = {"PYTHONPATH": str(ROOT / "deploy/python"), "FARM_EXECUTABLE": str(farm.path)}
    result = json.loads(subprocess.check_output([warp.python, script], env=os.environ | places))
    assert result["python_source"] == TWO_KERNELS[TWO_KERNELS.rindex("@wp.kernel") :]
    assert result["metadata"]["kernel_name"] == "second"
    expected = warp.module_text(script, "cuda", backward=True)
    for part in ("support_code", "forward_code", "backward_code"):
        assert result[part] and result[part] in expected
