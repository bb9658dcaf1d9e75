"""Every reading command works on a dataset that the release 0.1.0 wrote."""

import json
import shutil

import pytest

from dataset.pin import FIXTURES
from support.datasets import snapshot
from support.real_warp import VENVS
from support.records import read_records

RELEASED = FIXTURES / "release_0.1"


@pytest.fixture
def released(out):
    return shutil.copytree(RELEASED, out)


def test_it_is_complete_and_stays_as_it_is(farm, released):
    (released / ".farm-lock").touch()
    before = snapshot(released)
    for command in ("status", "resume", "merge"):
        assert "is complete: 6 pairs in 2 batches" in farm(command, released).stdout
    assert snapshot(released) == before


def test_it_is_checked_and_measured(farm, released):
    assert json.loads(farm("validate", released, "--json").stdout)["code"]["identical"] == 6
    splits = json.loads(farm("analyze", released, "--json").stdout)["splits"]
    assert splits == {"train": 3, "validation": 1, "test": 2}


@pytest.mark.release_only
def test_real_warp_agrees_with_it(farm):
    report = farm("verify", RELEASED, "-w", 1, env={"FARM_VENVS": VENVS}).stdout
    assert "6 of 6 identical" in report


def test_it_is_exported_whole(farm, tmp_path):
    def export(*options):
        text = farm("export", RELEASED, "-o", "-", *options).stdout
        return [json.loads(line) for line in text.splitlines()]

    records = sorted(export("-f", "jsonl"), key=lambda record: record["metadata"]["index"])
    assert records == read_records(RELEASED)
    for task in ("python-to-cuda", "python-to-cpu", "cpu-to-cuda", "forward-to-backward"):
        assert len({row["id"] for row in export("-f", "jsonl", "--task", task)}) == 6
        assert len(export("-f", "chat", "--task", task, "--clean")) == 6
    for form in ("json", "flat"):
        farm("export", RELEASED, "-f", form, "-o", tmp_path / form)
        assert json.loads(farm("validate", tmp_path / form, "--json").stdout)["valid"] == 6


def test_a_merged_copy_has_its_records_and_its_header(farm, out):
    farm("merge", out, RELEASED)
    assert read_records(out) == read_records(RELEASED)
    headers = [(path / "README.md").read_text().split("---\n")[1] for path in (out, RELEASED)]
    assert headers[0] == headers[1].replace("tags: [code, ", "tags: [code, cuda, ")
