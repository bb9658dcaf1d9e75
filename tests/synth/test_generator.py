"""What the generator promises of a run: balance, variety, and the page of examples."""

import re
from collections import Counter

import pytest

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


def without_index(record):
    return re.sub(r"_\d+\(", "(", record["python_source"])


def test_every_beginning_of_a_run_is_balanced(generate):
    counts = Counter()
    for category in categories_of(generate("-n", 200)):
        counts[category] += 1
        assert max(counts.values()) - (min(counts.values()) if len(counts) == 19 else 0) <= 1


def test_weights_set_the_shares(generate):
    records = generate("-n", 120, "-c", "math:3", "vector:2", "ml")
    assert Counter(categories_of(records)) == {"math": 60, "vector": 40, "ml": 20}


def test_neighbouring_seeds_share_no_kernel(generate):
    first, second = ({*map(without_index, generate("-n", 200, "-s", seed))} for seed in (7, 8))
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
