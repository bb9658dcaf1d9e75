"""`validate A B` and `export --exclude`: shapes that two inputs share."""

import json

import pytest

from support.records import read_records


@pytest.fixture(scope="module")
def runs(make_dataset):
    """The first 60 records of the one are the other, split differently."""
    return make_dataset("-n", 60, "--split", "98/1/1"), make_dataset("-n", 90, "--split", "50/0/50")


def shapes(dataset):
    return [record["metadata"]["shape"] for record in read_records(dataset)]


def test_validate_counts_the_records_whose_shape_is_in_the_other(farm, runs):
    first, second = runs
    shared = sum(shape in set(shapes(first)) for shape in shapes(second))
    report = json.loads(farm("validate", first, second, "--json").stdout)
    overlap = report["overlap"]
    assert len(report["reports"]) == 2
    assert (overlap["records"], overlap["shared"]) == (90, shared)
    leaked = overlap["splits"]["test"]["with_train"]
    assert 10 < leaked < shared
    assert (
        f"  {leaked} of its {overlap['splits']['test']['records']} test records, in the train"
        in (farm("validate", first, second).stdout)
    )


def test_export_leaves_them_out(farm, runs, tmp_path):
    first, second = runs
    odd_name = tmp_path / "a, b.jsonl"
    farm("export", first, "-f", "jsonl", "--split", "train", "-o", odd_name)
    result = farm("export", second, "-f", "jsonl", "-o", "-", "--exclude", odd_name, first)
    kept = [json.loads(line)["metadata"]["shape"] for line in result.stdout.splitlines()]
    assert sorted(kept) == sorted(set(shapes(second)) - set(shapes(first)))
    assert f"--exclude left out {90 - len(kept)}." in result.stderr


def test_data_that_cannot_be_read_excludes_nothing_in_silence(farm, runs, tmp_path):
    (tmp_path / "cut.jsonl").write_text('{"python_source": "')
    options = ("-f", "jsonl", "-o", tmp_path / "out.jsonl", "--exclude", tmp_path / "cut.jsonl")
    assert "cut.jsonl:1" in farm("export", runs[1], *options, status=1).stderr
    assert not (tmp_path / "out.jsonl").exists()


def test_a_licence_reaches_the_card_and_outlives_a_resume(farm, tmp_path):
    farm("-n", 5, "--license", "Apache-2.0", "-o", tmp_path / "data")
    (tmp_path / "data/README.md").unlink()
    farm("resume", tmp_path / "data")
    assert "\nlicense: apache-2.0\n" in (tmp_path / "data/README.md").read_text().split("---")[1]
