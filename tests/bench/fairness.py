"""Measures how fair `farm score` is: rewritten answers should pass, and changed ones should fail.

usage: fairness.py FARM [--count 300] [--seed 1] [--warp 1.10.1]

A change may leave the results as they were. One that passes is therefore graded again on other
inputs, and counts as missed if any of those tells it apart. The rest are printed, to be read.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Row = dict[str, Any]

OTHER_INPUTS = 5
CALL = re.compile(r"^( *)(var_\d+) = wp::(add|mul|div)\((var_\w+), (var_\w+)\);$", re.MULTILINE)
OPERATORS = {
    "wp::add(": "wp::sub(",
    "wp::sub(": "wp::add(",
    "wp::mul(": "wp::add(",
    "wp::min(": "wp::max(",
    "wp::max(": "wp::min(",
    "wp::sin(": "wp::cos(",
    "wp::bit_and(": "wp::bit_or(",
    "wp::bit_xor(": "wp::bit_or(",
    " < var": " > var",
    " > var": " < var",
    " == var": " != var",
}


def rewrite_function(code: str) -> str:
    """Fuses, reassociates and takes reciprocals, among floats that are assigned only once."""
    assigned = Counter(re.findall(r"(?:wp::assign\((var_\w+),|(var_\w+) = )", code))
    changing = {a or b for (a, b), count in assigned.items() if a or count > 1}
    floats = set(re.findall(r"wp::float32 (var_\w+)", code)) - changing
    made: dict[str, tuple[str, str, str]] = {}

    def rewritten(call: re.Match[str]) -> str:
        margin, result, operation, a, b = call.groups()
        if not {result, a, b} <= floats:
            return call[0]
        made[result] = (operation, a, b)
        if operation == "div":
            return f"{margin}{result} = {a} * (1.0f / {b});"
        for first, other in ((a, b), (b, a)):
            if operation == "add" and first in made and made[first][0] != "div":
                inner, x, y = made[first]
                value = f"fmaf({x}, {y}, {other})" if inner == "mul" else f"{x} + ({y} + {other})"
                return f"{margin}{result} = {value};"
        return call[0]

    return CALL.sub(rewritten, code)


def rewrite(code: str) -> str:
    functions = map(rewrite_function, re.split(r"(?<=\n}\n)", code))
    return re.sub(r"\bvar_(\d+)", r"t\1", "".join(functions))


def changes(code: str) -> Iterator[tuple[int, int, str]]:
    """Each change of one operator, index or constant: where it starts and ends, and its text."""
    for old, new in OPERATORS.items():
        for found in re.finditer(re.escape(old), code):
            yield *found.span(), new
    for found in re.finditer(r"wp::(?:address|array_store)\(var_\w+, (var_\w+)[,)]", code):
        yield *found.span(1), f"{found[1]} / 2"
    for found in re.finditer(r"const wp::(float|u?int)\d+ var_\d+ = (-?[\d.e-]+)", code):
        value = float(found[2])
        yield *found.span(2), str((value * 1.1 or 0.1) if found[1] == "float" else int(value) + 1)


def mutate(code: str, draw: random.Random) -> tuple[str, str]:
    """The changed code, and its changed line."""
    start, end, text = draw.choice(list(changes(code)))
    code = code[:start] + text + code[end:]
    return code, code[code.rfind("\n", 0, start) : code.find("\n", start)].strip()


def output_of(*command: object, given: str = "") -> list[Row]:
    result = subprocess.run(
        list(map(str, command)), input=given, stdout=subprocess.PIPE, text=True, check=True
    )
    return [json.loads(line) for line in result.stdout.splitlines()]


def as_lines(rows: list[Row]) -> str:
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def tasks_of(farm: Path, path: Path) -> list[Row]:
    task = ("--task", "python-to-cuda", "--clean")
    return output_of(farm, "export", path, "-f", "jsonl", *task, "-o", "-")


def grade(farm: Path, path: Path, tasks: list[Row], codes: list[str]) -> list[Row]:
    answers = [{"id": t["id"], "completion": code} for t, code in zip(tasks, codes, strict=True)]
    command = ("score", path, "-", "--task", "python-to-cuda", "--timeout", 5, "-o", "-")
    return output_of(farm, *command, given=as_lines(answers))


def is_told_apart(farm: Path, record: Row, code: str, folder: Path) -> bool:
    """A record's inputs follow from its source, so blank lines after it give other ones."""
    path = folder / "copies.jsonl"
    sources = (record["python_source"] + "\n" * (1 + n) for n in range(OTHER_INPUTS))
    path.write_text(as_lines([record | {"python_source": source} for source in sources]))
    verdicts = grade(farm, path, tasks_of(farm, path), [code] * OTHER_INPUTS)
    return any(found["verdict"] not in ("correct", "ungradable") for found in verdicts)


def measure(options: argparse.Namespace, folder: Path) -> None:
    farm, dataset = options.farm, folder / "dataset"
    run = ("-n", options.count, "-s", options.seed, "--warp", options.warp, "-o", dataset)
    subprocess.run([farm, *map(str, run)], check=True, capture_output=True)
    records = output_of(farm, "export", dataset, "-f", "jsonl", "-o", "-")
    tasks = tasks_of(farm, dataset)
    draw = random.Random(options.seed)
    mutants = [mutate(task["completion"], draw) for task in tasks]
    codes = [rewrite(task["completion"]) for task in tasks] + [code for code, _ in mutants]
    verdicts = grade(farm, dataset, tasks * 2, codes)

    counts: Counter[str] = Counter()
    for index, record in enumerate(records):
        rewritten, changed = verdicts[index], verdicts[len(records) + index]
        counts[f"rewritten: {rewritten['verdict']}"] += 1
        if rewritten["verdict"] != "correct":
            print(f"{index}: rewritten, {rewritten['verdict']}: {rewritten['reason']}")
        outcome = changed["verdict"]
        if outcome == "correct":
            code, line = mutants[index]
            outcome = "missed" if is_told_apart(farm, record, code, folder) else "no difference"
            print(f"{index}: changed, {outcome}: {line}")
        counts[f"changed: {outcome}"] += 1
    print(json.dumps(counts, indent=1, sort_keys=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("farm", type=Path)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--warp", default="1.10.1")
    with tempfile.TemporaryDirectory() as folder:
        measure(parser.parse_args(), Path(folder))


if __name__ == "__main__":
    main()
