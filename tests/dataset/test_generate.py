"""What a run writes, and that it depends on nothing but the settings."""

import json
import os
import subprocess
from collections import Counter

import pytest
import xxhash
import zstandard

from support.datasets import checksum, lines, outcome, read_stats, sealed_files, snapshot, texts
from support.records import data_files, read_records, read_text


def digest(text_lines):
    return f"xxh3:{sum(map(xxhash.xxh3_64_intdigest, text_lines)) % 2**64:016x}"


def test_the_default_run_has_the_documented_layout(farm, tmp_path):
    result = farm(cwd=tmp_path)
    dataset = tmp_path / "data/production"
    assert outcome(dataset)["names"] == [
        ".farm-lock",
        "README.md",
        "batch_00000",
        "batch_00000/manifest.json",
        "batch_00000/train.jsonl.zst",
        "generation_stats.json",
        "run.json",
    ]
    assert [record["metadata"]["index"] for record in read_records(dataset)] == list(range(1000))
    assert "Generated 1,000 pairs in" in result.stdout
    assert "data/production is complete: 1,000 pairs in 1 batch\n" in result.stdout


def test_the_stats_describe_the_records(model):
    stats = read_stats(model.path)
    counts = Counter(record["metadata"]["category"] for record in read_records(model.path))
    assert Counter(stats["categories"]) == counts
    assert (stats["total_pairs"], stats["device"], stats["seed"]) == (45, "cuda", 42)
    assert stats["pairs_per_second"] == pytest.approx(
        45 / stats["generation_time_seconds"], abs=0.1
    )
    assert stats["text_bytes"] == sum(map(len, lines(model.path)))
    assert stats["stored_bytes"] == sum(path.stat().st_size for path in data_files(model.path))
    assert stats["digest"] == digest(lines(model.path))


def test_manifests_describe_their_files_as_documented(model):
    for path in data_files(model.path):
        manifest = json.loads((path.parent / "manifest.json").read_text())
        text = read_text(path).splitlines(keepends=True)
        assert manifest["splits"][path.name.split(".")[0]] == {
            "records": len(text),
            "text_bytes": sum(map(len, text)),
            "digest": digest(text),
            "stored_bytes": path.stat().st_size,
            "stored_hash": "xxh3:" + xxhash.xxh3_64_hexdigest(path.read_bytes()),
        }
        indices = [json.loads(line)["metadata"]["index"] for line in text]
        assert indices == sorted(indices)
        assert all(0 <= index - manifest["first_index"] < manifest["count"] for index in indices)
    for path in sealed_files(model.path):
        document = json.loads(path.read_text())
        assert document["checksum"] == checksum(document)


@pytest.mark.parametrize(
    ("workers", "batch_size", "level"), [(1, 10, 1), (2, 7, 3), (32, 1, 1), (3, 1000, 9)]
)
def test_workers_batch_size_and_level_do_not_change_the_data(
    farm, model, out, workers, batch_size, level
):
    farm(*model.command, "-o", out, "-w", workers, "-b", batch_size, "--level", level)
    assert lines(out) == lines(model.path)
    assert read_stats(out)["digest"] == read_stats(model.path)["digest"]
    assert read_stats(out)["splits"] == read_stats(model.path)["splits"]


def test_a_batch_too_large_to_hold_is_one_frame_of_the_same_data(farm, tmp_path):
    """The small batches are compressed whole. The large one is streamed, and its kernels are
    generated in more than one go."""
    for size in (300, 1500):
        farm("-n", 1500, "-b", size, "-o", tmp_path / str(size))
    stored = (tmp_path / "1500/batch_00000/train.jsonl.zst").read_bytes()
    first_frame = zstandard.ZstdDecompressor().decompressobj().decompress(stored)
    assert len(first_frame) > 11 << 20
    assert first_frame == b"".join(texts(tmp_path / "300").values())


def test_splits_share_no_shape_and_have_no_empty_file(farm, model, out):
    farm("--size", "small", "-n", 300, "-b", 5, "--split", "80/10/10", "-o", out)
    shapes = {"train": set(), "validation": set(), "test": set()}
    for name, text in texts(out).items():
        assert text
        split = name.split("/")[1].split(".")[0]
        shapes[split] |= {json.loads(line)["metadata"]["shape"] for line in text.splitlines()}
    assert all(shapes.values())
    assert sum(map(len, shapes.values())) == len(set.union(*shapes.values()))
    assert lines(out)[:45] == lines(model.path)


def test_the_command_that_status_shows_makes_the_same_dataset(farm, tmp_path, out):
    options = ["-s", 4294967295, "-d", "both", "--backward", "--split", "99.5/0.25/0.25", "-b", 4]
    farm("-n", 9, "-c", "math:3,vector", "--size", "small", *options, "-o", out)
    command = farm("status", out).stdout.splitlines()[-1].partition("with: farm ")[2]
    farm(*command.split(), "-o", tmp_path / "again")
    assert outcome(tmp_path / "again") == outcome(out)


@pytest.mark.parametrize("first", [1, 20, 25, 44])
def test_a_larger_count_extends(farm, model, out, first):
    farm(*model.settings, "-n", first, "-o", out)
    full_batches = {
        name: file
        for name, file in snapshot(out).items()
        if name.startswith("batch_") and int(name[6:11]) < first // 10
    }
    farm(*model.command, "-o", out)
    model.assert_same(out)
    assert full_batches.items() <= snapshot(out).items()


@pytest.mark.parametrize("size", [("-n", 45), ("-n", 12), ("--target-size", "1kB")])
def test_asking_for_no_more_writes_nothing(farm, model, copy, size):
    before = snapshot(copy)
    result = farm(*model.settings, *size, "-o", copy)
    assert snapshot(copy) == before
    assert "Nothing to generate" in result.stdout
    assert ("keeps its count of 45" in result.stderr) == (size == ("-n", 12))


@pytest.mark.parametrize(("workers", "batch_size"), [(1, 10), (8, 4), (2, 1000)])
@pytest.mark.parametrize(("records", "extra"), [(0, 1), (20, 0), (20, 1), (37, -1)])
def test_a_target_size_ends_at_the_first_record_that_reaches_it(
    farm, model, out, workers, batch_size, records, extra
):
    true_lines = lines(model.path)
    target = sum(map(len, true_lines[:records])) + extra
    farm(*model.settings, "--target-size", target, "-w", workers, "-b", batch_size, "-o", out)
    assert lines(out) == true_lines[: records + (extra > 0)]
    assert not list(out.glob(".staging*"))
    farm("status", out)


def test_a_target_size_extends_and_is_extended(farm, model, out):
    sizes = [len(line) for line in lines(model.path)]
    farm(*model.settings, "--target-size", sum(sizes[:13]), "-o", out)
    farm(*model.settings, "-n", 24, "-o", out)
    farm(*model.settings, "--target-size", sum(sizes), "-o", out)
    model.assert_same(out)


def test_too_many_batches_are_refused(farm, out):
    assert "--batch-size of 10 or more" in farm("-n", "1M", "-b", 1, "-o", out, status=2).stderr
    assert not out.exists()
    result = farm("--target-size", "900GB", "--size", "small", "-b", 500, "-o", out, status=1)
    assert "need a --batch-size of" in result.stderr and not out.exists()


def test_the_advice_can_be_pasted_into_a_shell(farm, model, tmp_path):
    name = "-it's $HOME; é"
    farm(*model.command, f"--output={name}", cwd=tmp_path)
    (tmp_path / name / "generation_stats.json").unlink()
    advice = farm("status", "--", name, cwd=tmp_path, status=1).stdout.splitlines()[-1]
    environment = os.environ | {"PATH": str(farm.path.parent)}
    subprocess.run(advice.partition(": ")[2], shell=True, cwd=tmp_path, env=environment, check=True)
    model.assert_same(tmp_path / name)
