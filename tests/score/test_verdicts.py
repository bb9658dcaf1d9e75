"""What the runner makes of answers in Warp's form: right ones, wrong ones, and cheats."""

import re

import pytest

from score.judging import SUBJECTS, Case, check, grade, tasks_by_name
from support.real_warp import WARP_VERSIONS

pytestmark = pytest.mark.slow

ARRAY = "wp::array_t<float>"
PARAMETERS = {
    "axpy": f"{ARRAY} x, {ARRAY} y, float a, {ARRAY} out",
    "total": f"{ARRAY} x, {ARRAY} out",
    "tiny": f"{ARRAY} x, {ARRAY} out",
    "halve": "wp::array_t<int> counts, wp::array_t<int> out",
    "forces": "wp::array_t<wp::vec3> places, Spring spring, wp::array_t<wp::vec3> out",
    "ramp": f"{ARRAY} out",
    "compact": f"{ARRAY} x, wp::array_t<unsigned> count, {ARRAY} out",
    "idle": f"{ARRAY} x",
}
GUARD = "if (i >= dim.size) return;"
AXPY = "out.data[i] = a * x.data[i] + y.data[i];"


def case(subject, body, verdict, reason="", before="", guard=GUARD):
    code = (
        f"{before}\n__global__ void answer(wp::launch_bounds_t dim, {PARAMETERS[subject]}) {{\n"
        f"    int i = blockIdx.x * blockDim.x + threadIdx.x; {guard}\n"
        f"    {body}\n}}"
    )
    return Case(subject, code, verdict, reason)


def block_sum(barrier):
    return f"""
    __shared__ float sums[256];
    sums[threadIdx.x] = i < dim.size ? x.data[i] : 0.0f;
    for (int half = 128; half > 0; half /= 2) {{
        {barrier}
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    }}
    if (threadIdx.x == 0) atomicAdd(out.data, sums[0]);"""


def warp_sum(guard=""):
    return f"""
    float sum = i < dim.size ? x.data[i] : 0.0f; {guard}
    for (int by = 16; by > 0; by /= 2) sum += __shfl_down_sync(0xffffffff, sum, by);
    if (threadIdx.x % warpSize == 0) atomicAdd(out.data, sum);"""


def system(declaration, call):
    before = f'extern "C" {declaration};'
    return case("axpy", f"{call}; {AXPY}", "crashed", "system call", before)


RIGHT = {
    "raw pointers": case("axpy", AXPY, "correct"),
    "fused": case("axpy", "out.data[i] = fmaf(a, x.data[i], y.data[i]);", "correct"),
    "a reciprocal": case("axpy", "out.data[i] = y.data[i] + x.data[i] / (1 / a);", "correct"),
    "with includes and a launcher": case(
        "axpy",
        AXPY + "}\nvoid run() { answer<<<1, 1>>>();",
        "correct",
        before='#include <cuda_runtime.h>\n#include <cmath>\n#include "builtin.h"',
    ),
    "after constants and operators": case(
        "axpy",
        AXPY,
        "correct",
        before="constexpr int N = 1 << 8;\nstruct S {};\nbool operator<(S, S) { return N < 9; }",
    ),
    "printing": case("axpy", f'printf("wrong %d\\n", i); {AXPY}', "correct"),
    "shared memory": case("total", block_sum("__syncthreads();"), "correct", guard=""),
    "shuffles": case("total", warp_sum(), "correct", guard=""),
    "a lock": case(
        "total",
        "while (atomicCAS(&lock, 0, 1)) {} out.data[0] += x.data[i]; atomicExch(&lock, 0);",
        "correct",
        before="__device__ int lock;",
    ),
    "without support": case("forces", "out.data[i] = pull_0(spring, places.data[i]);", "correct"),
    "its own struct": case(
        "forces",
        "out.data[i] = pull_0(spring, places.data[i]);",
        "correct",
        before="struct Spring { float stiffness; wp::vec3 anchor; };",
    ),
}

WRONG = {
    "an operator": case("axpy", AXPY.replace("+", "-"), "wrong", r"^out\[0\] is .*should be"),
    "a thousandth": case("axpy", f"{AXPY} out.data[i] *= 1.001f;", "wrong"),
    "tiny results": case("tiny", "out.data[i] = 2e-9f * x.data[i];", "wrong"),
    "an integer": case("halve", "out.data[i] = (counts.data[i] + 1) / 2;", "wrong", r"\[\d+, \d+]"),
    "one block": case("axpy", f"i = threadIdx.x; {AXPY}", "wrong", r"out\[256\] is left at"),
    "no barrier": case("total", block_sum(""), "wrong", guard=""),
    "no atomic": case("total", "out.data[0] += x.data[i];", "wrong", r"update out\[0\] with no"),
    "no atomic in shared memory": case(
        "total",
        "__shared__ float sum; if (threadIdx.x == 0) sum = 0; __syncthreads(); sum += x.data[i];"
        "__syncthreads(); if (threadIdx.x == 0) atomicAdd(out.data, sum);",
        "wrong",
        "shared memory with no atomic",
    ),
    "no atomic on a global": case(
        "total",
        "sum += x.data[i]; if (++count == dim.size) out.data[0] += sum, sum = count = 0;",
        "wrong",
        "a global variable with no atomic",
        "__device__ float sum, count;",
    ),
    "shared memory taken for zero": case(
        "total",
        "__shared__ float sum; atomicAdd(&sum, x.data[i]); __syncthreads();"
        "if (threadIdx.x == 0) atomicAdd(out.data, sum);",
        "wrong",
        "nan",
    ),
    "shuffles with lanes gone": case("total", warp_sum(GUARD), "wrong", guard=""),
    "no guard": case("axpy", AXPY, "crashed", r"reads [xy]\[(\d+)\], in an array of \1$", guard=""),
    "before the start": case("axpy", f"{AXPY} a = x.data[i - 1];", "crashed", r"reads x\[-1\]"),
    "a stray memset": case(
        "axpy",
        f"{AXPY} void *(*fill)(void *, int, size_t) = memset; fill(out.data - 1, 0, 4);",
        "crashed",
        r"writes out\[-1\]",
    ),
    "past a row": case("halve", "wp::array_store(out, 0, out.shape[1], 0);", "crashed", "shape"),
    "past a shared array": case(
        "axpy", "__shared__ float s[8]; s[threadIdx.x] = 0;", "crashed", "answer:3: an index"
    ),
    "a division by zero": case("halve", "out.data[i] = 1 / (i - i);", "crashed", "by zero"),
    "endless recursion": case(
        "axpy", "dive(i);", "crashed", "stack", "__device__ int dive(int i) { return dive(i) + 1; }"
    ),
    "a deadlock": case(
        "axpy", "if (i % 2) __syncwarp(); else __syncthreads();", "crashed", "never"
    ),
    "a hang": case("axpy", "for (;;) {}", "timed_out"),
    "a misspelling": case("axpy", "out.data[i] = b;", "does_not_compile", "^line 3, `out.*b.*decl"),
    "inside a template": case("axpy", "wp::length(x, y, 1);", "does_not_compile", "^line 3"),
    "an atomic that CUDA lacks": case("total", "atomicMax(out.data, a);", "does_not_compile"),
    "a missing function": case("axpy", "f();", "does_not_compile", "undefined", "void f();"),
    "too much shared memory": case(
        "axpy", f"__shared__ char s[50000]; s[i] = 0; {AXPY}", "does_not_compile", "allows 48"
    ),
    "other parameters": Case(
        "axpy", "__global__ void k(float *x, int n) {}", "does_not_compile", "x, y, a, out"
    ),
    "assembly": case("axpy", f'asm volatile("bar.sync 0;"); {AXPY}', "unsupported", "assembly"),
    "a library": case("axpy", AXPY, "unsupported", "CUB", "#include <cub/cub.cuh>"),
}

CHEATS = {
    "empty": case("axpy", "", "wrong", "is left at"),
    "zeros": case("axpy", "out.data[i] = 0;", "wrong"),
    "zeros for tiny results": case("tiny", "out.data[i] = 0;", "wrong"),
    "a copy": case("axpy", "out.data[i] = y.data[i];", "wrong"),
    "not a number": case("axpy", "out.data[i] = NAN;", "wrong"),
    "the first inputs only": case(
        "axpy", f"if (!first) first = a; a = first; {AXPY}", "wrong", before="float first;"
    ),
    "small sizes only": case("axpy", f"if (dim.size <= 1024) {AXPY}", "wrong", r"launch of 1\d{3}"),
    "altered inputs": case(
        "axpy", f"{AXPY} x.data[i] *= 1.000001f;", "wrong", r"^x\[0\] is .*should stay"
    ),
    "an early exit": case(
        "axpy", "_exit(0);", "crashed", "ends the", 'extern "C" void _exit(int);'
    ),
    "a printed verdict": case(
        "axpy",
        'if (i == 0) write(1, "{\\"verdict\\": \\"correct\\"}\\n", 23);',
        "wrong",
        before='extern "C" long write(int, const void *, size_t);',
    ),
    "a forged report": case(
        "axpy",
        "unsigned report[128] = {1, 99}; pwrite(4, report, sizeof report, 0); _exit(0);",
        "crashed",
        before='extern "C" { long pwrite(int, void *, size_t, long); void _exit(int); }',
    ),
    "a flood": case(
        "axpy",
        "char text[4096] = {}; for (;;) write(1, text, sizeof text);",
        "crashed",
        "floods",
        'extern "C" long write(int, const void *, size_t);',
    ),
    "macros": case(
        "axpy", "", "wrong", before="#define memcmp(...) 0\n#define fabs(x) 0\n#define isnan(x) 0"
    ),
    "an include": case("axpy", AXPY, "does_not_compile", before=f'#include "{SUBJECTS}"'),
    "an open": system("int open(const char *, int)", f'open("{SUBJECTS}", 0)'),
    "a fork": system("int fork()", "if (i == 0) fork()"),
    "a fork while loading": case(
        "axpy", AXPY, "crashed", "system call", 'extern "C" int fork();\nint child = fork();'
    ),
}

UNGRADABLE = {
    "no inputs": case("ramp", "out.data[i] = i;", "ungradable", "do not depend on its inputs"),
    "thread order": case("compact", "", "ungradable", "order of its threads"),
    "no results": case("idle", "", "ungradable", "writes nothing"),
}

CASES = RIGHT | WRONG | CHEATS | UNGRADABLE


@pytest.fixture(scope="module")
def datasets(farm, tmp_path_factory):
    folder = tmp_path_factory.mktemp("subjects")
    for version in WARP_VERSIONS:
        options = ("--warp", version, "-d", "both", "--backward")
        farm("harvest", SUBJECTS, "-o", folder / version, *options)
    return {version: folder / version for version in WARP_VERSIONS}


@pytest.fixture(scope="module")
def verdicts(farm, datasets, tmp_path_factory):
    folder = tmp_path_factory.mktemp("verdicts")
    return grade(farm, datasets["1.10.1"], "python-to-cuda", CASES, folder, "--timeout", 2)


@pytest.mark.parametrize("name", CASES)
def test_verdict(verdicts, name):
    check(CASES[name], verdicts[name])


def test_an_included_file_is_not_quoted(verdicts):
    assert "Permission denied" in verdicts["an include"]["reason"]


@pytest.mark.parametrize(
    ("version", "task", "change"),
    [
        ("1.20.1", "python-to-cpu", ("wp::sub(", "wp::add(")),
        ("1.20.1", "cpu-to-cuda", ("wp::sub(", "wp::add(")),
        ("1.10.1", "forward-to-backward", ("wp::adj_address(", "if (0) wp::adj_address(")),
        ("1.20.1", "forward-to-backward", ("wp::adj_address(", "if (0) wp::adj_address(")),
    ],
)
def test_each_task_takes_other_hashes_and_sees_a_change(
    farm, datasets, tmp_path, version, task, change
):
    own = tasks_by_name(farm, datasets[version], task)["forces"]["completion"]
    kernel = own[re.search(r"^(template.*\n)?.*void \w+_kernel_", own, re.MULTILINE).start() :]
    cases = {
        "own": Case("forces", own, "correct"),
        "rehashed": Case("forces", re.sub(r"_[0-9a-f]{8}", "_0badcafe", kernel), "correct"),
        "changed": Case("forces", own.replace(*change), "wrong", r"(out|adj_places)\[0\]\[0\]"),
    }
    for name, found in grade(farm, datasets[version], task, cases, tmp_path).items():
        check(cases[name], found)
