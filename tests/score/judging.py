"""Grades many answers in one run of `farm score`, which prepares each record once."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

SUBJECTS = Path(__file__).parent / "kernels/subjects.py"


@dataclass
class Case:
    subject: str
    code: str
    verdict: str
    reason: str = ""  # a pattern that it must contain


def tasks_by_name(farm, dataset, task):
    text = farm("export", dataset, "-f", "jsonl", "--task", task, "-o", "-").stdout
    return {row["metadata"]["kernel_name"]: row for row in map(json.loads, text.splitlines())}


def grade(farm, dataset, task, cases, folder, *options, **settings):
    """The verdict of each case, by its name."""
    tasks = tasks_by_name(farm, dataset, task)
    answers = "".join(
        json.dumps({"id": tasks[case.subject]["id"], "completion": f"```cuda\n{case.code}\n```"})
        + "\n"
        for case in cases.values()
    )
    output = folder / "verdicts.jsonl"
    farm("score", dataset, "-", "--task", task, "-o", output, *options, input=answers, **settings)
    return dict(zip(cases, map(json.loads, output.read_text().splitlines()), strict=True))


def check(case, found):
    assert found["verdict"] == case.verdict, found
    assert re.search(case.reason, found["reason"]), found
