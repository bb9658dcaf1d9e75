"""Exports records for the functions that train and score on them."""

import os
from pathlib import Path

from ._executable import run

AnyPath = str | os.PathLike[str]


def as_argument(path: AnyPath) -> str:
    """A relative path might begin with a dash."""
    return str(Path(path).expanduser().absolute())


def export(path: AnyPath, output: Path, *options: str) -> Path:
    run("export", as_argument(path), "--ids", "--output", str(output), *options)
    return output
