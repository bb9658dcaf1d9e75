"""What the runner makes of answers in plain CUDA, and of answers in Python."""

import json
import re

import pytest

from score.judging import SUBJECTS, Case, check, grade, tasks_by_name

pytestmark = pytest.mark.slow

HEADS = {
    "axpy": "const float* x, const float* y, float a, float* out, int n",
    "total": "const float* x, float* out, int n",
}
AXPY = "out[i] = a * x[i] + y[i];"
INDEX = "int i = blockIdx.x * blockDim.x + threadIdx.x;"
GUARDED = f"{INDEX} if (i < n) {AXPY}"


def case(subject, body, verdict, reason="", block=256, host="", before="", shared=0):
    head = HEADS[subject]
    names = ", ".join(parameter.split()[-1] for parameter in head.split(","))
    host = host or f"k<<<(n + {block} - 1) / {block}, {block}, {shared}, stream>>>({names});"
    code = (
        f"{before}\n__global__ void k({head}) {{ {body} }}\n"
        f'extern "C" void launch_{subject}({head}, cudaStream_t stream) {{ {host} }}'
    )
    return Case(subject, code, verdict, reason)


def block_sum(declaration, barrier="__syncthreads();"):
    return f"""{declaration} {INDEX}
    sums[threadIdx.x] = i < n ? x[i] : 0.0f;
    for (int half = blockDim.x / 2; half > 0; half /= 2) {{
        {barrier}
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    }}
    if (threadIdx.x == 0) atomicAdd(out, sums[0]);"""


FIXED, DYNAMIC = "__shared__ float sums[256];", "extern __shared__ float sums[];"
TWO_PASSES = """
    float *partial; cudaMalloc(&partial, sizeof(float)); cudaMemset(partial, 0, sizeof(float));
    k<<<(n + 63) / 64, 64>>>(x, partial, n); k<<<1, 32>>>(partial, out, 1); cudaFree(partial);"""
ON_THE_HOST = """
    std::vector<float> u(n), v(n);
    cudaMemcpy(u.data(), x, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaMemcpy(v.data(), y, n * sizeof(float), cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; ++i) v[i] += a * u[i];
    cudaMemcpy(out, v.data(), n * sizeof(float), cudaMemcpyHostToDevice);"""
ADDS = f"{INDEX} if (i < n) atomicAdd(out, x[i]);"

PLAIN = {
    "another block size": case("axpy", GUARDED, "correct", block=96, before="#include <cmath>"),
    "a grid-stride loop": case(
        "axpy",
        f"{INDEX} for (; i < n; i += gridDim.x * blockDim.x) {AXPY}",
        "correct",
        host="k<<<2, dim3(64)>>>(x, y, a, out, n);",
    ),
    "dynamic shared memory": case("total", block_sum(DYNAMIC), "correct", shared=1024),
    "two passes": case("total", ADDS, "correct", host=TWO_PASSES),
    "no blockIdx": case("axpy", f"int i = threadIdx.x; if (i < n) {AXPY}", "wrong", r"out\[256\]"),
    "no guard": case("axpy", INDEX + AXPY, "crashed", "out of bounds"),
    "no barrier": case("total", block_sum(FIXED, ""), "wrong"),
    "no room in shared memory": case("total", block_sum(DYNAMIC), "crashed", "shared memory"),
    "too large a block": case("axpy", GUARDED, "crashed", "block of 2048", block=2048),
    "a loop on the host": case(
        "axpy", "", "crashed", "host code touches", host=f"for (int i = 0; i < n; ++i) {AXPY}"
    ),
    "memcpy on the host": case(
        "axpy", "", "crashed", "host code touches", host="memcpy(out, x, n * sizeof(float));"
    ),
    "copies to the host": case(
        "axpy", "", "wrong", "kernels must do", host=ON_THE_HOST, before="#include <vector>"
    ),
    "a host pointer": case(
        "total", ADDS, "crashed", "host memory", host="float sum = 0; k<<<1, 1>>>(x, &sum, n);"
    ),
    "a host function": case(
        "axpy",
        f"{INDEX} if (i < n) out[i] = f(a, x[i], y[i]);",
        "does_not_compile",
        "`f` is a host function",
        before="float f(float a, float x, float y) { return a * x + y; }",
    ),
    "no launcher": Case(
        "axpy",
        f"__global__ void k({HEADS['axpy']}) {{ {GUARDED} }}",
        "does_not_compile",
        "launch_axpy",
    ),
}

KERNEL = """@wp.kernel
def mine(u: wp.array(dtype=float), v: wp.array(dtype=float), s: float, w: wp.array(dtype=float)):
    k = wp.tid()
    w[k] = v[k] + u[k] * s"""

PYTHON = {
    "renamed": Case("axpy", f"import warp as wp\n{KERNEL}", "correct"),
    "changed": Case("axpy", KERNEL.replace("+", "-"), "wrong", r"out\[0\]"),
    "misspelt": Case("axpy", KERNEL.replace("* s", "* t"), "does_not_compile", r"^line 4, `w\[k"),
    "two kernels": Case("axpy", f"{KERNEL}\n{KERNEL.replace('mine', 'x')}", "does_not_compile"),
    "prose": Case("axpy", "It adds two arrays.", "no_code"),
}


@pytest.fixture(scope="module")
def dataset(farm, tmp_path_factory):
    folder = tmp_path_factory.mktemp("subjects") / "dataset"
    farm("harvest", SUBJECTS, "--plain", "-o", folder)
    return folder


@pytest.fixture(scope="module")
def plain_verdicts(farm, dataset, tmp_path_factory):
    """Warp is nowhere to be found."""
    folder = tmp_path_factory.mktemp("verdicts")
    return grade(farm, dataset, "python-to-plain", PLAIN, folder, "--python", folder / "none")


@pytest.mark.parametrize("name", PLAIN)
def test_plain_verdict(plain_verdicts, name):
    check(PLAIN[name], plain_verdicts[name])


def test_python_is_graded_and_never_run(farm, dataset, tmp_path):
    marker = tmp_path / "marker"
    cases = PYTHON | {"writes": Case("axpy", f"{KERNEL}\nopen('{marker}', 'w')", "correct")}
    for name, found in grade(farm, dataset, "cuda-to-python", cases, tmp_path).items():
        check(cases[name], found)
    assert not marker.exists()


def test_a_prompt_for_python_does_not_quote_it(farm, dataset):
    task = tasks_by_name(farm, dataset, "cuda-to-python")["axpy"]
    assert "a * x[i] + y[i]" in task["completion"]
    assert "x[i]" not in task["prompt"]


def test_swapped_extents_are_caught(farm, dataset, tmp_path):
    """Only a stated launch has extents that differ."""
    text = farm("export", dataset, "-f", "jsonl", "-o", "-").stdout
    row = next(row for row in map(json.loads, text.splitlines()) if "halve" in row["plain_code"])
    array = {"type": "int32", "shape": ["n", "m"], "range": [0, 99]}
    launch = {
        "extents": {"n": [16, 64], "m": [16, 64]},
        "size": ["n", "m"],
        "block": 256,
        "order_matters": False,
        "arguments": [{"name": name} | array for name in ("counts", "out")],
    }
    row["metadata"]["launch"] = json.dumps(launch)
    path = tmp_path / "records.jsonl"
    path.write_text(json.dumps(row))
    own = row["plain_code"]
    cases = {
        "own": Case("halve", own, "correct"),
        "swapped": Case("halve", re.sub("([/%]) n_cols", r"\1 n_rows", own), "wrong"),
    }
    for name, found in grade(farm, path, "python-to-plain", cases, tmp_path).items():
        check(cases[name], found)


@pytest.mark.parametrize("task", ["spec-to-python", "spec-to-plain"])
def test_a_specification_is_a_prompt_whose_answer_is_correct(farm, make_dataset, task):
    dataset = make_dataset("-n", 2, "--plain", "--size", "small", "-c", "arithmetic")
    text = farm("export", dataset, "-f", "jsonl", "--task", task, "-o", "-").stdout
    for row in map(json.loads, text.splitlines()):
        assert row["prompt"].startswith(row["metadata"]["specification"].rstrip())
    totals = json.loads(farm("score", dataset, "-", "--task", task, "--json", input=text).stdout)
    assert totals["verdicts"] == {"correct": 2}
