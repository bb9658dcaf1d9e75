"""What the generator promises of a run: balance, variety, and the page of examples."""

import ast
import json
from collections import Counter

import pytest

from support.pairs import read_lines
from support.program import ROOT
from support.records import read_records
from synth.write_examples import page


@pytest.fixture
def generate(farm, tmp_path_factory):
    def run(*options):
        folder = tmp_path_factory.mktemp("run") / "data"
        farm("-o", folder, "-w", 1, *options)
        return read_records(folder)

    return run


def categories_of(records):
    return [record["metadata"]["category"] for record in records]


def source_of(record):
    return record["python_source"]


def test_every_beginning_of_a_run_is_balanced(generate):
    counts = Counter()
    for category in categories_of(generate("-n", 200)):
        counts[category] += 1
        assert max(counts.values()) - (min(counts.values()) if len(counts) == 20 else 0) <= 1


def test_weights_set_the_shares(generate):
    records = generate("-n", 120, "-c", "math:3", "vector:2", "ml")
    assert Counter(categories_of(records)) == {"math": 60, "vector": 40, "ml": 20}


def test_neighbouring_seeds_share_no_kernel(generate):
    first, second = ({*map(source_of, generate("-n", 200, "-s", seed))} for seed in (7, 8))
    assert len(first) == len(second) == 200
    assert not first & second


def test_runs_of_one_category_are_unrelated(generate):
    structs, physics = (generate("-n", 200, "-c", category) for category in ("struct", "physics"))
    descriptions = [[r["metadata"]["description"] for r in run] for run in (structs, physics)]
    assert sum(a == b for a, b in zip(*descriptions, strict=True)) <= 2


def test_each_size_is_well_above_the_last(generate):
    small, medium, large = (
        sum(len(record["cuda_forward"] + record["cuda_support"]) for record in records)
        for records in (generate("-n", 95, "--size", size) for size in ("small", "medium", "large"))
    )
    assert medium > 1.3 * small
    assert large > 1.3 * medium


@pytest.mark.release_only
@pytest.mark.slow
def test_kernels_run_under_the_launch_contract(farm, warp, tmp_path):
    farm("-n", 38, "-s", 11, "-o", tmp_path / "data", "--warp", warp.version)
    result = farm("verify", tmp_path / "data", "--run", "-w", 1, "--python", warp.python)
    assert "38 of 38 run in bounds" in result.stdout


@pytest.mark.release_only
def test_the_page_of_examples_is_current(farm):
    assert (ROOT / "docs/examples.md").read_text() == page(farm), "run `make examples`"


def test_a_huge_kernel_has_60_to_300_statements(generate):
    for record in generate("-n", 40, "--size", "huge"):
        functions = [n for n in ast.parse(record["python_source"]).body if hasattr(n, "args")]
        lines = [
            n for f in functions for n in ast.walk(f) if isinstance(n, ast.stmt) and n is not f
        ]
        assert 59 <= len(lines) <= 300 + len(functions)


def test_no_adjoint_is_one_that_the_compiler_warns_of(farm, generate):
    def warnings(*options):
        texts = ("import warp as wp\n" + r["python_source"] for r in generate("-n", 40, *options))
        return sum("warning" in farm("compile", "-", "--backward", input=t).stderr for t in texts)

    assert warnings() > 0
    assert warnings("--backward") == 0


def test_an_algorithm_keeps_to_one_split(farm, tmp_path):
    farm("-n", 300, "--split", "50/25/25", "--split-by", "algorithm", "-o", tmp_path, "-w", 1)
    splits = {}
    for path in tmp_path.glob("batch_*/*.jsonl.zst"):
        for record in read_lines(path):
            splits.setdefault(record["metadata"]["algorithm"], set()).add(path.name)
    assert {len(names) for names in splits.values()} == {1}
    assert len(set.union(*splits.values())) == 3
    farm("validate", tmp_path, "-w", 1)
    again = farm("-n", 300, "--split", "50/25/25", "-o", tmp_path, status=1)
    assert "--split-by algorithm, not shape" in again.stderr


def test_a_source_that_recurs_is_counted_and_passed(farm, tmp_path):
    rule = '- twice "double {&x}": i = tid(); $x[] = 2.0 * $x'
    text = f'category tiny "One"\npart x: float; array x\nalgorithm my_double in tiny\n{rule}\n'
    (tmp_path / "tiny.grammar").write_text(text)
    data = tmp_path / "data"
    farm("-n", 300, "--grammar", tmp_path, "-c", "tiny", "--split", "50/25/25", "-o", data, "-w", 1)
    records = read_records(data)
    report = json.loads(farm("validate", data, "--json", "-w", 1).stdout)
    assert report["repeated_sources"] == 300 - len({r["python_source"] for r in records}) > 0
    farm(
        "export", data, "--format", "jsonl", "--unique-shapes", "-o", tmp_path / "u.jsonl", "-w", 1
    )
    assert len(read_lines(tmp_path / "u.jsonl")) == report["distinct_shapes"]
