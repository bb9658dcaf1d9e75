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
