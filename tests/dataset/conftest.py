"""One small dataset that the tests copy, disturb and compare with."""

import contextlib
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.datasets import outcome
from support.processes import wait_until


@dataclass(frozen=True)
class Model:
    path: Path
    settings: tuple = ("-b", 10, "--split", "60/20/20", "--size", "small", "-w", 2)
    count: int = 45

    @property
    def command(self):
        return (*self.settings, "-n", self.count)

    def assert_same(self, dataset):
        assert outcome(dataset) == outcome(self.path)


@pytest.fixture(scope="session")
def model(farm, tmp_path_factory):
    """An undisturbed run: four full batches and a short one."""
    made = Model(tmp_path_factory.mktemp("model"))
    farm(*made.command, "-o", made.path)
    return made


@pytest.fixture
def out(tmp_path):
    """Where a dataset is to go."""
    return tmp_path / "out"


@pytest.fixture
def copy(model, out):
    return shutil.copytree(model.path, out)


@pytest.fixture
def stalled(faulty_farm):
    """`with stalled(index, awaited, *arguments)`: a run that hangs at a record, then is killed."""

    @contextlib.contextmanager
    def run(index, awaited, *arguments):
        with faulty_farm.start(*arguments, env={"FARM_MISCHIEF": f"{index} hang"}) as process:
            try:
                wait_until(lambda: all(path.exists() for path in awaited))
                yield process
            finally:
                process.kill()

    return run
