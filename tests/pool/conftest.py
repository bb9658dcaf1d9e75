"""One small run, which the tests disturb in various ways."""

from dataclasses import dataclass, field
from pathlib import Path

import pytest

from support.processes import wait_until
from support.program import Program
from support.records import read_records

SETTINGS = ["-n", 60, "-b", 10, "--size", "small"]
TROUBLED_RECORD = 35


@dataclass
class Run:
    farm: Program
    folder: Path
    undisturbed: list
    started: list = field(default_factory=list)

    @property
    def output(self):
        return self.folder / "data"

    @property
    def marker(self):
        return self.folder / "mischief-done"

    def arguments(self, *options):
        return [*SETTINGS, "-o", self.output, *options]

    def mischief(self, ending, sent=b"", once=True):
        """The environment for worker/jobs/mischief.h. It strikes in records 30 to 39."""
        order = {"FARM_MISCHIEF": f"{TROUBLED_RECORD} {ending} {sent.hex()}"}
        return order | ({"FARM_MISCHIEF_ONCE": self.marker} if once else {})

    def __call__(self, *options, **keywords):
        return self.farm(*self.arguments(*options), **keywords)

    def start_stuck(self, *options, program=None, **keywords):
        """Returns once one of two workers hangs, and all batches but its own are finished."""
        process = (program or self.farm).start(
            *self.arguments("-w", 2, *options), env=self.mischief("hang"), **keywords
        )
        self.started.append(process)
        wait_until(lambda: self.marker.exists() and self.batches() == [0, 1, 2, 4, 5])
        return process

    def batches(self):
        return sorted(int(path.name[-5:]) for path in self.output.glob("batch_" + "[0-9]" * 5))

    def assert_complete(self):
        assert read_records(self.output) == self.undisturbed

    def assert_resumes(self):
        self()
        self.assert_complete()


@pytest.fixture(scope="session")
def undisturbed(make_dataset):
    records = read_records(make_dataset(*SETTINGS, "-w", 1))
    assert len(records) == 60
    return records


@pytest.fixture
def run(faulty_farm, tmp_path, undisturbed):
    run = Run(faulty_farm, tmp_path, undisturbed)
    yield run
    for process in run.started:
        with process:
            process.kill()
