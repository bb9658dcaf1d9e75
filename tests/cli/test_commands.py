"""farm categories and farm sample, and what a run shows while it works."""

import json
import os
import pty
import re

import pytest

from support.records import data_files, read_text


def test_categories(farm):
    rows = dict(line.split(maxsplit=1) for line in farm("categories").stdout.splitlines())
    assert rows == json.loads(farm("categories", "--json").stdout)
    names = """arithmetic vector matrix control_flow math atomic nested multi_cond combined
        scalar_param expression_tree function struct integer stencil transform random physics ml
        tile"""
    assert list(rows) == names.split()


@pytest.mark.parametrize(
    "options", ["", "-s 9 -d both --backward --size small --warp 1.20.1 -c math:2 vector"]
)
def test_a_sample_is_the_datasets_record(farm, tmp_path, options):
    run = [*options.split(), "-n", 6, "-o", "out"]
    samples = [farm("sample", *run, "-i", i, "--json", cwd=tmp_path).stdout for i in range(6)]
    assert not list(tmp_path.iterdir())
    farm(*run, cwd=tmp_path)
    assert "".join(samples).encode() == read_text(data_files(tmp_path / "out")[0])


def test_a_readable_sample_has_the_whole_record(farm):
    options = ["sample", "-d", "both", "--backward", "-s", 4294967295, "--index", 3999999999]
    record = json.loads(farm(*options, "--json").stdout)
    shown = farm(*options).stdout
    for key, value in record.pop("metadata").items():
        label = f"--- {key} ---\n" if key == "specification" else f"{key} +"
        assert re.search(f"^{label}{re.escape(str(value))}$", shown, re.MULTILINE)
    for key, text in record.items():
        assert (f"--- {key} ---\n{text}" in shown) == bool(text)


def test_a_samples_source_compiles_to_its_code(farm):
    record = json.loads(farm("sample", "--json").stdout)
    module = farm("compile", "-", input=farm("sample", "--source").stdout).stdout
    assert 'extern "C"' in record["cuda_forward"]
    assert record["cuda_forward"] in module


def test_a_run_ends_with_a_short_plain_summary(farm, tmp_path):
    result = farm("-n", 1200, "--size", "small", "-o", tmp_path)
    text = result.stdout + result.stderr
    assert "1,200 pairs" in text
    assert str(tmp_path) in text
    assert not re.search("[\r\x1b]", text)
    assert len(text.splitlines()) < 10


def test_a_terminal_gets_a_bar_with_rate_and_time_left(farm, tmp_path):
    bar = rb"\r\x1b\[K\[[#-]+\] +\d+%  [\d,]+ of 10,000,000 pairs  [\d,]+/s  [^\r]+ left"
    try:
        screen, terminal = pty.openpty()
    except OSError:
        pytest.skip("this system has no pseudo-terminals")
    process = farm.start(
        "-n", "10M", "-w", 1, "-o", tmp_path, stderr=terminal, env={"TERM": "vt100"}
    )
    os.close(terminal)
    try:
        shown = b""
        while not re.search(bar, shown) and len(shown) < 10_000:
            shown += os.read(screen, 4096)
    finally:
        process.terminate()
        process.communicate()
        os.close(screen)
    assert re.search(bar, shown)
