"""farm export: each format, task and filter, and no half-written output."""

import json
import re
import shutil
import signal
import subprocess
import time

import pytest
import xxhash

from support.pairs import as_lines, read_lines, unchecked_pair, write_lines
from support.records import data_files, read_records


@pytest.fixture(scope="module")
def dataset(make_dataset):
    return make_dataset("-n", 120, "-b", 50, "-d", "both", "--backward", "--split", "80/10/10")


@pytest.fixture(scope="module")
def records(dataset):
    """In the order of an export: by batch, and within it by split."""
    order = ["train.jsonl.zst", "validation.jsonl.zst", "test.jsonl.zst"]
    paths = sorted(data_files(dataset), key=lambda path: (path.parent, order.index(path.name)))
    return [record for path in paths for record in read_lines(path)]


@pytest.fixture
def export(farm, dataset):
    def lines(form, *options, source=dataset):
        result = farm("export", source, "--format", form, "-o", "-", *options)
        return [json.loads(line) for line in result.stdout.splitlines()]

    return lines


@pytest.fixture(scope="module")
def twins(make_dataset):
    """The run without --backward, by index. Many of its kernels are the same."""
    return read_records(make_dataset("-n", 120, "-d", "both"))


def kernel(record, prefix):
    """With the struct of the CPU's arguments, as the kernel unpacks them."""
    forward = record[f"{prefix}_forward"]
    arguments = ""
    if prefix == "cpp":
        fields = re.findall(r"^    (.*) var_(\w+) = _wp_args->\2;", forward, re.MULTILINE)
        members = "".join(f"    {kind} {name};\n" for kind, name in fields)
        arguments = "struct " + re.search(r"wp_args_\w+", forward)[0] + " {\n" + members + "};"
    return "\n\n".join(filter(None, [record[f"{prefix}_support"], arguments, forward]))


def test_json_is_a_hundred_files_to_a_folder(farm, dataset, records, tmp_path):
    farm("export", dataset, "--format", "json", "-o", tmp_path / "new/out/")
    paths = sorted((tmp_path / "new/out").rglob("cuda_synth_*.json"))
    assert [json.loads(path.read_text()) for path in paths] == records
    assert paths[99].match("out/batch_000/cuda_synth_0099.json")
    assert paths[100].match("out/batch_001/cuda_synth_0100.json")
    assert list((tmp_path / "new").iterdir()) == [tmp_path / "new/out"]


@pytest.mark.parametrize(("device", "prefix"), [("cuda", "cuda"), ("cpu", "cpp")])
def test_flat_has_the_devices_code_under_one_key(farm, dataset, records, tmp_path, device, prefix):
    farm("export", dataset, "--format", "flat", "-d", device, "-o", ".", cwd=tmp_path)
    paths = sorted(tmp_path.iterdir())
    assert [path.name for path in paths] == [f"pair_{number:06}.json" for number in range(120)]
    for path, record in zip(paths, records, strict=True):
        code = {
            f"cpp_{part}": record[f"{prefix}_{part}"] for part in ("forward", "support", "backward")
        }
        assert json.loads(path.read_text()) == code | {
            "python_source": record["python_source"],
            "metadata": record["metadata"] | {"device": device},
        }
    assert json.loads(farm("validate", tmp_path, "--json").stdout)["code"]["identical"] == 120


def test_jsonl_is_the_records_and_is_compressed_by_its_name(farm, dataset, records, tmp_path):
    for name in ("pairs.jsonl", "pairs.jsonl.zst"):
        result = farm("export", dataset, "--format", "jsonl", "-o", tmp_path / name)
        assert read_lines(tmp_path / name) == records
        assert "--split train" in result.stderr


TASKS = {
    "python-to-cuda": lambda record: (record["python_source"], kernel(record, "cuda")),
    "python-to-cpu": lambda record: (record["python_source"], kernel(record, "cpp")),
    "cpu-to-cuda": lambda record: (kernel(record, "cpp"), kernel(record, "cuda")),
    "forward-to-backward": lambda record: (kernel(record, "cuda"), record["cuda_backward"]),
}


@pytest.mark.parametrize("task", TASKS)
def test_a_task_pairs_its_two_texts_with_their_support_code(export, records, twins, task):
    if task == "forward-to-backward":
        wanted = dict(enumerate(records))
    else:
        pairs = [(record, twins[record["metadata"]["index"]]) for record in records]
        wanted = {
            place: twin
            for place, (record, twin) in enumerate(pairs)
            if twin["python_source"] == record["python_source"]
        }
    assert sum(bool(record["cuda_support"]) for record in wanted.values()) >= 3
    rows, chats = export("jsonl", "--task", task), export("chat", "--task", task)
    assert len(rows) == len(chats) == len(records)
    for place, record in wanted.items():
        prompt, answer = TASKS[task](record)
        assert (rows[place]["prompt"], rows[place]["completion"]) == (prompt, answer)
        chat = chats[place]
        question, reply = chat["messages"]
        instruction, given = question["content"].split("\n\n", 1)
        assert (question["role"], given) == ("user", prompt) and "Warp 1.10.1" in instruction
        assert reply == {"role": "assistant", "content": answer}


@pytest.mark.parametrize("options", [*TASKS, "python-to-cuda --clean"])
def test_an_id_follows_from_the_source_and_its_warp(export, records, options):
    seed = xxhash.xxh3_64_intdigest(b"1.10.1")
    ids = ["r" + xxhash.xxh3_128_hexdigest(r["python_source"].encode(), seed) for r in records]
    assert [row["id"] for row in export("jsonl", "--task", *options.split())] == ids


@pytest.mark.parametrize("task", ["python-to-cuda", "python-to-cpu"])
def test_a_task_is_whole_however_its_records_were_kept(export, records, tmp_path, task):
    def without(*parts):
        return [{k: v for k, v in r.items() if not k.endswith(parts)} for r in records]

    whole, clean = export("chat", "--task", task), export("chat", "--task", task, "--clean")
    assert not re.search(r"_[0-9a-f]{8}\b", "".join(c["messages"][1]["content"] for c in clean))
    for number, (kept, expected) in enumerate(
        [
            (without("_backward"), whole),
            (without("_support"), whole),
            (export("jsonl", "--clean"), clean),
        ]
    ):
        path = write_lines(tmp_path / f"{number}.jsonl", kept)
        assert export("chat", "--task", task, source=path) == expected


@pytest.mark.parametrize(
    ("key", "value", "kind"),
    [
        ("cpp_backward", "void f() {}", "code"),
        ("python_source", "def (", "source"),
        ("metadata", {"kernel_name": "other", "category": "math"}, "field"),
        ("metadata", {"warp_version": "0.9.0"}, "unchecked"),
    ],
)
def test_a_record_that_validate_rejects_is_refused(farm, records, tmp_path, key, value, kind):
    path = write_lines(tmp_path / "in.jsonl", [records[0], records[1] | {key: value}])
    arguments = ("export", path, "-f", "chat", "-o", tmp_path / "out")
    assert f"in.jsonl:2: {kind}: " in farm(*arguments, status=1).stderr
    assert list(tmp_path.iterdir()) == [path]
    farm(*arguments, "--keep-unchecked", status=0 if kind == "unchecked" else 1)


def test_a_chat_is_from_python_to_the_devices_code_unless_told(export):
    assert export("chat") == export("chat", "--task", "python-to-cuda")
    assert export("chat", "-d", "cpu") == export("chat", "--task", "python-to-cpu")


def cleaned(code):
    code = re.sub(r"^ *// .*(<L \d+>|kernel\.py:\d+)\n", "", code, flags=re.MULTILINE)
    return re.sub(r"_[0-9a-f]{8}(?![0-9a-z])", "", code)


@pytest.mark.parametrize("version", ["1.10.1", "1.20.1"])
def test_clean_drops_hashes_and_echoes_and_nothing_else(farm, export, tmp_path, version):
    farm("-n", 150, "-d", "both", "--backward", "--warp", version, "-o", tmp_path / "pairs")
    plain, clean = (export("jsonl", *flag, source=tmp_path / "pairs") for flag in ([], ["--clean"]))
    assert any("struct " in record["cuda_support"] for record in plain)
    for before, after in zip(plain, clean, strict=True):
        code = {key: cleaned(before[key]) for key in before if key.startswith(("cuda_", "cpp_"))}
        assert after == before | code
    report = farm("validate", write_lines(tmp_path / "clean.jsonl", clean), "--json").stdout
    assert json.loads(report)["code"]["cleaned"] == 150


def test_clean_spares_names_that_only_look_hashed(export, tmp_path):
    code = "void k_0123abcd_cuda_kernel_forward(int var_x_deadbeef, int var_kk_0123abcd)"
    path = write_lines(tmp_path / "one.jsonl", [unchecked_pair(code=code)])
    (pair,) = export("jsonl", "--clean", "--keep-unchecked", source=path)
    assert pair["cuda_forward"] == code.replace(" k_0123abcd", " k")


def test_filters(export, dataset, records):
    wanted = [r for r in records if r["metadata"]["category"] in ("math", "control_flow")]
    assert export("jsonl", "-c", "Math", "control-flow") == wanted
    tests = sorted(dataset.glob("batch_*/test.jsonl.zst"))
    assert export("jsonl", "--split", "test") == [r for path in tests for r in read_lines(path)]

    def length(chat):
        return sum(len(message["content"]) for message in chat["messages"])

    chats = export("chat", "--clean")
    limit = sorted(map(length, chats))[40]
    short = [chat for chat in chats if length(chat) <= limit]
    assert export("chat", "--clean", "--max-length", limit) == short


def test_spaces_around_a_category_do_not_hide_it(export, records, tmp_path):
    padded = records[0] | {"metadata": records[0]["metadata"] | {"category": " ours "}}
    path = write_lines(tmp_path / "pairs.jsonl", [padded, records[1]])
    assert export("jsonl", "-c", "ours", source=path) == [padded]


def test_unique_shapes_keeps_the_first_that_passes_the_other_filters(export, tmp_path):
    sources = ["a_long_name = 1\n", "a = 2\n", "b = 3\n", "c = d\n", "(\n", "[\n", "(\n"]
    path = write_lines(tmp_path / "pairs.jsonl", map(unchecked_pair, sources))
    kept = export("jsonl", "--unique-shapes", "--max-length", 9, "--keep-unchecked", source=path)
    assert [pair["python_source"] for pair in kept] == ["a = 2\n", "c = d\n", "(\n", "[\n"]


REFUSALS = {
    "": (2, "needs --format"),
    "-f jsnol": (2, "jsonl"),
    "-f flat --task cpu-to-cuda": (2, "--task goes with"),
    "-f json -d cpu": (2, "--format flat"),
    "-f chat -d cpu --task python-to-cuda": (2, "contradicts"),
    "-f chat --task python-to-cpu": (2, "-d both"),
    "-f chat --task cpu-to-cuda": (2, "-d both"),
    "-f chat --task forward-to-backward": (2, "--backward"),
    "-f chat --split test": (2, "no test split"),
    "-f chat -c vectr": (2, "vector"),
    "-f json --max-length 1": (1, "leave none of the 3 records"),
}


def test_a_wrong_request_is_refused_and_writes_nothing(farm, tmp_path):
    farm("-n", 3, "-o", tmp_path / "pairs")
    for options, (status, words) in REFUSALS.items():
        result = farm("export", "pairs", *options.split(), "-o", "out", status=status, cwd=tmp_path)
        assert words in result.stderr
        assert list(tmp_path.iterdir()) == [tmp_path / "pairs"]


def test_nothing_is_overwritten(farm, dataset, tmp_path):
    mine = tmp_path / "mine.jsonl"
    mine.write_text("precious")
    assert "exists" in farm("export", dataset, "-f", "chat", "-o", mine, status=1).stderr
    assert "not empty" in farm("export", dataset, "-f", "flat", "-o", tmp_path, status=1).stderr
    assert list(tmp_path.iterdir()) == [mine] and mine.read_text() == "precious"


def test_a_link_that_leads_nowhere_is_not_replaced(farm, dataset, tmp_path):
    link = tmp_path / "link.jsonl"
    link.symlink_to("unmounted/pairs.jsonl")
    for form in ("chat", "flat"):
        assert "a link to" in farm("export", dataset, "-f", form, "-o", link, status=1).stderr
    assert link.is_symlink()


@pytest.mark.parametrize("form", ["json", "flat", "jsonl"])
def test_a_damaged_dataset_leaves_no_output(farm, dataset, tmp_path, form):
    copy = shutil.copytree(dataset, tmp_path / "copy")
    path = copy / "batch_00002/train.jsonl.zst"
    write_lines(path, read_lines(path)[1:])
    result = farm("export", copy, "--format", form, "-o", tmp_path / "out", status=1)
    assert f"{path}: checksum" in result.stderr
    assert list(tmp_path.iterdir()) == [copy]


def test_a_stopped_export_leaves_no_output(farm, tmp_path):
    options = ["-f", "flat", "--keep-unchecked", "-w", 1, "-o", tmp_path / "out"]
    process = farm.start("export", "-", *options, stdin=subprocess.PIPE)
    while not list(tmp_path.glob("*/pair_*.json")):
        process.stdin.write(as_lines([unchecked_pair(code="x" * 100_000)] * 3).decode())
        process.stdin.flush()
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=20)
    assert process.returncode == 128 + signal.SIGINT
    assert list(tmp_path.iterdir()) == []


def begin_export(farm, form, output):
    """One that waits for the end of its input, and has written some records."""
    options = ["-f", form, "--keep-unchecked", "-w", 1, "-o", output]
    process = farm.start("export", "-", *options, stdin=subprocess.PIPE)
    process.stdin.write(as_lines([unchecked_pair(code="x" * 100_000)] * 40).decode())
    process.stdin.flush()
    return process


@pytest.mark.parametrize(
    ("form", "output", "mine"),
    [("jsonl", "out", "out"), ("flat", "out", "out"), ("flat", ".", "pair_000007.json")],
)
def test_a_file_that_appears_meanwhile_is_not_overwritten(farm, tmp_path, form, output, mine):
    process = begin_export(farm, form, tmp_path / output)
    (tmp_path / mine).write_text("precious")
    assert f"{mine} has appeared" in process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


@pytest.mark.parametrize("form", ["json", "flat"])
def test_a_killed_export_does_not_look_finished(farm, tmp_path, form):
    with begin_export(farm, form, tmp_path) as process:
        process.kill()
    (left,) = tmp_path.iterdir()
    assert left.match("unfinished.*.partial") and list(left.rglob("*.json"))
    for path in (tmp_path, left):
        assert "has not finished" in farm("analyze", path, status=1).stderr


def test_a_reader_that_has_had_enough_ends_the_export_quietly(farm, dataset):
    with farm.start("export", dataset, "-f", "jsonl", "-o", "-") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 128 + signal.SIGPIPE)
