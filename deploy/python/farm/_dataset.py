"""Reads a dataset from disk."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ._executable import FarmError

Record = dict[str, Any]

SPLITS = ("train", "validation", "test")
READ_BYTES = 1 << 16
REPAIR = "`farm resume` finishes or mends a dataset"


def load(dir: str | os.PathLike[str], split: str | None = None) -> Iterator[Record]:
    """The records of a dataset, or of one of its splits, batch by batch in bounded memory.

    A dataset that is unfinished or damaged raises FarmError.
    """
    if split not in (None, *SPLITS):
        raise ValueError(f"unknown split {split!r}: choose from {', '.join(SPLITS)}")
    files = [path for name, path in _files(Path(dir).expanduser()) if split in (None, name)]
    return (json.loads(line) for path in files for line in _lines(path))


def _files(dataset: Path) -> list[tuple[str, Path]]:
    """Each file of records, with its split. The manifests must add up to the whole dataset."""
    batches = sorted(dataset.glob("batch_" + "[0-9]" * 5))
    if not batches:
        raise FarmError(f"{dataset} is not a farm dataset: it holds no batch")
    path = dataset / "generation_stats.json"
    files, found = [], 0
    try:
        total = json.loads(path.read_bytes())["total_pairs"]
        for batch in batches:
            path = batch / "manifest.json"
            manifest = json.loads(path.read_bytes())
            found += manifest["count"]
            files += [(name, batch / f"{name}.jsonl.zst") for name in manifest["splits"]]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise _unreadable(path, error) from None
    if found != total:
        raise FarmError(f"{dataset} holds {found} records instead of {total}; {REPAIR}")
    return files


def _unreadable(path: Path, error: Exception) -> FarmError:
    cause = error.strerror if isinstance(error, OSError) else error
    return FarmError(f"cannot read {path} ({cause}); {REPAIR}")


def _lines(path: Path) -> Iterator[bytes]:
    rest = b""
    for text in _decompressed(path):
        *lines, rest = (rest + text).split(b"\n")
        yield from lines


def _decompressed(path: Path) -> Iterator[bytes]:
    """Frame by frame, because zstandard's own reader takes a cut file for a whole one."""
    import zstandard  # Here, so that the rest of the package works from a checkout without it.

    frame = zstandard.ZstdDecompressor().decompressobj()
    try:
        with path.open("rb") as file:
            while data := (frame.unused_data or file.read(READ_BYTES)):
                if frame.eof:
                    frame = zstandard.ZstdDecompressor().decompressobj()
                yield frame.decompress(data)
        if not frame.eof:
            raise zstandard.ZstdError("it is cut short")
    except (OSError, zstandard.ZstdError) as error:
        raise _unreadable(path, error) from None
