"""The Python package gives the records that the command line does."""

import os
import shutil
from collections import Counter

import pytest

from support.datasets import flip_bit
from support.program import ROOT
from support.records import read_records


@pytest.fixture(scope="module")
def dataset(make_dataset):
    return make_dataset("-n", 300, "-b", 100, "--split", "60/20/20")


def test_each_generator_writes_its_own_category(package):
    assert {"arithmetic", "expression_tree", "physics"} <= package.GENERATORS.keys()
    for category, generate in package.GENERATORS.items():
        spec = generate(1)
        assert spec.category == category
        assert f"def {spec.name}(" in spec.source


def test_a_kernel_follows_from_its_seed(package):
    spec = package.generate_kernel("math", seed=42)
    (record,) = package.synthesize_batch(1, "math", seed=42)
    assert spec.source == record["python_source"] != package.generate_kernel("math", 43).source
    assert spec.description == record["metadata"]["description"]
    assert package.generate_kernel(seed=0) == package.generate_kernel(seed=0)
    assert package.generate_kernel("math").source != package.generate_kernel("math").source


def test_a_batch_is_the_run_with_the_same_settings(package, farm, tmp_path):
    farm("-n", 20, "-c", "math", "vector", "-s", 5, "--warp", "1.20.1", "-o", tmp_path)
    pairs = package.synthesize_batch(n=20, categories=["math", "vector"], seed=5, warp="1.20.1")
    assert pairs == [
        record | {"cpp_forward": record["cuda_forward"], "cpp_support": record["cuda_support"]}
        for record in read_records(tmp_path)
    ]


def test_a_mapping_gives_weights(package):
    pairs = package.synthesize_batch(20, {"math": 0.75, "vector": 0.25, "random": 0}, seed=1)
    assert Counter(pair["metadata"]["category"] for pair in pairs) == {"math": 15, "vector": 5}


def test_a_flag_must_be_a_truth_value(package):
    with pytest.raises(TypeError, match="backward must be True or False"):
        package.synthesize_batch(1, backward="false")


def test_both_devices_keep_their_own_code(package):
    (pair,) = package.synthesize_batch(1, seed=1, device="both", backward=True)
    assert "_cuda_kernel_backward(" in pair["cuda_backward"]
    assert "_cpu_kernel_backward(" in pair["cpp_backward"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"categories": ["maths"]}, "maths.*math"),
        ({"categories": []}, "empty"),
        ({"device": "tpu"}, "tpu"),
        ({"seed": -1}, "seed"),
    ],
)
@pytest.mark.parametrize("count", [0, 1])
def test_a_wrong_argument_is_a_value_error(package, arguments, message, count):
    with pytest.raises(ValueError, match=message):
        package.synthesize_batch(count, **arguments)


def test_a_missing_executable_is_named(package, monkeypatch):
    monkeypatch.setenv("FARM_EXECUTABLE", "/no/such/farm")
    with pytest.raises(package.FarmError, match="/no/such/farm"):
        package.generate_kernel("math")


def test_load_yields_each_record_once_and_in_its_split(package, dataset):
    def indices(split):
        return [record["metadata"]["index"] for record in package.load(str(dataset), split)]

    records = sorted(package.load(dataset), key=lambda record: record["metadata"]["index"])
    assert records == read_records(dataset)
    train, validation, test = map(indices, ["train", "validation", "test"])
    assert min(len(validation), len(test)) > 0
    assert sorted(train + validation + test) == list(range(300))


def test_load_refuses_a_split_that_is_not_there(package, make_dataset):
    with pytest.raises(ValueError, match="no test split"):
        package.load(make_dataset("-n", 1), "test")


def cut(path):
    path.write_bytes(path.read_bytes()[:-2])


@pytest.mark.parametrize(
    ("victim", "damage", "message"),
    [
        ("batch_00001/train.jsonl.zst", cut, "train.jsonl.zst.*cut short"),
        (
            "batch_00001/train.jsonl.zst",
            lambda path: flip_bit(path, -1),
            "train.jsonl.zst.*checksum",
        ),
        ("batch_00001/test.jsonl.zst", lambda path: path.unlink(), "test.jsonl.zst"),
        (
            "batch_00001/test.jsonl.zst",
            lambda path: shutil.copy(path.with_name("train.jsonl.zst"), path),
            "not the file that its manifest describes",
        ),
        (
            "batch_00001",
            lambda path: shutil.copytree(path.with_name("batch_00000"), path, dirs_exist_ok=True),
            "manifest of another batch",
        ),
        ("batch_00001/test.jsonl.zst", lambda path: path.unlink() or os.mkfifo(path), "not a file"),
        ("batch_00001/manifest.json", cut, "manifest.json"),
        ("batch_00002", shutil.rmtree, "200 records instead of 300"),
        ("generation_stats.json", lambda path: path.unlink(), "generation_stats.json"),
    ],
)
def test_load_refuses_a_damaged_dataset(package, dataset, tmp_path, victim, damage, message):
    copy = shutil.copytree(dataset, tmp_path / "copy")
    damage(copy / victim)
    with pytest.raises(package.FarmError, match=message):
        list(package.load(copy))


def test_load_reads_a_dataset_of_the_first_release(package):
    released = ROOT / "tests/dataset/fixtures/release_0.1"
    records = sorted(package.load(released), key=lambda record: record["metadata"]["index"])
    assert records == read_records(released)
