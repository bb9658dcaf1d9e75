"""The field `plain_code` in datasets, and the task that is made of it."""

import json

import pytest

from support.datasets import read_stats
from support.records import read_records

COUNT = 600


@pytest.fixture(scope="module")
def dataset(make_dataset):
    return make_dataset("-n", COUNT, "-b", 200, "--plain")


@pytest.fixture(scope="module")
def records(dataset):
    return read_records(dataset)


def test_nearly_all_records_and_every_category_have_it(dataset, records):
    with_it = [record for record in records if record["plain_code"]]
    stats = read_stats(dataset)
    assert len(with_it) >= 0.9 * COUNT
    assert stats["plain_pairs"] == len(with_it) == COUNT - stats["pairs_without_plain"]
    assert {record["metadata"]["category"] for record in with_it} == set(stats["categories"])


def test_it_changes_nothing_else(make_dataset, records):
    without = read_records(make_dataset("-n", 50))
    assert [record | {"plain_code": ""} for record in without] == [
        record | {"plain_code": ""} for record in records[:50]
    ]


def test_the_card_holds_the_header_and_the_command(farm, dataset):
    card = (dataset / "README.md").read_text()
    assert farm("compile", "--plain-header").stdout in card
    assert "  - name: plain_code\n" in card
    assert f"farm --count {COUNT} --plain " in card


def test_a_run_without_it_does_not_extend_the_dataset(farm, dataset):
    refusal = farm("-n", COUNT + 1, "-b", 200, "-o", dataset, status=1).stderr
    assert "--plain, not --no-plain" in refusal


def test_validate_finds_a_changed_answer(farm, records, tmp_path):
    record = next(record for record in records if "blockIdx.x" in record["plain_code"])
    path = tmp_path / "pairs.jsonl"
    path.write_text(json.dumps(record) + "\n")
    farm("validate", path)
    changed = record | {"plain_code": record["plain_code"].replace("blockIdx.x", "0")}
    path.write_text(json.dumps(changed) + "\n")
    result = farm("validate", path, status=1)
    assert "of plain_code is" in result.stdout + result.stderr


def test_the_task_asks_for_the_launcher_and_brings_the_header(farm, dataset, records, tmp_path):
    farm("export", dataset, "-f", "jsonl", "--task", "python-to-plain", "-o", tmp_path / "t.jsonl")
    tasks = list(map(json.loads, (tmp_path / "t.jsonl").read_text().splitlines()))
    with_it = [record for record in records if record["plain_code"]]
    for task, record in zip(tasks, with_it, strict=True):
        code = record["plain_code"]
        declaration = code[code.index('extern "C" void launch_') :].split(")")[0]
        assert task["completion"] == code
        assert task["prompt"].startswith(record["python_source"].strip())
        assert task["prompt"].endswith(f"{declaration});\n")
        assert "__global__" not in task["prompt"]
    assert (tmp_path / "farm_math.cuh").read_text() == farm("compile", "--plain-header").stdout


def test_the_task_needs_the_field(farm, make_dataset):
    options = ("-f", "chat", "--task", "python-to-plain", "-o", "-")
    refusal = farm("export", make_dataset("-n", 2), *options, status=2).stderr
    assert "generate with --plain" in refusal
