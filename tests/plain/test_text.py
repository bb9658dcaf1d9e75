"""What `farm compile --plain` prints, and what it refuses."""

import textwrap

import pytest

from support.program import ROOT

HEAD = """\
import warp as wp

@wp.kernel
def k(a: wp.array(dtype=float), picks: wp.array(dtype=int), n: int, out: wp.array(dtype=float)):
    i = wp.tid()
"""


@pytest.fixture
def plain(farm, tmp_path):
    def compile_text(text, *options, status=0):
        path = tmp_path / "kernels.py"
        path.write_text(text)
        result = farm("compile", path, "--plain", *options, status=status)
        return result.stderr if status else result.stdout

    return compile_text


def kernel(body):
    return HEAD + textwrap.indent(body, "    ") + "\n"


def words(text):
    return " ".join(text.split())


def test_the_readme_shows_what_farm_prints(plain):
    readme = (ROOT / "README.md").read_text()
    source, code = (readme.split(f"```{kind}\n")[1].split("```")[0] for kind in ("python", "cuda"))
    assert plain(f"import warp as wp\n\n{source}") == code


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("out[i] = float(i % n * 3 + i % 2)", "(i % n) * 3 + i % 2"),
        ("out[i] = (a[i] * (2.0 + 1.0)) - (1.0 - a[0])", "a[i] * (2.0f + 1.0f) - (1.0f - a[0]);"),
        ("# why\n\nout[i] = 1.0  # how \\", "// why out[i] = 1.0f; // how }"),
        ("out[i] += a[i]", "out[i] += a[i];"),
        ("out[i] += a[i]\nout[0] += 1.0", "atomicAdd(&out[i], a[i]); atomicAdd(out, 1.0f);"),
        ("# few\nif i >= n:\n    return", "return; // few if (i >= n) return; }"),
        ("if i >= n:  # few\n    return", "n_threads) return; if (i >= n) return; // few }"),
        ("if i >= n:\n    return", "if (i >= n_threads || i >= n) return; }"),
        ("if n > 0 and a[i] > 0.0:\n    return", "n_threads || (n > 0 && a[i] > 0.0f)) return;"),
        ("wp.atomic_max(out, 0, a[i])", "atomicMin(bits, __float_as_uint(value))"),
        ("out[i] = float(i) * a[i] / float(n)", "float(i) * a[i] / float(n);"),
        ("picks[i] = int(wp.uint32(n) >> wp.uint32(i + 1))", "unsigned(n) >> unsigned(i + 1)"),
        ("picks[i] = int(wp.uint32(n) >> wp.uint32(15))", "unsigned(n) >> 15)"),
        ("x = a[i]\nx = x * (x + 1.0)\nout[i] = out[i] - x", "x *= x + 1.0f; out[i] -= x;"),
        ("x = a[i]\nx = x - 1.0 - x\nout[i] = out[n] + x", "x = x - 1.0f - x; out[i] = out["),
        ("out[i] = a[picks[i]]", "a[wrap_index(picks[i], a_len)]"),
        ("j = picks[i]\nif j < 0:\n    return\nout[i] = a[j]", "if (j < 0) return; out[i] = a[j];"),
        ("out[i] = a[i * 73856093 % n]", "a[wrap_index(i * 73856093 % n, a_len)]"),
        ("for j in range(n - 1, -1, -1):\n    out[j] = a[j]", "for (int j = n - 1; j >= 0; --j)"),
        ("if n > 0:\n    x = 1.0\n    out[i] = x", "if (n > 0) { const float x = 1.0f;"),
        ("for j in range(picks[0]):\n    picks[j] = 0", "j_end = picks[0]; j < j_end;"),
        ("x = a[i]", "[[maybe_unused]] const float x = a[i];"),
        ("a_len = 2\nout[i] = a[-a_len]", "const float* __restrict__ a, int a_len_,"),
        ("out[i] = 1e300", "out[i] = INFINITY;"),
    ],
)
def test_idioms(plain, body, expected):
    assert expected in words(plain(kernel(body)))


def test_floor_division_follows_the_release(plain):
    source = kernel("picks[i] = picks[i] // n + i // 2")
    assert "picks[i] / n + i / 2;" in plain(source)
    assert "floor_div(picks[i], n) + i / 2;" in plain(source, "--warp", "1.20.1")


def test_only_vectors_need_the_header(farm, plain):
    assert "#include" not in plain(kernel("s = wp.rand_init(n, i)\nout[i] = wp.randn(s)"))
    assert plain(kernel("out[i] = wp.length(wp.vec2(a[i]))")).startswith('#include "farm_math.cuh"')
    least = "wp.atomic_min(out, 0, a[i])"
    assert "float atomic_min(" in plain(kernel(least))
    assert "float atomic_min(" not in plain(kernel(f"{least}\nout[1] = wp.length(wp.vec2(a[i]))"))
    header = farm("compile", "--plain-header").stdout
    assert header == (ROOT / "compiler/plain/farm_math.cuh").read_text()


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("out[i] = wp.noise(wp.rand_init(n), a[i])", "wp.noise"),
        ("s = wp.rand_init(n)\nx = a[i]\nx += wp.randf(s)", "Warp may evaluate twice"),
        ("s = wp.rand_init(n)\nif n > 0 and wp.randf(s) > 0.5:\n    return", "would not skip"),
        ("x, y = a[0], a[1]\na[0] = y\na[1] = x", "Warp takes no copy"),
        ("if picks[i]:\n    picks[i] = 0\nelse:\n    out[i] = 1.0", "on which it depends"),
        ("out[i] = out[0] + wp.atomic_add(out, 0, 1.0)", "another part of the statement changes"),
        ("t = wp.tile_load(a, 4)\nout[i] = t[0]", "threads also store by themselves"),
    ],
)
def test_what_might_differ_from_warp_is_refused_with_its_place(plain, body, reason):
    first_line = plain(kernel(body), status=1).splitlines()[0]
    assert "kernels.py:" in first_line
    assert ": not supported: no plain CUDA for " in first_line
    assert reason in first_line


def test_bfloat16_is_refused(plain):
    source = kernel("wp.atomic_min(out, 0, a[i])").replace("=float", "=wp.bfloat16")
    assert "no plain CUDA for bfloat16" in plain(source, "--warp", "1.20.1", status=1)


def test_a_barrier_stands_only_before_the_elements_of_other_threads(plain):
    load = "t = wp.tile_load(a, 64)\n"
    own = plain(kernel(f"{load}wp.tile_store(out, t + t)"))
    assert "__shared__" not in own
    assert "__syncthreads" not in own
    others = plain(kernel(f"{load}wp.tile_store(out, t * t[3])"))
    assert "__shared__ float t[64];" in others
    assert others.count("__syncthreads();") == 1


def test_a_barrier_does_not_follow_a_loop_that_ends_in_one(plain):
    body = """\
t = wp.tile_zeros(64, dtype=float)
for j in range(n):
    u = wp.tile_load(a, 64)
    t += u * u[1]
wp.tile_store(out, t * t[3])"""
    code = words(plain(kernel(body)))
    assert "__syncthreads(); for (int j = 0;" in code
    assert "__syncthreads(); } const float value2 = t[3];" in code


def test_a_tile_is_not_copied_from_a_temporary(plain):
    load = "t = wp.tile_load(a, 64)\n"
    rows = "s = wp.tile_sum(wp.tile_reshape(t, (8, 8)), axis=1)\nwp.tile_store(out, s)"
    code = plain(kernel(load + rows))
    assert "float s = 0.0f;" in code
    assert "float sum" not in code
    code = plain(kernel(f"{load}s = wp.tile_scan_inclusive(t)\nwp.tile_store(out, s)"))
    assert "const float s = block_prefix_sum(t);" in code


def test_a_sum_and_the_index_of_a_load_are_named_once(plain):
    body = """\
t = wp.tile_load(a, 64, i)
t = t * 2.0
total = wp.tile_sum(t)[0]
wp.tile_store(out, t - wp.tile_ones(64, dtype=float) * total)"""
    code = words(plain(kernel(body)))
    assert "const int idx = i + tx; float t = idx < a_len ? a[idx] : 0.0f; t *= 2.0f;" in code
    assert "const float total = block_sum(t);" in code
    assert "out[tx] = t - total;" in code


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        (64, "const float t = a[tx]; const float s = 2.0f * block_sum(t); out[tx] = t * s;"),
        (48, "float t = 0.0f; float partial = 0.0f; if (tx < 48) { t = a[tx]; partial = t; }"),
        (512, "__global__ void __launch_bounds__(512) k("),
        (640, "__shared__ float t[640]; float partial = 0.0f; for (int e = threadIdx.x; e < 640;"),
    ],
)
def test_each_thread_keeps_one_element_of_a_tile_that_fits_a_block(plain, size, expected):
    body = f"""\
t = wp.tile_load(a, {size}, bounds_check=False)
s = 2.0 * wp.tile_sum(t)[0]
wp.tile_store(out, t * s, bounds_check=False)"""
    assert expected in words(plain(kernel(body)))


def grid_kernel(body, indices="i, j"):
    head = "def k(a: wp.array2d(dtype=float), out: wp.array2d(dtype=float)):"
    lines = textwrap.indent(f"{indices} = wp.tid()\n{body}", "    ")
    return f"import warp as wp\n\n@wp.kernel\n{head}\n{lines}\n"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("out[i, j] = a[i, 0] + a[i, j]", "a_row = a + i * a_cols; out[i * out_cols + j] = a_row["),
        ("out[i, j] = 1.0 - out[i, j]", "out_idx = i * out_cols + j; out[out_idx] = 1.0f - out[o"),
        ("out[i, j] = a[i, j] + a[j, i]", "a[i * a_cols + j] + a[j * a_cols + i];"),
        ("if j > 0:\n    out[i, j] = a[i, 0] + a[i, 1]", "if (j > 0) { const float* a_row ="),
        ("if j > 0:\n    out[i, j] = a[i, 0]\nout[0, j] = a[i, 1]", "i * a_cols; if (j > 0) {"),
        ("for r in range(j):\n    out[i, j] = a[r, 0] + a[r, 1]", "++r) { const float* a_row ="),
        ("r = i\nx = a[r, 0]\nr = j\nout[i, j] = x + a[r, 1]", "x + a[r * a_cols + 1];"),
    ],
)
def test_indices_that_all_subscripts_share_are_computed_once(plain, body, expected):
    assert expected in words(plain(grid_kernel(body)))


def test_several_axes_lie_along_x(plain):
    code = words(plain(grid_kernel("out[row, 0] += a[0, col + 1]", "row, col")))
    assert "int n_rows, int n_cols, cudaStream_t stream)" in code
    assert "row = tid / n_cols; const int col = tid % n_cols; if (row >= n_rows) return;" in code
    assert "grid = (size_t(n_rows) * n_cols + block - 1) / block;" in code


@pytest.mark.parametrize(
    ("body", "is_bounded"),
    [
        ("out[i, j] = 1.0", True),
        ("if a[i, j] > 0.0:\n    return\nout[0, 0] = 1.0", True),
        ("if i > 9:\n    return\nout[i, j] = 1.0", False),
        ("if i < 9:\n    out[i, j] = 1.0", False),
        ("out[0, 0] = a[i, j] if i < 9 else 0.0", False),
    ],
)
def test_an_int_counts_the_threads_only_if_an_array_bounds_them(plain, body, is_bounded):
    assert ("size_t" not in plain(grid_kernel(body))) == is_bounded


def test_a_stencil_has_blocks_of_two_axes_and_checks_its_grid(plain):
    code = plain(grid_kernel("out[row, col] = a[row - 1, col + 1]", "row, col"))
    assert "const int col = blockIdx.x * blockDim.x + threadIdx.x;" in code
    assert "    assert(grid.y <= 65535);" in code
    assert "// CUDA's x goes" not in code
    assert "// CUDA's x goes" in plain(grid_kernel("out[x, y] = a[x - 1, y + 1]", "x, y"))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("x = -a[i]\ny = x * 2.0\nout[i] = wp.atan2(y, a[0])", "x = 0.0f - a[i];"),
        ("x = -a[i]\nout[i] = x + wp.atan2(a[1], a[0])", "x = -a[i];"),
        ("v = wp.vec2()\nv[0] = -a[i]\nout[i] = wp.atan2(v[0], a[0])", "v.x = 0.0f - a[i];"),
        ("out[i] = -a[i]\nout[i] = wp.atan2(out[i], a[0])", "out[i] = 0.0f - a[i];"),
    ],
)
def test_negation_is_a_subtraction_only_where_the_sign_of_zero_shows(plain, body, expected):
    assert expected in plain(kernel(body))


def test_each_row_of_a_matrix_has_a_line(plain):
    code = plain(kernel("m = wp.mat33(a[0], 1., 2., 3., 4., 5., 6., 7., 8.)\nout[i] = wp.trace(m)"))
    assert " m = {\n        a[0], 1.f, 2.f,\n        3.f, 4.f, 5.f,\n        6.f," in code


def test_a_comment_after_a_type_of_several_lines_stays_with_its_parameter(plain):
    code = plain(
        "import warp as wp\n@wp.kernel\ndef k(\n"
        "    a: wp.array(\n        dtype=float\n    ),  # first\n"
        "    b: wp.array(\n        dtype=float\n    ),  # second\n"
        "):\n    b[0] = a[0]\n"
    )
    assert "( // first const float* __restrict__ a, // second float* __restrict__ b," in words(code)
    assert "b, // launch size int n)" in words(code)
    assert code.count("second") == 1


def test_a_wide_summary_is_filled_and_what_follows_is_not(plain):
    docstring = '"""' + "word " * 25 + '\nend.\n\nArgs:\n    a: one\n"""'
    code = plain(HEAD.replace("    i = ", f"    {docstring}\n    i = "))
    assert code.startswith(
        f"//{' word' * 19}\n//{' word' * 6} end.\n//\n// Args:\n// a: one\n__global"
    )


@pytest.mark.parametrize(
    ("indices", "sizes"),
    [
        ("o, i", "n_rows, n_cols"),
        ("ix, iy", "nx, ny"),
        ("worldid, body_idx", "n_worlds, n_bodies"),
        ("batch, i, j", "n_batches, n_rows, n_cols"),
        ("col, j", "col_count, j_count"),
    ],
)
def test_sizes_are_named_after_what_they_count(plain, indices, sizes):
    code = plain(grid_kernel("pass", indices))
    assert f"out, {sizes}, cudaStream_t" in words(code).replace("int ", "")


def test_row_pointers_stand_together_and_do_not_stutter(plain):
    source = grid_kernel("x = a[i, 0] + a[i, 1]\nout[i, 0] = x\nout[i, 1] = x")
    code = words(plain(source.replace("out", "out_row")))
    assert "a_row = a + i * a_cols; float* out_row_ptr = " in code


def test_loops_without_a_counter_share_one_name(plain):
    loop = "for _ in range(n):\n    out[i] *= a[i]\n"
    assert plain(kernel(loop + loop)).count("for (int iter = 0;") == 2


def test_a_tile_has_one_name_for_one_index_and_no_idle_warps(plain):
    body = """\
t = wp.tile_load(a, 48, i * 48) + wp.tile_load(a, 48, 48 * i)
wp.tile_store(out, t, i)"""
    code = words(plain(kernel(body)))
    assert "const float t = (idx < a_len ? a[idx] : 0.0f) + (idx < a_len ?" in code
    assert "out[i + tx] = t;" in code
    assert "const int block = 64;" in code


def test_comments_among_the_parameters_are_kept(plain):
    code = plain(kernel("pass").replace(" out:", "\n    # outputs (one)\n    out:"))
    assert " int n,\n    // outputs (one)\n    const float* __restrict__ out," in code
    assert code.count("// outputs") == 1


@pytest.mark.parametrize(
    ("definitions", "expected"),
    [
        ("C = 1e-3", "float C = 1e-3f;"),
        ("C = wp.constant(-0.70710678)", "float C = -0.70710678f;"),
        ("A = 3\nC = wp.constant((A + 1) * A)", "int A = 3; constexpr int C = (A + 1) * A;"),
        ("C = 1.0 / 3", "float C = 1.0f / 3.0f;"),
        ("C = 16777217.0 - 16777216.0", "float C = 1.0f;"),
        ("C = -7 // 2", "int C = -4;"),
        ("A = 3\nC = A * 2\nA = 4", "int C = 6;"),
        ("C = 1e-3\nC *= 2.0", "float C = 0.002f;"),
        ("C = abs(-2)", "int C = 2;"),
    ],
)
def test_a_constant_keeps_its_spelling_if_that_gives_its_value(plain, definitions, expected):
    source = kernel("out[i] = float(C)").replace("@wp", f"{definitions}\n@wp")
    assert expected in words(plain(source))


def test_a_sum_keeps_the_lines_of_its_terms(plain):
    code = plain(kernel("out[i] = (\n    a[0]\n    + a[1] * 2.0\n    - a[2]\n)"))
    assert "    out[i] =\n        a[0] +\n        a[1] * 2.0f -\n        a[2];\n" in code


def test_a_long_line_breaks_where_it_binds_most_loosely(plain):
    term = "a[i] * a[i + 1]"
    code = plain(kernel(f"out[i] = {' + '.join([term] * 4)} - 1.0 / 1234.5678"))
    assert f"    out[i] =\n        {term} + " in code
    code = plain(kernel(f"out[i] = {' + '.join([term] * 7)}"))
    assert f"{term} +\n        {term} + {term} + {term};" in code


PROGRAM = """
def run(a: wp.array(dtype=float), picks: wp.array(dtype=int), out: wp.array(dtype=float)):
    half = wp.zeros(a.shape[0], dtype=float)
    wp.launch(k, dim=a.shape[0], inputs=[a, picks, 1], outputs=[half])
    wp.launch(k, dim=a.shape[0], inputs=[half, picks, 2], outputs=[{last}])
"""


def test_a_function_that_launches_becomes_the_launcher_if_it_can(plain):
    source = kernel("out[i] = a[i] * float(n)") + PROGRAM
    code = plain(source.format(last="out"))
    assert code.count("k<<<") == 2
    assert "launch_run(const float* a, int a_len, const int* picks, float* out," in words(code)
    assert "launch_k(" not in code
    assert "launch_k(" in plain(source.format(last="half"))


def test_a_program_checks_its_memory_and_makes_no_empty_launch(plain):
    source = kernel("out[i] = a[i]") + PROGRAM.format(last="out")
    code = words(plain(source))
    assert "Scratch<float> half(a_len, stream); if (half.failed()) return;" in code
    assert "~Scratch() { if (data) cudaFreeAsync(data, stream); }" in code
    assert "if (a_len > 0) { k<<<ceil_div(a_len, block), block, 0, stream>>>(" in code

    named = source.replace("a.shape[0]", "m").replace(
        "    half =", "    m = a.shape[0]\n    half ="
    )
    assert "m = a_len; if (m <= 0) return; Scratch<float> half" in words(plain(named))
    for work in ("out.zero_()", "wp.launch(k, dim=1, inputs=[a, picks, 1, out])"):
        code = plain(f"{named}    {work}\n")
        assert "if (m <= 0) return;" not in code
        assert code.count("if (m > 0) {") == 1
    assert "k<<<1, 1, 0, stream>>>" in code
    unseen = "wp.launch(k, dim=1, inputs=[out, picks, 1, half])"
    assert "if (m <= 0) return;" in plain(f"{named}    {unseen}\n")


def test_sizes_in_a_row_share_one_test(plain):
    code = plain(
        grid_kernel("out[i, j] = a[i, j]")
        + "def run(a: wp.array2d(dtype=float), out: wp.array2d(dtype=float)):\n"
        "    r = a.shape[0]\n    c = a.shape[1]\n    wp.launch(k, dim=(r, c), inputs=[a, out])\n"
    )
    assert "c = a_cols; if (r <= 0 || c <= 0) return; k<<<" in words(code)


@pytest.mark.parametrize("option", [("--backward",), ("-d", "cpu"), ("--plain-header",)])
def test_options_that_do_not_go_with_it(plain, option):
    assert "plain" in plain(kernel("pass"), *option, status=2)
