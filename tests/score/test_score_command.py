"""`farm score` around the runner: joining, samples, totals, bad input and its files."""

import json
import signal
import time
from math import comb

import pytest

from support.real_warp import WARP_VERSIONS
from support.records import read_records

pytestmark = pytest.mark.slow

SMALL = ("-s", 4, "--size", "small", "-c", "vector,math")
TASK = ("--task", "python-to-cuda")
PROSE = "I do not know."


def as_lines(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def exported(farm, path, *options):
    text = farm("export", path, "-f", "jsonl", "-o", "-", *options).stdout
    return [json.loads(line) for line in text.splitlines()]


def answer(task, completion):
    return {"id": task["id"], "completion": completion}


def idle(task):
    """The record's own kernel, which returns before it does anything."""
    return task["completion"].replace("    for (size_t _idx", "    return;\n    for (size_t _idx")


def score(farm, path, answers, tmp_path, *options, **settings):
    """The totals, the verdicts and the messages."""
    output = tmp_path / "verdicts.jsonl"
    output.unlink(missing_ok=True)
    text = answers if isinstance(answers, str) else as_lines(answers)
    result = farm("score", path, "-", "--json", "-o", output, *options, input=text, **settings)
    verdicts = [json.loads(line) for line in output.read_text().splitlines()]
    return json.loads(result.stdout), verdicts, result.stderr


@pytest.fixture(scope="module")
def dataset(make_dataset):
    return make_dataset("-n", 2, *SMALL, "-d", "both", "--backward")


@pytest.fixture(scope="module")
def tasks(farm, dataset):
    return exported(farm, dataset, *TASK)


@pytest.fixture(scope="module")
def unusable(dataset, tmp_path_factory):
    """The same records, which nothing is compiled for."""
    path = tmp_path_factory.mktemp("unusable") / "records.jsonl"
    records = read_records(dataset)
    path.write_text(as_lines(r | {"metadata": r["metadata"] | {"launch": "[]"}} for r in records))
    return path


def test_samples_in_any_order_give_unbiased_passes(farm, faulty_farm, dataset, tasks, tmp_path):
    first, second = tasks
    chat = [{"role": "user", "content": "?"}, {"role": "assistant", "content": first["completion"]}]
    samples = [
        (second, idle(second), "wrong"),
        (first, f"<think>Hm.</think>Here:\n```cuda\n{first['completion']}\n```", "correct"),
        (second, PROSE, "no_code"),
        (first, "__global__ void k( {}", "does_not_compile"),
        (second, second["completion"], "correct"),
        (first, chat, "correct"),
        (first, None, "no_code"),
        (second, idle(second), "wrong"),
        (first, PROSE, "no_code"),
    ]
    answers = [answer(task, completion) for task, completion, _ in samples]
    options = (*TASK, "-k", 5, 1, 3)
    totals, verdicts, messages = score(farm, dataset, answers, tmp_path, *options, "-w", 3)

    assert [(v["id"], v["verdict"]) for v in verdicts] == [(t["id"], v) for t, _, v in samples]
    assert all(bool(v["reason"]) == (v["verdict"] != "correct") for v in verdicts)
    assert totals["verdicts"] == {"correct": 3, "wrong": 2, "does_not_compile": 1, "no_code": 3}
    at_3 = 1 - comb(3, 3) / comb(5, 3), 1 - comb(3, 3) / comb(4, 3)
    assert totals["pass_at"] == pytest.approx({"1": (2 / 5 + 1 / 4) / 2, "3": sum(at_3) / 2})
    assert "no pass@5, since one task has only 4 answers" in messages
    own = totals["categories"][second["metadata"]["category"]]
    assert (own["answers"], own["tasks"]) == (4, 1)
    assert own["pass_at"] == pytest.approx({"1": 1 / 4, "3": at_3[1]})

    mischief = {"FARM_MISCHIEF": "2 crash", "FARM_MISCHIEF_ONCE": tmp_path / "once"}
    again = score(faulty_farm, dataset, answers, tmp_path, *options, "-w", 1, env=mischief)
    assert again[:2] == (totals, verdicts) and "redoing the answers from line 1" in again[2]


@pytest.mark.release_only
@pytest.mark.parametrize(
    "options",
    ["python-to-cpu", "cpu-to-cuda", "forward-to-backward", "forward-to-backward -d cpu"],
)
def test_an_export_is_a_file_of_correct_answers(farm, dataset, options, tmp_path):
    options = ("--task", *options.split())
    answers = exported(farm, dataset, *options, "--clean")[:1]
    assert score(farm, dataset, answers, tmp_path, *options)[0]["verdicts"] == {"correct": 1}


@pytest.mark.release_only
def test_records_of_each_warp_and_device_in_one_file(farm, make_dataset, tmp_path):
    records, answers = [], []
    for version in WARP_VERSIONS:
        for device in "cpu", "cuda":
            folder = make_dataset("-n", 1, *SMALL, "--warp", version, "-d", device)
            records += read_records(folder)
        answers += exported(farm, folder, *TASK)
    del records[-1]["metadata"]["launch"]
    (tmp_path / "mixed.jsonl").write_text(as_lines(records))
    totals = score(farm, tmp_path / "mixed.jsonl", answers, tmp_path, *TASK)[0]
    assert totals["verdicts"] == {"correct": len(WARP_VERSIONS)}


def test_what_cannot_be_graded_is_left_out_of_the_passes(farm, dataset, unusable, tasks, tmp_path):
    answers = [answer(task, PROSE) for task in tasks]
    totals, verdicts, _ = score(farm, unusable, answers, tmp_path, *TASK)
    assert (totals["verdicts"], totals["tasks"], totals["pass_at"]) == ({"ungradable": 2}, 0, {})
    assert "metadata.launch cannot be used" in verdicts[0]["reason"]

    first, second = read_records(dataset)
    del first["cuda_forward"], first["cuda_support"], first["cuda_backward"]
    (tmp_path / "half.jsonl").write_text(as_lines([first, second]))
    totals, verdicts, _ = score(farm, tmp_path / "half.jsonl", tasks, tmp_path, *TASK)
    assert totals["pass_at"] == {"1": 1} and "lacks the code" in verdicts[0]["reason"]


def test_bad_lines_are_named_and_the_others_graded(farm, unusable, tasks, tmp_path):
    known = tasks[0]["id"]
    faults = {
        '{"id": "r12", "completion": ""}': 'unknown id "r12"',
        '{"id": 7, "completion": ""}': '"id" must be the string',
        f'{{"id": "{known}"}}': 'has no "completion"',
        f'{{"id": "{known}", "completion": ["a", "b"]}}': "give each sample a line",
        f'{{"id": "{known}", "id": "{known}", "completion": ""}}': 'more than one "id"',
        f'{{"id": "{known}", "completion": "cut': "not a JSON object",
    }
    good = json.dumps(tasks[1] | {"reward": float("nan"), "logprob": float("-inf")})
    text = "\ufeff" + "\r\n".join([*faults, "", good])
    totals, verdicts, messages = score(farm, unusable, text, tmp_path, *TASK, status=1)
    for line, words in enumerate(faults.values(), 1):
        assert any(m.startswith(f"-:{line}: ") and words in m for m in messages.splitlines())
    assert (totals["answers"], totals["not_graded"]) == (1, len(faults))
    assert [verdict["id"] for verdict in verdicts] == [tasks[1]["id"]]


def test_many_answers_keep_their_order(farm, unusable, tasks, tmp_path):
    answers = [answer(tasks[n * n % 7 % 2], f"void k{n % 1500}() {{}}") for n in range(4000)]
    verdicts = score(farm, unusable, answers, tmp_path, *TASK)[1]
    assert [verdict["id"] for verdict in verdicts] == [row["id"] for row in answers]
    assert {verdict["verdict"] for verdict in verdicts} == {"ungradable"}


def test_the_table_has_a_row_for_each_category(farm, unusable, tasks):
    table = farm("score", unusable, "-", *TASK, input=as_lines(tasks)).stdout
    assert [line.split() for line in table.splitlines()] == [
        ["category", "answers", "correct", "ungradable", "pass@1"],
        ["math", "1", "0", "1", "-"],
        ["vector", "1", "0", "1", "-"],
        ["all", "2", "0", "2", "-"],
    ]


def test_refusals_come_first_and_destroy_nothing(farm, make_dataset, dataset, tasks, tmp_path):
    answers = tmp_path / "answers.jsonl"
    answers.write_text(as_lines(tasks))
    other = make_dataset("-n", 1, "-s", 99)
    for arguments, status, words in [
        ((dataset, answers), 2, "needs --task"),
        ((dataset, *TASK), 2, "two paths"),
        ((dataset, answers, *TASK, "-k", 0), 2, "whole number from 1"),
        ((dataset, answers, *TASK, "-d", "cpu"), 2, "contradicts"),
        ((other, answers, "--task", "python-to-cpu"), 2, "has no CPU code"),
        ((other, answers, "--task", "forward-to-backward"), 2, "no backward kernels"),
        ((other, answers, *TASK), 1, "no answer is for a record of"),
        ((dataset, tmp_path / "absent", *TASK), 1, "No such file"),
        ((dataset, "-", *TASK), 1, "holds no answers"),
        ((dataset, answers, *TASK, "--python", tmp_path), 1, "pip install"),
        ((dataset, answers, *TASK, "-o", answers), 1, "already exists"),
    ]:
        assert words in farm("score", *arguments, status=status, env={"TMPDIR": tmp_path}).stderr
    assert list(tmp_path.iterdir()) == [answers] and answers.read_text() == as_lines(tasks)


def test_a_signal_leaves_no_files(faulty_farm, unusable, tasks, tmp_path):
    answers = tmp_path / "answers.jsonl"
    answers.write_text(as_lines(answer(tasks[0], f"void k{n}() {{}}") for n in range(3)))
    reached = tmp_path / "reached"
    env = {"TMPDIR": tmp_path, "FARM_MISCHIEF": "2 hang", "FARM_MISCHIEF_ONCE": reached}
    options = (*TASK, "-w", 1, "-o", tmp_path / "verdicts.jsonl")
    process = faulty_farm.start("score", unusable, answers, *options, env=env)
    while not reached.exists() and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert "No file was written" in process.communicate()[1] and process.returncode == 130
    assert sorted(tmp_path.iterdir()) == [answers, reached]
