"""farm compile as a command. The language itself is tested in tests/compiler."""

import pytest

SOURCE = """\
import warp as wp

@wp.kernel
def scale(x: wp.array(dtype=float), factor: float):
    i = wp.tid()  # größer
    x[i] = x[i] * factor
"""


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "my kernels" / "scaling.py"
    path.parent.mkdir()
    path.write_text(SOURCE, encoding="utf-8")
    return path


@pytest.mark.parametrize(("device", "backward"), [("cuda", False), ("cpu", True)])
def test_options_choose_what_warp_would_print(farm, warp, path, device, backward):
    options = ["-d", device.upper(), "--warp", warp.version, *["--backward"] * backward]
    assert farm("compile", *options, path).stdout == warp.module_text(path, device, backward)


def test_standard_input_is_a_file_named_kernel_py(farm, path):
    named = path.rename(path.with_name("kernel.py"))
    piped = farm("compile", "-", "--backward", input=SOURCE).stdout
    assert "scale_" in piped
    assert piped == farm("compile", named, "--backward").stdout


def test_a_name_may_start_with_a_dash(farm, path):
    path.rename(path.with_name("-h"))
    assert "scale_" in farm("compile", "--", "-h", cwd=path.parent).stdout


def test_a_file_without_kernels_gets_a_warning(farm, path):
    assert "<stdin> has no @wp.kernel" in farm("compile", "-", input="").stderr
    assert farm("compile", path).stderr == ""


def test_a_refusal_has_the_path_as_typed_and_a_caret(farm, path):
    path.write_text(SOURCE.replace("* factor", "* fctor"), encoding="utf-8")
    result = farm("compile", path, status=1)
    place, line, caret = result.stderr.splitlines()
    assert place.startswith(f"{path}:6:19: error: ")
    assert line[caret.index("^") :] == "fctor"
    assert result.stdout == ""


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ([], 2, "the Python file is missing"),
        (["a.py", "b.py"], 2, "expected one Python file"),
        (["a.py", "-d", "both"], 2, "Choose from cuda, cpu"),
        (["a.py", "--warp", "2"], 2, "Choose from 1.10.1, 1.20.1"),
        (["a.py"], 1, "cannot read a.py: No such file"),
        (["."], 1, "cannot read .: Is a directory"),
        (["/dev/zero"], 1, "larger than the limit"),
    ],
)
def test_what_cannot_be_compiled(farm, tmp_path, words, status, message):
    result = farm("compile", *words, status=status, cwd=tmp_path)
    assert message in result.stderr
    assert result.stdout == ""
