"""The files that validate, analyze and export read, as people save them."""

import bz2
import gzip
import json
import lzma
import os
import random
import shutil

import pytest
import zstandard

from support.pairs import as_lines, bare_pair, unchecked_pair, write_lines

PAIRS = [unchecked_pair(f"x = {number}  # é\n", "a\n\tb", seed=7) for number in range(3)]
LINES = as_lines(PAIRS)
BOM = b"\xef\xbb\xbf"


def with_long_window(text):
    settings = zstandard.ZstdCompressionParameters(window_log=31)
    stream = zstandard.ZstdCompressor(compression_params=settings).compressobj()
    return stream.compress(text) + stream.flush()


def flattened(pair, prefix):
    metadata = {prefix + key: value for key, value in pair["metadata"].items()}
    return {key: pair[key] for key in pair if key != "metadata"} | metadata


FORMS = {
    "plain": LINES,
    "zstd": zstandard.compress(LINES),
    "zstd frames": zstandard.compress(LINES[:50]) + zstandard.compress(LINES[50:]),
    "gzip": gzip.compress(LINES),
    "gzip members": gzip.compress(LINES[:50]) + gzip.compress(LINES[50:]),
    "gzip padded": gzip.compress(LINES) + bytes(512),
    "zstd with a long window": with_long_window(LINES),
    "zstd after a skippable frame": b"\x50\x2a\x4d\x18" + bytes(4) + zstandard.compress(LINES),
    "key beside the brace": "".join(json.dumps(pair, indent=0) for pair in PAIRS)
    .replace("{\n", "{")
    .encode(),
    "metadata in a string": as_lines(p | {"metadata": json.dumps(p["metadata"])} for p in PAIRS),
    "metadata flattened": as_lines(flattened(pair, "") for pair in PAIRS),
    "metadata normalised": as_lines(flattened(pair, "metadata.") for pair in PAIRS),
    "version in both places": as_lines(pair | {"warp_version": "0.9.0"} for pair in PAIRS),
    "windows": BOM + LINES.replace(b"\n", b"\r\n"),
    "old mac": LINES.replace(b"\n", b"\r"),
    "joined with marks": b"".join(BOM + as_lines([pair]) for pair in PAIRS),
    "blank lines": b"\n" + LINES.replace(b"\n", b"\n \n"),
    "no last newline": LINES[:-1],
    "raw utf-8": "\n".join(json.dumps(pair, ensure_ascii=False) for pair in PAIRS).encode(),
    "array": json.dumps(PAIRS).encode(),
    "indented array": json.dumps(PAIRS, indent=2).encode(),
    "indented objects": "\n".join(json.dumps(pair, indent=2) for pair in PAIRS).encode(),
    "indented, old mac": "".join(json.dumps(pair, indent=2) for pair in PAIRS)
    .replace("\n", "\r")
    .encode(),
    "nulls of a table": as_lines(pair | {"cpp_forward": None} for pair in PAIRS),
}


def read_back(farm, path, **options):
    exported = farm("export", path, "-f", "jsonl", "--keep-unchecked", "-o", "-", **options).stdout
    return [json.loads(line) for line in exported.split("\n")[:-1]]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_records(farm, tmp_path, form):
    (tmp_path / "pairs").write_bytes(FORMS[form])
    assert read_back(farm, tmp_path / "pairs") == PAIRS


def test_standard_input(farm):
    assert read_back(farm, "-", input=FORMS["zstd"]) == PAIRS


def test_a_folder_is_read_in_natural_order_without_its_litter(farm, tmp_path):
    for name, pair in zip(["a/2.json", "a/10.JSON", "b.jsonl.zst"], PAIRS, strict=True):
        write_lines(tmp_path / name, [pair])
    for litter in ["._a.json", ".ipynb_checkpoints/a.json", "analysis.json", "notes.txt"]:
        write_lines(tmp_path / litter, [{}])
    assert read_back(farm, tmp_path) == PAIRS


def test_what_a_folder_holds_beside_records_is_named(farm, records, tmp_path):
    write_lines(tmp_path / "a.jsonl", records[:2])
    for name in ("b.txt", ".c.jsonl", "d.jsonl.bak"):
        write_lines(tmp_path / name, records[2:4])
    result = farm("validate", tmp_path, "--json")
    assert all(f"{name} is left out" in result.stderr for name in ("b.txt", "c.jsonl", "l.bak"))
    assert json.loads(result.stdout)["files_left_out"] == 3


OBSTACLES = {
    "b.jsonl": (os.mkfifo, "named pipe"),
    "b.jsonl.xz": (lambda path: path.write_bytes(lzma.compress(LINES)), "xz"),
    "b.parquet": (lambda path: path.write_bytes(b"PAR1" + bytes(8)), "Parquet"),
    "more": (lambda path: path.symlink_to("gone"), "a link to gone"),
    "b.jsonl.123.partial": (lambda path: path.touch(), "not finished"),
}


@pytest.mark.parametrize("name", OBSTACLES)
def test_records_that_cannot_be_read_fail_their_folder(farm, records, tmp_path, name):
    make, cause = OBSTACLES[name]
    write_lines(tmp_path / "a.jsonl", records[:2])
    make(tmp_path / name)
    for command in (["validate"], ["analyze"], ["export", "-f", "chat", "-o", "-"]):
        errors = farm(*command, tmp_path, status=1, timeout=60).stderr
        assert name in errors and cause in errors


def test_a_dataset_inside_a_folder_must_be_whole(farm, dataset):
    farm("validate", dataset.parent)
    shutil.rmtree(dataset / "batch_00001")
    assert f"{dataset}: gap: " in farm("validate", dataset.parent, status=1).stderr


def test_any_text_survives_in_order_across_many_jobs(farm, tmp_path):
    chance = random.Random(1)
    alphabet = 'abc def\n\n"\\/\b\f\r\t\0\x1f\x7f\x80é\u2028\uffff😀\U0010ffff'
    texts = ["".join(chance.choices(alphabet, k=chance.randrange(40))) for _ in range(5000)]
    pairs = [unchecked_pair(text, text[::-1], extra=[{"k": text}, -1.5e-7, None]) for text in texts]
    lines = [json.dumps(pair, ensure_ascii=chance.random() < 0.5) for pair in pairs]
    (tmp_path / "pairs.jsonl").write_bytes("\n".join(lines).encode())
    assert read_back(farm, tmp_path / "pairs.jsonl") == pairs


BAD_LINES = {
    b'{"python_source": "a", ': "the text ends too early",
    b'{"python_source": "a" "b"}': "character 23: expected ',' or '}'",
    b"{'python_source': 'a'}": "double quotes",
    b'{"a": 1,}': "a comma before '}'",
    b"// pairs": "no comments",
    b'{"python_source": "\\x41"}': "unknown escape",
    b'{"python_source": "\\ud800"}': "half of a surrogate pair",
    b'{"python_source": "caf\xe9"}': "not UTF-8",
    b'{"a": NaN}': "no NaN",
    b'{"a": 1.}': "expected a value",
    b'{"a": 1} {"a": 2}': "more text after the value",
    b'{"a": 1, "a": 2}': 'the key "a" appears twice',
    b'{"a": ' + b"[" * 100_000: "nested more than 64 deep",
    b'{"data": [{"python_source": "a"}]}': 'wrapped in "data"',
    b'{"python_source": {"0": "a"}}': "by rows, not by columns",
    b'{"metadata": [1]}': "metadata is not an object",
    b'{"metadata": "{\'a\': 1}"}': "metadata is a string, and holds no JSON object",
    b'{"metadata": {"warp_version": 1.2}}': "warp_version is not a string",
    b'{"warp_version": "1", "metadata": {"warp_version": "2"}}': "in the metadata and beside it",
    b"[1]": "expected '{'",
    b'{"python_source": "a"}': "cuda_forward or cpp_forward is missing",
}


def test_each_bad_line_is_named_and_the_rest_are_read(farm, tmp_path):
    path = tmp_path / "pairs.jsonl"
    path.write_bytes(LINES + b"\n".join(BAD_LINES) + b"\n" + LINES)
    result = farm("analyze", path, "--json", status=1)
    messages = result.stderr.splitlines()
    for number, (message, cause) in enumerate(zip(messages, BAD_LINES.values(), strict=True), 4):
        assert message.startswith(f"{path}:{number}: ") and cause in message
    analysis = json.loads(result.stdout)
    assert (analysis["total_pairs"], analysis["skipped_lines"]) == (6, len(BAD_LINES))


def test_a_fault_in_an_indented_file_is_named_by_its_own_line(farm, tmp_path):
    (tmp_path / "a.json").write_text('{\n  "python_source": "",\n  "cuda_forward": oops\n}\n')
    assert "a.json:3: json: " in farm("validate", tmp_path, status=1).stderr


UNREADABLE = {
    "holds no records": b"",
    "UTF-16": LINES.decode().encode("utf-16"),
    "compressed with xz": lzma.compress(LINES),
    "bzip2": bz2.compress(random.Random(1).randbytes(2000)),
    "incorrect data check": gzip.compress(LINES)[:-8] + bytes(8),
    "damaged gzip data": gzip.compress(LINES) + LINES,
    "wrapped": json.dumps({"data": PAIRS}, indent=1).replace('{\n "data"', '{"data"').encode(),
    "cut short": zstandard.compress(LINES)[:-3],
    "binary data": bytes(range(1, 256)) + b"\0",
    "closing ']'": json.dumps(PAIRS).encode()[:-1],
    "limit of 8 MiB": zstandard.compress(b'{"python_source": "' + b"a" * (9 << 20)),
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_an_unreadable_file_is_refused_with_its_cause(farm, tmp_path, cause):
    (tmp_path / "pairs").write_bytes(UNREADABLE[cause])
    assert cause in farm("validate", tmp_path / "pairs", status=1).stderr


def test_a_path_without_records_is_refused(farm, tmp_path):
    assert "No such file" in farm("validate", tmp_path / "absent", status=1).stderr
    assert "no .json or .jsonl files" in farm("analyze", tmp_path, status=1).stderr
    assert "path" in farm("validate", status=2).stderr


def test_text_from_records_cannot_steer_the_terminal(farm, tmp_path):
    pair = bare_pair(kernel_name="\x1b[2J", category="\x1b[31m")
    path = write_lines(tmp_path / "pairs.jsonl", [pair])
    checked, measured = farm("validate", path, status=1), farm("analyze", path)
    assert "(kernel ?[2J)" in checked.stderr and "?[31m" in measured.stdout
    assert "\x1b" not in checked.stdout + checked.stderr + measured.stdout


@pytest.mark.parametrize(
    "command", ["validate --json", "analyze --json", "export --format jsonl -o -"]
)
def test_a_worker_that_dies_midway_changes_nothing(faulty_farm, dataset, tmp_path, command):
    undisturbed = faulty_farm(*command.split(), dataset)
    mischief = {"FARM_MISCHIEF": "8 exit", "FARM_MISCHIEF_ONCE": tmp_path / "once"}
    disturbed = faulty_farm(*command.split(), dataset, env=mischief)
    assert "redoing" in disturbed.stderr and disturbed.stdout == undisturbed.stdout
