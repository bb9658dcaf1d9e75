"""What must hold from one release to the next."""

import json
import shutil

import pytest

from dataset.pin import FIXTURES, PINS, measure
from support.datasets import lines, read_stats


def test_the_output_changes_only_with_the_generator_version(farm, tmp_path):
    advice = "raise SYNTH_VERSION, then run `make pin`"
    assert measure(farm, tmp_path) == json.loads(PINS.read_text()), advice


@pytest.mark.parametrize("version", [1])
def test_a_dataset_of_each_format_still_opens(farm, out, tmp_path, version):
    fixture = FIXTURES / f"format_{version}"
    assert "is complete: 5 pairs in 2 batches" in farm("status", fixture).stdout
    farm("merge", out, fixture)
    assert lines(out) == lines(fixture)
    assert read_stats(fixture).items() <= read_stats(out).items()
    farm("validate", shutil.copytree(fixture, tmp_path / "copy"))


def test_a_leak_that_generator_1_missed_is_named_and_loses_no_record(farm, tmp_path):
    """Written by 0.1.0: -n 50 -s 156 -c ml --size small --split 34/33/33"""
    dataset = shutil.copytree(FIXTURES / "generator_1_leak", tmp_path / "copy")
    (error,) = json.loads(farm("validate", dataset, "--json", status=1).stdout)["errors"]
    assert (error["type"], error["kernel_name"]) == ("leak", "min_max_norm_34")
    assert "train.jsonl.zst:14" in error["message"]
    farm("export", dataset, "-f", "jsonl", "-o", tmp_path / "all.jsonl")
    assert len((tmp_path / "all.jsonl").read_text().splitlines()) == 50
