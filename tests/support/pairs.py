"""Writes and reads records in the forms that people keep them in."""

import json
from pathlib import Path

import zstandard

from support.records import read_text


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def write_lines(path, records):
    """Writes JSON Lines, compressed if the name ends in .zst, and returns the path."""
    text = as_lines(records)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(zstandard.compress(text) if Path(path).suffix == ".zst" else text)
    return path


def read_lines(path):
    text = read_text(path) if Path(path).suffix == ".zst" else Path(path).read_bytes()
    return [json.loads(line) for line in text.splitlines()]


def bare_pair(source="x = 1\n", code="", **metadata):
    """The least that counts as a record. Its code need not belong to its source."""
    return {"python_source": source, "cuda_forward": code, "metadata": metadata}


def unchecked_pair(source="x = 1\n", code="", **metadata):
    """One that `export --keep-unchecked` takes, since it is of a Warp that farm does not know."""
    return bare_pair(source, code, warp_version="0.9.0", **metadata)
