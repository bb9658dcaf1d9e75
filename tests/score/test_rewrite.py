"""The task `rewrite`: which variants are paired, and what an answer must show."""

import json
import re

import pytest

from score.judging import Case, check

pytestmark = pytest.mark.slow

TASK = ("--task", "rewrite")


def exported(farm, path, *options):
    text = farm("export", path, "-o", "-", "-f", *options).stdout
    return [json.loads(line) for line in text.splitlines()]


def write(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def old_code(task):
    return task["prompt"].split("\n\n", 1)[1]


def verdicts(farm, path, answers):
    lines = "".join(f"{json.dumps({'id': a['id'], 'completion': b})}\n" for a, b in answers)
    text = farm("score", path, "-", *TASK, "-o", "-", input=lines).stdout
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture(scope="module")
def dataset(make_dataset):
    return make_dataset("-n", 600, "--kind", "variants", "--split", "60/20/20")


@pytest.fixture(scope="module")
def records(farm, dataset):
    return exported(farm, dataset, "jsonl", "--ids")


@pytest.fixture(scope="module")
def tasks(farm, dataset):
    return exported(farm, dataset, "jsonl", *TASK)


def task_of(tasks, algorithm, technique):
    found = ((task, task["metadata"]) for task in tasks)
    return next(t for t, m in found if (m["algorithm"], m["technique"]) == (algorithm, technique))


def test_most_groups_give_a_pair_of_two_members(records, tasks):
    by_source = {(row["metadata"]["group"], row["python_source"]): row for row in records}
    for task in tasks:
        group = task["metadata"]["group"]
        old, new = by_source[group, old_code(task)], by_source[group, task["completion"]]
        assert new["id"] == task["id"] != old["id"]
    groups = [{row["metadata"]["group"] for row in rows} for rows in (tasks, records)]
    assert len(groups[0]) > 0.8 * len(groups[1])


def test_a_prompt_states_the_shapes_and_both_launches(records, tasks):
    def axes(amounts):
        return re.sub("[-+*]", r" \g<0> ", f"[{', '.join(map(str, amounts))}]")

    def call(launch):
        size = axes(launch["size"])
        return f"_tiled(dim={size}, block_dim=256)" if launch.get("tiled") else f"(dim={size})"

    launches = {row["python_source"]: json.loads(row["metadata"]["launch"]) for row in records}
    for task in tasks:
        new, old = json.loads(task["metadata"]["launch"]), launches[old_code(task)]
        assert re.findall(r"launched by wp.launch(.*)\.\n", task["prompt"]) == [
            call(new),
            call(old),
        ]
        assert new["arguments"] == old["arguments"]
        for array in (each for each in new["arguments"] if "shape" in each):
            assert array["name"] + axes(array["shape"]) in task["prompt"]


def test_chats_and_filters_have_the_same_pairs(farm, dataset, tasks):
    for chat, task in zip(exported(farm, dataset, "chat", *TASK), tasks, strict=True):
        question, answer = (message["content"] for message in chat["messages"])
        assert question.split("\n\n", 1)[1] == task["prompt"] and answer == task["completion"]
    lengths = [len(task["prompt"] + task["completion"]) for task in tasks]
    limit = sorted(lengths)[len(tasks) // 2]
    assert exported(farm, dataset, "jsonl", *TASK, "--max-length", limit) == [
        task for task, length in zip(tasks, lengths, strict=True) if length <= limit
    ]


def test_groups_are_paired_across_batches(farm, make_dataset, tasks):
    cut = make_dataset("-n", 600, "--kind", "variants", "--split", "60/20/20", "--batch-size", 101)
    assert sorted(exported(farm, cut, "jsonl", *TASK), key=str) == sorted(tasks, key=str)


def check_own_answers_and_echoes(farm, dataset, tasks):
    answers = [(task, code) for task in tasks for code in (task["completion"], old_code(task))]
    found = verdicts(farm, dataset, answers)
    assert [each for each in found[::2] if each["verdict"] != "correct"] == []
    for echo in found[1::2]:
        assert echo["verdict"] != "correct" and "the technique is" in echo["reason"], echo


def test_a_change_of_launch_is_graded(farm, dataset, tasks):
    check_own_answers_and_echoes(farm, dataset, [task_of(tasks, "array_sum", "tile_reduction")])


@pytest.mark.thorough
def test_each_technique_takes_its_own_answer_and_no_echo(farm, dataset, tasks):
    one_of_each = {task["prompt"].split(".")[0]: task for task in tasks}
    check_own_answers_and_echoes(farm, dataset, list(one_of_each.values()))


MEDIAN = """
@wp.kernel
def median(x: wp.array(dtype=float), y: wp.array(dtype=float)):
    i = wp.tid()
    a, b, c = x[i], x[i + 1], x[i + 2]
    """
BY_SELECTS = "wp.where((a - b) * (a - c) <= 0.0, a, wp.where((b - a) * (b - c) <= 0.0, b, c))"
BY_EXTREMA = "wp.clamp(c, wp.min(a, b), wp.max(a, b))"
LOW, HIGH = "0.5 * (a + b - wp.abs(a - b))", "0.5 * (a + b + wp.abs(a - b))"
BY_MAGNITUDES = f"0.5 * (a + b + wp.abs(c - {LOW}) - wp.abs(c - {HIGH}))"
UNUSED = "results are right, but .* must come from `wp.where`$"
SELECTS = [
    (f"y[i] = {BY_SELECTS}", "correct", "^$"),
    (f"y[i] = -{BY_SELECTS}", "wrong", r"^(?!.*technique).*\[\d+\]"),
    (f"y[i] = {BY_EXTREMA}", "wrong", "must come from `wp.where`, and .* not use `wp.min`"),
    (f"y[i] = wp.where(i < 0, a, {BY_EXTREMA})", "wrong", "right, but .* must not use `wp.min`"),
    (f"unused = {BY_SELECTS}\n    y[i] = {BY_MAGNITUDES}", "wrong", UNUSED),
    (f"y[i + 99999] = {BY_EXTREMA}", "crashed", "^the technique is selects.*; also, "),
]


def test_an_answer_needs_both_the_results_and_the_technique(farm, dataset, tasks):
    task = task_of(tasks, "median_of_three_ways", "selects")
    cases = [Case("median", MEDIAN + body, verdict, reason) for body, verdict, reason in SELECTS]
    found = verdicts(farm, dataset, [(task, case.code) for case in cases])
    for case, verdict in zip(cases, found, strict=True):
        check(case, verdict)


def test_a_label_without_a_check_or_that_is_false_is_no_task(farm, records, tasks, tmp_path):
    task = task_of(tasks, "median_of_three_ways", "selects")
    group = [row for row in records if row["metadata"]["group"] == task["metadata"]["group"]]
    for label in ("register_blocking", "tile_scan"):
        rows = [row | {"metadata": row["metadata"] | {"technique": label}} for row in group]
        path = write(tmp_path / f"{label}.jsonl", rows)
        assert "can check" in farm("export", path, "-f", "chat", *TASK, "-o", "-", status=1).stderr
        assert verdicts(farm, path, [(task, task["completion"])])[0]["verdict"] == "ungradable"


def test_other_records_are_refused(farm, make_dataset, tmp_path):
    kernels = make_dataset("-n", 2)
    loose = write(tmp_path / "records.jsonl", exported(farm, kernels, "jsonl"))
    for path, status in ((kernels, 2), (loose, 1)):
        result = farm("export", path, "-f", "chat", *TASK, "-o", "-", status=status)
        assert "--kind variants" in result.stderr


@pytest.mark.parametrize("task", ["cuda-to-python", "spec-to-python"])
def test_no_python_is_asked_for_a_program(farm, make_dataset, records, tmp_path, task):
    programs = make_dataset("-n", 2, "--kind", "programs")
    options = ("-f", "jsonl", "--task", task, "-o", "-")
    assert "cannot be graded" in farm("export", programs, *options, status=2).stderr
    mixed = write(tmp_path / "mixed.jsonl", [*exported(farm, programs, "jsonl"), records[0]])
    result = farm("export", mixed, *options)
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == [records[0]["id"]]
    assert "leaves out 2 programs" in result.stderr
