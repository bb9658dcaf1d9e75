"""Compares, damages and forges datasets without farm's help."""

import hashlib
import json
from pathlib import Path

import xxhash
import zstandard

from support.records import data_files, read_text

TIMINGS = ("generation_time_seconds", "pairs_per_second")


def texts(dataset):
    """The uncompressed bytes of each data file, by its path in the dataset."""
    return {str(path.relative_to(dataset)): read_text(path) for path in data_files(dataset)}


def lines(dataset):
    """Every record's line, in index order."""
    found = (line for text in texts(dataset).values() for line in text.splitlines(keepends=True))
    return sorted(found, key=lambda line: json.loads(line)["metadata"]["index"])


def sha256(dataset):
    return hashlib.sha256(b"".join(lines(dataset))).hexdigest()


def read_stats(dataset):
    return json.loads((dataset / "generation_stats.json").read_text())


def outcome(dataset):
    """All that two runs must agree on: names, text, stats but for timings, plan and card."""
    return {
        "names": sorted(str(path.relative_to(dataset)) for path in dataset.rglob("*")),
        "texts": {name: hashlib.sha256(text).hexdigest() for name, text in texts(dataset).items()},
        "stats": {key: value for key, value in read_stats(dataset).items() if key not in TIMINGS},
        "plan": (dataset / "run.json").read_text(),
        "card": (dataset / "README.md").read_text(),
    }


def snapshot(folder):
    """Differs afterwards if any file was written, even with the same bytes."""
    return {
        str(path.relative_to(folder)): (path.read_bytes(), path.stat().st_mtime_ns)
        for path in Path(folder).rglob("*")
        if path.is_file()
    }


def assert_nothing_partial(dataset, true_lines):
    """Whatever a reader could find, hidden folders included, is whole and true."""
    for path in dataset.rglob("*.jsonl.zst"):
        found = read_text(path).splitlines(keepends=True)
        assert found and set(found) <= set(true_lines), path
        assert is_whole_frame(path.read_bytes()), path
    for path in dataset.rglob("*.json"):
        json.loads(path.read_text())
    for folder in dataset.glob("batch_*"):
        assert (folder / "manifest.json").exists(), folder


def is_whole_frame(stored):
    decompressor = zstandard.ZstdDecompressor().decompressobj()
    decompressor.decompress(stored)
    return decompressor.eof


def checksum(document):
    values = {key: value for key, value in document.items() if key != "checksum"}
    return "xxh3:" + xxhash.xxh3_64_hexdigest(json.dumps(values, separators=(",", ":")).encode())


def forge(path, change):
    """Applies `change` to a manifest or run.json, and gives it the checksum to match."""
    document = json.loads(path.read_text())
    change(document)
    path.write_text(json.dumps(document | {"checksum": checksum(document)}))


def sealed_files(dataset):
    return [dataset / "run.json", *dataset.glob("batch_*/manifest.json")]


def flip_bit(path, position=None):
    """In the middle, unless told. A zstd file's last four bytes are its checksum."""
    data = bytearray(path.read_bytes())
    data[len(data) // 2 if position is None else position] ^= 1
    path.write_bytes(data)


def cut(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
