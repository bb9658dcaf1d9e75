"""Grades a model's answers with `farm score`."""

import json
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from ._executable import flag, run
from ._tasks import AnyPath, as_argument, export

# Any verdict that is not here earns nothing. Running at all is worth a little, so that a model
# which solves nothing yet has something to climb.
REWARDS = {"correct": 1.0, "wrong": 0.1, "crashed": 0.05, "timed_out": 0.05}


class Verdict(TypedDict):
    id: str
    verdict: str
    reason: str


def score(
    path: AnyPath,
    answers: AnyPath | Iterable[Mapping[str, Any]],
    *,
    task: str,
    workers: int | None = None,
    timeout: int | None = None,
    gpu: bool = False,
    sandbox: bool = True,
) -> list[Verdict]:
    """The verdict of each answer, in their order.

    `answers` is a file, or mappings with an `id` and a `completion`.
    """
    return _score(path, answers, _options(task, workers, timeout, gpu, sandbox), {})


class Reward:
    """A reward function for TRL's GRPOTrainer. `reward` makes one."""

    def __init__(self, path: AnyPath, options: list[str]) -> None:
        self.__name__ = "farm"  # TRL logs rewards under it
        self._options = options
        self._folder = Path(tempfile.mkdtemp(prefix="farm-reward-"))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self._records = export(path, self._folder / "records.jsonl", "--format", "jsonl")
        self._places = _index(self._records)

    def __call__(self, completions: Sequence[Any], **columns: Any) -> list[float]:
        if "id" not in columns:
            raise ValueError("the dataset needs the column `id`, which farm.to_dataset gives it")
        verdicts = self.verdicts(columns["id"], completions)
        return [REWARDS.get(found["verdict"], 0.0) for found in verdicts]

    def verdicts(self, ids: Sequence[str], completions: Sequence[Any]) -> list[Verdict]:
        """Hands farm only the records that are asked about, and keeps its compiled headers."""
        if unknown := [name for name in ids if name not in self._places]:
            raise ValueError(f"no record has the id {unknown[0]!r}")
        answers = [{"id": a, "completion": b} for a, b in zip(ids, completions, strict=True)]
        with (
            self._records.open("rb") as records,
            tempfile.NamedTemporaryFile(dir=self._folder, suffix=".jsonl") as chosen,
        ):
            for place in (place for name in dict.fromkeys(ids) for place in self._places[name]):
                records.seek(place)
                chosen.write(records.readline())
            chosen.flush()
            cache = {"FARM_CACHE": str(self._folder / "cache")}
            return _score(chosen.name, answers, self._options, cache)


def reward(
    path: AnyPath,
    *,
    task: str,
    workers: int | None = None,
    timeout: int | None = None,
    gpu: bool = False,
    sandbox: bool = True,
) -> Reward:
    """A function `(completions, **columns) -> list[float]` that grades answers to these records."""
    return Reward(path, _options(task, workers, timeout, gpu, sandbox))


def _options(
    task: str, workers: int | None, timeout: int | None, gpu: bool, sandbox: bool
) -> list[str]:
    numbers = {"workers": workers, "timeout": timeout}
    flags = {"--gpu": flag("gpu", gpu), "--no-sandbox": not flag("sandbox", sandbox)}
    return [
        f"--task={task}",
        *(f"--{name}={value}" for name, value in numbers.items() if value is not None),
        *(name for name, is_set in flags.items() if is_set),
    ]


def _index(records: Path) -> dict[str, list[int]]:
    """Where each id's lines start. An export puts the id first, so the rest need not be parsed."""
    places: dict[str, list[int]] = {}
    place = 0
    with records.open("rb") as lines:
        for line in lines:
            places.setdefault(line.split(b'"', 4)[3].decode(), []).append(place)
            place += len(line)
    return places


def _score(
    path: AnyPath,
    answers: AnyPath | Iterable[Mapping[str, Any]],
    options: list[str],
    env: dict[str, str],
) -> list[Verdict]:
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        if not isinstance(answers, str) and isinstance(answers, Iterable):
            for answer in answers:
                print(json.dumps({key: answer[key] for key in ("id", "completion")}), file=file)
            file.flush()
            if file.tell() == 0:
                return []
            answers = file.name
        text = run("score", as_argument(path), as_argument(answers), "-o", "-", *options, env=env)
    return [json.loads(line) for line in text.split("\n") if line]
