"""A record under test, and the ways in which one can fail."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

PRELUDE = "import warp as wp\n\n"
FIELD_PREFIX = {"cuda": "cuda", "cpu": "cpp"}
CODE_PARTS = ("support", "forward", "backward")


class Check(Enum):
    COMPARE = auto()
    COMPILE = auto()
    RUN = auto()


class Fault(Exception):
    """What is wrong with a record, in words for the user."""


@dataclass(frozen=True)
class Line:
    """One line of the input, as farm sends it: where it stands, a tab, and its text."""

    number: int
    data: bytes

    @property
    def place(self) -> str:
        return self.data.partition(b"\t")[0].decode(errors="replace").strip()


@dataclass(frozen=True)
class Verdict:
    line_number: int
    label: str
    check: Check
    fault: str | None


@dataclass(frozen=True)
class Record:
    line: Line
    source: str
    code: dict[str, str]
    metadata: dict[str, Any]

    @staticmethod
    def parse(line: Line) -> "Record":
        try:
            fields = json.loads(line.data.partition(b"\t")[2].decode())
        except (ValueError, RecursionError) as error:
            raise Fault(f"the line is not JSON: {error}") from None
        if not isinstance(fields, dict) or "python_source" not in fields:
            raise Fault("the line is not a record: it has no python_source")
        names = [f"{prefix}_{part}" for prefix in FIELD_PREFIX.values() for part in CODE_PARTS]
        # A null stands for a missing key, as tables write it.
        code = {name: fields[name] for name in names if fields.get(name) is not None}
        for name in ["python_source", *code]:
            if not isinstance(fields[name], str):
                raise Fault(f"{name} is not a string")
        metadata = fields.get("metadata", {})
        if not isinstance(metadata, dict):
            raise Fault("metadata is not an object")
        if _has_misplaced_cuda(code, metadata):
            code = {name.replace("cpp_", "cuda_"): text for name, text in code.items()}
        return Record(line, fields["python_source"], code, metadata)

    @property
    def devices(self) -> list[str]:
        """The devices whose code the record holds, or claims to."""
        return [
            device
            for device, prefix in FIELD_PREFIX.items()
            if self.metadata.get("device") in (device, "both")
            or any(name.startswith(prefix) for name in self.code)
        ]

    @property
    def backward(self) -> bool:
        return any(name.endswith("_backward") for name in self.code)

    def verdict(self, check: Check, fault: str | None = None) -> Verdict:
        facts = [
            f"{key} {self.metadata[key]}" for key in ("index", "category") if key in self.metadata
        ]
        label = self.line.place + (f" ({', '.join(facts)})" if facts else "")
        return Verdict(self.line.number, label, check, fault)

    @contextmanager
    def saved(self) -> Iterator[Path]:
        """The record's module as a file, since Warp reads source from disk."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "kernel.py")
            path.write_bytes((PRELUDE + self.source).encode())
            yield path


def _has_misplaced_cuda(code: dict[str, str], metadata: dict[str, Any]) -> bool:
    """The flat export, like older data, keeps CUDA code under the CPU's keys."""
    return "cuda_forward" not in code and (
        metadata.get("device") == "cuda" or "_cuda_kernel_forward(" in code.get("cpp_forward", "")
    )
