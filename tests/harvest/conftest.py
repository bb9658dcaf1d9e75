import json
import shutil
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.records import read_records

CLOTH = Path(__file__).parent / "kernels/cloth"


@dataclass
class Harvest:
    path: Path
    said: str

    @property
    def records(self):
        return read_records(self.path)

    @property
    def report(self):
        return json.loads((self.path / "harvest_report.json").read_text())

    @property
    def places(self):
        return [record["metadata"]["source"] for record in self.records]


@pytest.fixture(scope="session")
def harvest(farm, tmp_path_factory):
    """`harvest(source, *options)` makes a new dataset."""

    def make(*arguments, program=farm, **keywords):
        path = tmp_path_factory.mktemp("harvest") / "dataset"
        return Harvest(path, program("harvest", *arguments, "-o", path, **keywords).stdout)

    return make


@pytest.fixture(scope="session")
def write_project(tmp_path_factory):
    """`write_project({"a/b.py": text})` gives the folder."""

    def write(files):
        folder = tmp_path_factory.mktemp("project")
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            data = text if isinstance(text, bytes) else textwrap.dedent(text).encode()
            (folder / name).write_bytes(data)
        return folder

    return write


@pytest.fixture
def cloth(tmp_path):
    """A copy of a small project, with three kernels."""
    return shutil.copytree(CLOTH, tmp_path / "cloth-project")
