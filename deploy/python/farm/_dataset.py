"""Reads a dataset from disk."""

import errno
import json
import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._executable import FarmError

Record = dict[str, Any]

SPLITS = ("train", "validation", "test")
READ_BYTES = 1 << 16
REPAIR = "`farm resume` finishes or mends a dataset"


@dataclass(frozen=True)
class _File:
    path: Path
    split: str
    records: int
    text_bytes: int


def load(dir: str | os.PathLike[str], split: str | None = None) -> Iterator[Record]:
    """The records of a dataset, or of one of its splits, batch by batch in bounded memory.

    A dataset that is unfinished or damaged raises FarmError.
    """
    if split not in (None, *SPLITS):
        raise ValueError(f"unknown split {split!r}: choose from {', '.join(SPLITS)}")
    files = [file for file in _files(Path(dir).expanduser()) if split in (None, file.split)]
    if not files:
        raise ValueError(f"{dir} has no {split} split")
    return (record for file in files for record in _records(file))


def _files(dataset: Path) -> list[_File]:
    """Each file of records. The manifests must be of one run, and add up to the whole dataset."""
    batches = sorted(dataset.glob("batch_" + "[0-9]" * 5))
    if not batches:
        raise FarmError(f"{dataset} is not a farm dataset: it holds no batch")
    path = dataset / "generation_stats.json"
    files, found, settings = [], 0, None
    try:
        total = json.loads(_regular(path).read_bytes())["total_pairs"]
        for batch in batches:
            path = batch / "manifest.json"
            manifest = json.loads(_regular(path).read_bytes())
            settings = settings or manifest["settings"]
            if manifest["settings"] != settings:
                raise ValueError(f"it is from another run than {batches[0].name}")
            if manifest["first_index"] != int(batch.name[-5:]) * manifest["plan"]["batch_size"]:
                raise ValueError("it is the manifest of another batch")
            found += manifest["count"]
            files += [
                _File(batch / f"{name}.jsonl.zst", name, facts["records"], facts["text_bytes"])
                for name, facts in manifest["splits"].items()
            ]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise _unreadable(path, error) from None
    if found != total:
        raise FarmError(f"{dataset} holds {found} records instead of {total}; {REPAIR}")
    return files


def _regular(path: Path) -> Path:
    """Opening a named pipe would wait for ever."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise OSError(errno.EINVAL, "it is not a file")
    return path


def _records(file: _File) -> Iterator[Record]:
    records = text_bytes = 0
    try:
        for line in _lines(file.path):
            records, text_bytes = records + 1, text_bytes + len(line) + 1
            yield json.loads(line)
        if (records, text_bytes) != (file.records, file.text_bytes):
            raise ValueError("it is not the file that its manifest describes")
    except ValueError as error:
        raise _unreadable(file.path, error) from None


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
        with _regular(path).open("rb") as file:
            while data := (frame.unused_data or file.read(READ_BYTES)):
                if frame.eof:
                    frame = zstandard.ZstdDecompressor().decompressobj()
                yield frame.decompress(data)
        if not frame.eof:
            raise zstandard.ZstdError("it is cut short")
    except (OSError, zstandard.ZstdError) as error:
        raise _unreadable(path, error) from None
