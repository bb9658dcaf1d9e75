"""farm validate passes sound data, and names each kind of damage where it lies."""

import json
import re
import shutil

import pytest
import zstandard

from support.datasets import cut, flip_bit
from support.pairs import read_lines, write_lines
from support.records import read_text

TRAIN = "batch_00001/train.jsonl.zst"
TEST = "batch_00001/test.jsonl.zst"


def validate(farm, path, *options, status):
    return json.loads(farm("validate", path, "--json", *options, status=status).stdout)


def places(report, kind):
    return [
        (error["file"], error.get("line")) for error in report["errors"] if error["type"] == kind
    ]


def test_a_fresh_dataset_passes_and_gets_its_report(farm, dataset, records):
    assert re.search(r"Result +passed", farm("validate", dataset).stdout)
    report = json.loads((dataset / "quality_report.json").read_text())
    assert report == validate(farm, dataset, "-w", 1, status=0)
    assert report["success"] and report["errors"] == []
    assert report["valid"] == report["total_pairs"] == report["code"]["identical"] == 90
    assert sum(report["splits"].values()) == sum(report["category_counts"].values()) == 90
    assert report["distinct_shapes"] == len({record["metadata"]["shape"] for record in records})


def test_reports_do_not_stop_a_dataset_from_growing(farm, tmp_path):
    farm("-n", 5, "-o", tmp_path)
    farm("validate", tmp_path)
    farm("analyze", tmp_path)
    farm("-n", 9, "-o", tmp_path)
    assert validate(farm, tmp_path, status=0)["valid"] == 9


@pytest.mark.parametrize(
    "options", [["-d", "cpu"], ["--warp", "1.20.1", "-d", "both", "--backward"]]
)
def test_other_settings_pass(farm, tmp_path, options):
    farm("-n", 60, *options, "-o", tmp_path)
    assert validate(farm, tmp_path, status=0)["code"]["identical"] == 60


def replacing(key, old, new):
    def edit(record):
        assert old in record[key]
        record[key] = record[key].replace(old, new, 1)

    return edit


def labelling(**changes):
    return lambda record: record["metadata"].update(changes)


RECORD_DAMAGE = {
    "no source": (lambda record: record.pop("python_source"), "field", "python_source is missing"),
    "no adjoint": (lambda record: record.pop("cpp_backward"), "field", "cpp_backward is missing"),
    "null": (lambda record: record.update(cuda_support=None), "field", "cuda_support is missing"),
    "number": (lambda record: record.update(cuda_forward=1), "field", "is not a string"),
    "extra key": (lambda record: record.update(note=""), "field", "has 9 keys"),
    "seed": (labelling(seed=7), "field", "metadata.seed"),
    "category": (labelling(category="poetry"), "field", "metadata.category"),
    "shape": (labelling(shape="s0"), "field", "metadata.shape"),
    "name": (labelling(kernel_name="other"), "field", "metadata.kernel_name"),
    "version": (labelling(warp_version="1.20.1"), "field", "metadata.warp_version"),
    "launch": (labelling(launch="{}"), "field", "metadata.launch cannot be used"),
    "no launch": (lambda record: record["metadata"].pop("launch"), "field", "metadata.launch"),
    "index": (labelling(index=89), "gap", "index 89 does not belong"),
    "qualifier": (replacing("cuda_forward", "__global__", ""), "pattern", "__global__"),
    "stride": (replacing("cuda_forward", "gridDim.x", "1"), "pattern", "gridDim.x"),
    "syntax": (replacing("python_source", "def ", "fed "), "source", "does not compile"),
    "forward": (replacing("cuda_forward", "var_0", "var_9"), "code", "of cuda_forward is"),
    "backward": (replacing("cpp_backward", "adj_0", "adj_9"), "code", "of cpp_backward is"),
    "support": (lambda record: record.update(cuda_support="x"), "code", "of cuda_support is"),
    "line number": (replacing("cuda_forward", "<L ", "<L 1"), "code", "of cuda_forward is"),
    "last newline": (
        lambda record: record.update(cuda_forward=record["cuda_forward"] + "\n"),
        "code",
        "white space",
    ),
}


@pytest.mark.parametrize("name", RECORD_DAMAGE)
def test_a_damaged_record_is_named(farm, dataset, name):
    edit, kind, words = RECORD_DAMAGE[name]
    records = read_lines(dataset / TRAIN)
    edit(records[2])
    write_lines(dataset / TRAIN, records)
    result = farm("validate", dataset, status=1)
    assert re.search(f"{TRAIN}:3: {kind}: .*{re.escape(words)}", result.stderr)
    report = json.loads((dataset / "quality_report.json").read_text())
    assert (report["success"], report["valid"], report["invalid"]) == (False, 89, 1)
    assert places(report, "checksum") == [(TRAIN, None)]


FILE_DAMAGE = {
    "cut": (TRAIN, cut, "unreadable"),
    "flipped": (TRAIN, lambda path: flip_bit(path, -2), "unreadable"),
    "emptied": (TRAIN, lambda path: path.write_bytes(b""), "checksum"),
    "unpacked": (TRAIN, lambda path: path.write_bytes(read_text(path)), "checksum"),
    "deleted": (TRAIN, lambda path: path.unlink(), "gap"),
    "no batch": ("batch_00001", shutil.rmtree, "gap"),
    "no last batch": ("batch_00002", shutil.rmtree, "gap"),
    "cut manifest": ("batch_00001/manifest.json", cut, "manifest"),
    "no manifest": ("batch_00001/manifest.json", lambda path: path.unlink(), "manifest"),
    "cut stats": ("generation_stats.json", cut, "manifest"),
    "no plan": ("run.json", lambda path: path.unlink(), "manifest"),
}


@pytest.mark.parametrize("name", FILE_DAMAGE)
def test_a_damaged_file_is_named_and_resume_mends_it(farm, dataset, name):
    file, damage, kind = FILE_DAMAGE[name]
    damage(dataset / file)
    result = farm("validate", dataset, status=1)
    assert any(f": {kind}: " in line and file in line for line in result.stderr.splitlines())
    assert "farm resume" in result.stderr
    farm("resume", dataset)
    farm("validate", dataset)


def test_a_missing_record_is_named_by_its_index(farm, dataset):
    records = read_lines(dataset / TRAIN)
    index = records.pop(1)["metadata"]["index"]
    write_lines(dataset / TRAIN, records)
    assert f"1 record is missing: index {index}\n" in farm("validate", dataset, status=1).stderr


def test_records_out_of_order_are_found_although_the_digest_is_the_same(farm, dataset):
    first, second, *rest = read_text(dataset / TRAIN).splitlines(keepends=True)
    (dataset / TRAIN).write_bytes(zstandard.compress(b"".join([second, first, *rest])))
    report = validate(farm, dataset, status=1)
    assert report["error_types"] == {"gap": 1} and places(report, "gap") == [(TRAIN, 2)]


def test_a_change_that_only_the_digest_shows(farm, dataset):
    text = re.sub(rb'("description":").', rb"\1?", read_text(dataset / TRAIN), count=1)
    (dataset / TRAIN).write_bytes(zstandard.compress(text))
    assert validate(farm, dataset, status=1)["error_types"] == {"checksum": 1}


def test_a_record_in_the_wrong_split_is_a_leak(farm, dataset):
    train, test = read_lines(dataset / TRAIN), read_lines(dataset / TEST)
    write_lines(dataset / TRAIN, [*train, test.pop()])
    write_lines(dataset / TEST, test)
    assert places(validate(farm, dataset, status=1), "leak") == [(TRAIN, len(train) + 1)]


def test_an_exact_duplicate_names_both_places(farm, records, tmp_path):
    path = write_lines(tmp_path / "pairs.jsonl", [*records[:3], records[1]])
    (duplicate,) = validate(farm, path, status=1)["duplicates"]
    assert duplicate["line"] == 4 and duplicate["message"].endswith("pairs.jsonl:2")
    assert duplicate["kernel_name"] == records[1]["metadata"]["kernel_name"]


def scaling_pair(farm, name, factor):
    source = f"@wp.kernel\ndef {name}(a: wp.array(dtype=float)):\n    a[wp.tid()] *= {factor}\n"
    module = farm("compile", "-", input=f"import warp as wp\n\n{source}").stdout
    code = re.search(r'^extern "C" __global__.*?^}', module, re.DOTALL | re.MULTILINE).group()
    metadata = {"kernel_name": name, "category": "arithmetic"}
    return {"python_source": source, "cuda_forward": code, "metadata": metadata}


def test_a_repeated_shape_is_counted_and_fails_only_across_splits(farm, tmp_path):
    twins = [scaling_pair(farm, "twice", 2.0), scaling_pair(farm, "halve", 0.5)]
    report = validate(farm, write_lines(tmp_path / "one/train.jsonl", twins), status=0)
    assert (report["distinct_shapes"], report["repeated_shapes"]) == (1, 1)
    write_lines(tmp_path / "two/test.jsonl", twins[:1])
    write_lines(tmp_path / "two/train.jsonl", twins[1:])
    assert places(validate(farm, tmp_path / "two", status=1), "leak") == [("train.jsonl", 1)]


def as_older_pair(record):
    """Cut from the middle of a larger file, from `void` on, and kept under the CPU's key."""
    code = re.sub(r"<L (\d+)>", lambda line: f"<L {int(line[1]) + 120}>", record["cuda_forward"])
    metadata = {key: record["metadata"][key] for key in ("kernel_name", "category")}
    return {
        "python_source": record["python_source"],
        "cpp_forward": code[code.index("void ") :],
        "metadata": metadata | {"device": "cuda"},
    }


def test_older_folders_pass_when_only_the_place_differs(farm, records, tmp_path):
    pairs = [as_older_pair(record) for record in records[:20]]
    for number, pair in enumerate(pairs):
        (tmp_path / f"pair_{number:06}.json").write_text(json.dumps(pair, indent=2))
    (tmp_path / "generation_stats.json").write_text('{"total_pairs": 20}')
    before = sorted(tmp_path.iterdir())
    assert validate(farm, tmp_path, status=0)["code"]["relocated"] == 20
    assert sorted(tmp_path.iterdir()) == before

    replacing("cpp_forward", "var_0", "var_9")(pairs[7])
    (tmp_path / "pair_000007.json").write_text(json.dumps(pairs[7], indent=2))
    assert places(validate(farm, tmp_path, status=1), "code") == [("pair_000007.json", 1)]


def test_code_that_was_not_compared_does_not_pass(farm, records, tmp_path):
    records[0]["metadata"]["warp_version"] = "0.9.0"
    records[1]["python_source"] = "from shapes import bend\n" + re.sub(
        r"wp\.tid\(\)", "bend(wp.tid())", records[1]["python_source"]
    )
    report = validate(farm, write_lines(tmp_path / "pairs.jsonl", records[:3]), status=1)
    assert (report["valid"], report["code"]["unchecked"]) == (1, 2)
    assert report["error_types"] == {"unchecked": 2}


def test_code_without_its_forward_kernel_does_not_pass(farm, records, tmp_path):
    del records[0]["cpp_forward"]
    path = write_lines(tmp_path / "pairs.jsonl", records[:1])
    assert "cpp_forward is missing beside" in farm("validate", path, status=1).stderr


def test_records_may_lose_their_metadata_or_their_backward_kernels(farm, records, tmp_path):
    assert any("adj_ret" in record["cuda_support"] for record in records)
    keys = ("python_source", "cuda_forward", "cuda_support")
    path = write_lines(tmp_path / "pairs.jsonl", [{key: r[key] for key in keys} for r in records])
    assert validate(farm, path, status=0)["code"]["identical"] == 90
    assert "--warp 1.20.1 was assumed" in farm("validate", path, "--warp=1.20.1", status=1).stderr


@pytest.mark.parametrize(
    ("first", "second", "leaks"),
    [
        ("train/data.jsonl", "test/data.jsonl", True),
        ("pairs_train.jsonl", "pairs-Test-001.jsonl", True),
        ("myTrainSet.json", "split=eval/0.json", True),
        ("train/b/train.jsonl", "test/b/train.jsonl", True),
        ("dev/train.jsonl", "dev/test.jsonl", True),
        ("train.jsonl", "training/more.jsonl", False),
        ("train.jsonl", "latest.jsonl", False),
    ],
)
def test_a_path_tells_the_split(farm, tmp_path, first, second, leaks):
    write_lines(tmp_path / first, [scaling_pair(farm, "twice", 2.0)])
    write_lines(tmp_path / second, [scaling_pair(farm, "halve", 0.5)])
    assert validate(farm, tmp_path, status=int(leaks))["error_types"].get("leak", 0) == leaks


def test_a_file_that_only_farm_could_unpack_fails_a_dataset(farm, dataset):
    skippable_frame = b"\x50\x2a\x4d\x18" + bytes(4)
    (dataset / TRAIN).write_bytes(skippable_frame + (dataset / TRAIN).read_bytes())
    assert validate(farm, dataset, status=1)["error_types"] == {"checksum": 1}
