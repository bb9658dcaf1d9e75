import json

import pytest

from support.records import read_records


@pytest.fixture(scope="session")
def small_dataset(make_dataset):
    """Twelve records with every code field, in three batches. Tests must not change it."""
    return make_dataset("-n", 12, "-b", 4, "-d", "both", "--backward", "--size", "small")


@pytest.fixture
def records(small_dataset):
    return read_records(small_dataset)


@pytest.fixture
def saved(tmp_path):
    """Writes records, or lines of text, as a JSON Lines file."""

    def save(items):
        path = tmp_path / "pairs.jsonl"
        lines = (item if isinstance(item, str) else json.dumps(item) for item in items)
        path.write_text("".join(f"{line}\n" for line in lines))
        return path

    return save
