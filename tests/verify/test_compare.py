"""farm verify finds each way in which a record can differ from Warp, and says where."""

import json
import re
import shutil

import pytest

from verify.reports import faults_by_line

pytestmark = pytest.mark.slow

FIELDS = [
    f"{prefix}_{part}" for prefix in ("cuda", "cpp") for part in ("support", "forward", "backward")
]


def test_a_fresh_dataset_passes_and_is_left_as_it_was(farm, small_dataset, tmp_path):
    before = sorted(small_dataset.rglob("*"))
    result = farm("verify", small_dataset, env={"TMPDIR": tmp_path}, cwd=tmp_path)
    assert (result.stdout, result.stderr) == ("12 of 12 identical to Warp 1.10.1\n", "")
    assert sorted(small_dataset.rglob("*")) == before
    assert list(tmp_path.iterdir()) == []


@pytest.mark.release_only
def test_each_device_is_compared_with_a_fresh_import(farm, saved):
    # Warp takes `e.x` for its own constant `e` when it hashes a kernel that it has not yet built.
    source = "@wp.kernel\ndef k(a: wp.array(dtype=wp.vec3)):\n    e = a[0]\n    a[1] = e * e.x\n"
    record = {"python_source": source, "cuda_support": "", "cpp_support": "", "metadata": {}}
    for field, device in [("cuda_forward", "cuda"), ("cpp_forward", "cpu")]:
        text = farm("compile", "-", "-d", device, input="import warp as wp\n\n" + source).stdout
        record[field] = re.search(r'^(extern "C" __global__ )?void .*?^}', text, re.M | re.S)[0]
    assert farm("verify", saved([record])).stdout == "1 of 1 identical to Warp 1.10.1\n"


@pytest.mark.release_only
def test_one_more_byte_in_any_field_is_found(farm, records, saved):
    for record, field in zip(records, FIELDS, strict=False):
        record[field] += " "
    report = farm("verify", saved(records), "--show", 10, status=1).stdout
    named = [fault.split()[0] for _, fault in sorted(faults_by_line(report).items())]
    assert named == FIELDS
    assert report.endswith("6 of 12 identical to Warp 1.10.1\n")


@pytest.mark.release_only
def test_a_difference_is_shown_with_its_place(farm, records, saved):
    record = records[5]
    record["cuda_forward"] = record["cuda_forward"].replace("launch_bounds_t", "launch\x1bbounds")
    path = saved([records[0], record])
    assert farm("verify", path, status=1).stdout.splitlines() == [
        f"{path}:2 (index 5, category {record['metadata']['category']}): "
        "cuda_forward differs at line 2, column 15",
        "  Warp:   '    wp::launch_bounds_t dim,'",
        r"  record: '    wp::launch\x1bbounds dim,'",
        "1 of 2 identical to Warp 1.10.1",
    ]


def test_a_bad_record_is_named_and_the_rest_are_still_checked(farm, records, saved):
    good = records[0]
    source, metadata = good["python_source"], good["metadata"]
    second_kernel = "\n@wp.kernel\ndef another():\n    pass\n"
    cases = [
        (good, None),
        ('{"python_source": nothing}', "not valid JSON"),
        ({"text": source}, "python_source is missing"),
        (good | {"cuda_forward": 7}, "cuda_forward is not a string"),
        (good | {"metadata": []}, "metadata is not an object"),
        ({"python_source": source}, "holds no code to compare"),
        ({key: good[key] for key in good if key != "cpp_forward"}, "cpp_forward is missing"),
        (good | {"metadata": metadata | {"kernel_name": "other"}}, "kernel_name"),
        (good | {"metadata": metadata | {"warp_version": "1.20.1"}}, "is for Warp 1.20.1"),
        (good | {"python_source": "def broken(:\n"}, "Warp rejects the source: SyntaxError"),
        (good | {"python_source": source + second_kernel}, "holds 2 kernels"),
        (good | {"python_source": "raise SystemExit(0)\n"}, "the process exited"),
        (good | {"python_source": "import os\nos.abort()\n"}, "it crashed"),
        (records[1], None),
    ]
    report = farm("verify", saved(item for item, _ in cases), "--show", 99, status=1).stdout
    faults = faults_by_line(report)
    for line, (_, cause) in enumerate(cases, start=1):
        assert cause in faults[line] if cause else line not in faults
    assert report.endswith(f"2 of {len(cases)} identical to Warp 1.10.1\n")


@pytest.mark.release_only
def test_a_sample_follows_its_seed(farm, records, saved):
    path = saved(record | {"cuda_support": "wrong"} for record in records)

    def sampled(*options):
        report = farm("verify", path, "--sample", 4, *options, status=1).stdout
        assert report.endswith("0 of 4 identical to Warp 1.10.1\n")
        return set(faults_by_line(report))

    assert sampled("-w", 1) == sampled("-w", 3) != sampled("--seed", 1)


@pytest.mark.release_only
def test_faults_past_the_first_are_counted(farm, records, saved):
    path = saved(record | {"cuda_support": "wrong"} for record in records)
    report = farm("verify", path, "--show", 2, "-w", 3, status=1).stdout
    assert set(faults_by_line(report)) == {1, 2}
    assert "... and 10 more" in report


def test_a_json_array_as_windows_saves_it(farm, records, tmp_path):
    path = tmp_path / "my pairs.json"
    path.write_text(json.dumps(records[:3], indent=2), encoding="utf-8-sig", newline="\r\n")
    assert farm("verify", path).stdout == "3 of 3 identical to Warp 1.10.1\n"


@pytest.mark.release_only
def test_cuda_code_is_found_wherever_validate_finds_it(farm, records, saved):
    record = next(record for record in records if not record["cuda_support"])
    source, code = {"python_source": record["python_source"]}, record["cuda_forward"]
    flat = source | {"cpp_forward": code, "metadata": {"device": "cuda"}}
    older = source | {"cpp_forward": code}
    from_a_table = source | {"cuda_forward": code, "cpp_forward": None, "cuda_backward": None}
    report = farm("verify", saved([flat, older, from_a_table])).stdout
    assert report == "3 of 3 identical to Warp 1.10.1\n"


@pytest.mark.parametrize("damage", ["cut", "deleted"])
def test_a_dataset_with_unreadable_records_does_not_pass(farm, small_dataset, tmp_path, damage):
    dataset = shutil.copytree(small_dataset, tmp_path / "dataset")
    victim = dataset / "batch_00001/train.jsonl.zst"
    if damage == "cut":
        victim.write_bytes(victim.read_bytes()[:-20])
    else:
        shutil.rmtree(victim.parent)
    result = farm("verify", dataset, status=1)
    assert "batch_00001" in result.stdout + result.stderr
    assert "not verified" in result.stderr


def test_no_records_is_a_failure(farm, saved, tmp_path):
    assert "holds no records" in farm("verify", saved([]), status=1).stderr
    assert "absent" in farm("verify", tmp_path / "absent", status=1).stderr
