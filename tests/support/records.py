"""Reads a dataset without farm's help."""

import json
from pathlib import Path

import zstandard


def read_text(path):
    """The uncompressed bytes of one *.jsonl.zst file."""
    with zstandard.ZstdDecompressor().stream_reader(
        Path(path).read_bytes(), read_across_frames=True
    ) as reader:
        return reader.read()


def data_files(dataset):
    return sorted(Path(dataset).glob("batch_*/*.jsonl.zst"))


def read_records(dataset):
    """Every record of every split, in index order."""
    lines = (line for path in data_files(dataset) for line in read_text(path).splitlines())
    return sorted(map(json.loads, lines), key=lambda record: record["metadata"]["index"])
