"""The real Hugging Face datasets, DuckDB and polars load a dataset with no glue."""

import logging
import shlex
import shutil

import pytest

from support.pairs import read_lines, write_lines
from support.records import data_files, read_records

pytestmark = pytest.mark.release_only

SPLITS = ["train", "validation", "test"]


@pytest.fixture(scope="module")
def load_dataset(tmp_path_factory):
    """One cache serves all tests, as one serves all of a user's datasets."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", str(tmp_path_factory.mktemp("huggingface")))
        patch.setenv("HF_HUB_OFFLINE", "1")
        import datasets

        datasets.disable_progress_bars()
        yield lambda path, **options: datasets.load_dataset(str(path), **options)


@pytest.fixture(scope="module")
def dataset(make_dataset):
    """Its batches are so small that some have no validation or test file."""
    folder = make_dataset("-n", 60, "-b", 6, "-d", "both", "--backward", "--split", "80/10/10")
    assert len(data_files(folder)) < 30
    return folder


def split_records(folder, split):
    paths = sorted(folder.glob(f"batch_*/{split}.jsonl.zst"))
    return [record for path in paths for record in read_lines(path)]


def by_index(records):
    return sorted(records, key=lambda record: record["metadata"]["index"])


@pytest.mark.parametrize("streaming", [False, True])
def test_datasets_loads_every_split_beside_the_reports(farm, load_dataset, dataset, streaming):
    farm("validate", dataset)
    farm("analyze", dataset)
    loaded = load_dataset(dataset, streaming=streaming)
    assert list(loaded) == SPLITS
    for split in SPLITS:
        assert list(loaded[split]) == split_records(dataset, split)


def test_datasets_sees_an_extended_dataset_and_not_its_cache(farm, load_dataset, tmp_path):
    for count in (7, 9, 25):
        farm("-n", count, "-b", 10, "-o", tmp_path)
        for streaming in (False, True):
            loaded = load_dataset(tmp_path, streaming=streaming)
            assert list(loaded) == ["train"]
            assert list(loaded["train"]) == read_records(tmp_path)


def test_datasets_tells_apart_folders_of_one_name(farm, load_dataset, tmp_path):
    for seed in (1, 2):
        folder = tmp_path / str(seed) / "production"
        farm("-n", 3, "-d", "cpu", "-s", seed, "-o", folder)
        assert list(load_dataset(folder)["train"]) == read_records(folder)


def test_datasets_loads_merged_parts(farm, load_dataset, tmp_path):
    for part in ("0/2", "1/2"):
        farm("-n", 8, "-b", 2, "--part", part, "-o", tmp_path)
    farm("merge", tmp_path)
    assert list(load_dataset(tmp_path)["train"]) == read_records(tmp_path)


def test_datasets_has_no_complaint_about_the_card(load_dataset, dataset, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("datasets"), "propagate", True)
    with caplog.at_level(logging.WARNING):
        load_dataset(dataset)
    assert [message for message in caplog.messages if "dataset card" in message] == []


def test_datasets_refuses_a_copy_that_lacks_rows(load_dataset, dataset, tmp_path):
    from datasets.exceptions import NonMatchingSplitsSizesError

    copy = shutil.copytree(dataset, tmp_path / "incomplete")
    path = copy / "batch_00003/train.jsonl.zst"
    write_lines(path, read_lines(path)[1:])
    with pytest.raises(NonMatchingSplitsSizesError):
        load_dataset(copy)


def test_datasets_loads_a_chat_export(farm, load_dataset, dataset, tmp_path):
    path = tmp_path / "chat.jsonl.zst"
    farm("export", dataset, "--format", "chat", "-o", path)
    assert list(load_dataset("json", data_files=str(path))["train"]) == read_lines(path)


def read_with_duckdb(pattern):
    import duckdb

    table = duckdb.execute("SELECT * FROM read_json(?)", [pattern])
    columns = [column[0] for column in table.description]
    return [dict(zip(columns, row, strict=True)) for row in table.fetchall()]


def read_with_polars(pattern):
    import polars

    return polars.scan_ndjson(pattern).collect().to_dicts()


@pytest.mark.parametrize("read", [read_with_duckdb, read_with_polars])
def test_tables_read_the_files_by_a_pattern(farm, dataset, tmp_path, read):
    assert by_index(read(f"{dataset}/batch_*/*.jsonl.zst")) == read_records(dataset)
    assert by_index(read(f"{dataset}/batch_*/test.jsonl.zst")) == split_records(dataset, "test")
    for count in (5, 12):
        farm("-n", count, "-b", 10, "-o", tmp_path)
        assert by_index(read(f"{tmp_path}/batch_*/*.jsonl.zst")) == read_records(tmp_path)


def test_the_cards_command_makes_the_same_dataset(farm, dataset, tmp_path):
    card = (dataset / "README.md").read_text()
    program, *arguments = shlex.split(card.split("```sh\n")[1].split("```")[0])
    assert program == "farm"
    farm(*arguments, cwd=tmp_path)
    assert read_records(tmp_path / "copy") == read_records(dataset)
    assert (tmp_path / "copy/README.md").read_text() == card
    assert f"| test | {len(split_records(dataset, 'test'))} |" in card


def test_a_production_split_has_every_category_and_shares_no_shape(farm, tmp_path):
    import duckdb

    farm("-n", 20_000, "--size", "small", "--split", "98/1/1", "-o", tmp_path)
    labels = "SELECT DISTINCT metadata.category, metadata.shape FROM read_json(?)"
    rows = [
        duckdb.execute(labels, [f"{tmp_path}/batch_*/{split}.jsonl.zst"]).fetchall()
        for split in SPLITS
    ]
    train, validation, test = ({category for category, _ in split} for split in rows)
    assert train == validation == test
    shapes = [{shape for _, shape in split} for split in rows]
    assert len(set().union(*shapes)) == sum(map(len, shapes))
