"""Tile kernels, programs and variants, from the generator to a score."""

import ast
import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

from support.program import ROOT
from support.real_warp import VENVS, WARP_VERSIONS
from support.records import read_records

pytestmark = pytest.mark.slow

KINDS = {
    "tile": ("-c", "tile"),
    "programs": ("--kind", "programs"),
    "variants": ("--kind", "variants"),
}
NEWEST = WARP_VERSIONS[-1]


def as_lines(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def one_of_each(records, *keys):
    return list({tuple(r["metadata"].get(key) for key in keys): r for r in records}.values())


def groups_of(records):
    groups = defaultdict(list)
    for record in records:
        groups[record["metadata"]["group"]].append(record)
    return list(groups.values())


def sample(farm, kind, algorithm, *options):
    return json.loads(
        farm("sample", *KINDS[kind], "--algorithm", algorithm, "--json", *options).stdout
    )


def verify(farm, tmp_path, records, status=0):
    path = tmp_path / "records.jsonl"
    path.write_text(as_lines(records))
    return farm("verify", path, "--run", "--strict", "-w", 1, status=status).stdout


@pytest.fixture(scope="module")
def newest(make_dataset):
    return {
        kind: read_records(make_dataset("-n", 500, "--warp", NEWEST, *options))
        for kind, options in KINDS.items()
    }


@pytest.mark.parametrize("kind", KINDS)
def test_every_recipe_is_drawn_and_defines_nothing_idle(newest, kind):
    texts = (path.read_text() for path in ROOT.glob(f"generator/library/recipes/{kind}*.recipe"))
    written = set(re.findall(r"^algorithm (\w+)", "".join(texts), re.MULTILINE))
    assert {record["metadata"]["algorithm"] for record in newest[kind]} == written
    assert len(written) >= 25
    for record in newest[kind]:
        tree = ast.parse(record["python_source"])
        for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
            names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
            defined = {name.id for name in names if isinstance(name.ctx, ast.Store)} - {"_"}
            defined |= {argument.arg for argument in function.args.args}
            read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
            assert defined <= read, record["python_source"]


@pytest.mark.release_only
def test_specifications_give_what_warp_computes(newest):
    records = [each for kind in newest.values() for each in one_of_each(kind, "algorithm")]
    script = Path(__file__).with_name("try_specifications.py")
    python = VENVS / f"warp-{NEWEST}/bin/python"
    output = subprocess.check_output([python, script], input=as_lines(records), text=True)
    verdicts = re.findall(r"^\d+ (\w+): (.*)", output, re.MULTILINE)
    assert len(verdicts) == len(records)
    assert [verdict for verdict in verdicts if verdict[1] != "agrees"] == []


@pytest.mark.parametrize("version", WARP_VERSIONS)
@pytest.mark.parametrize("kind", ["programs", "variants"])
def test_a_run_is_valid_and_the_same_in_any_batches(farm, make_dataset, kind, version):
    options = ("-n", 120, *KINDS[kind], "--warp", version, "--backward", "--split", "50/25/25")
    whole, cut = make_dataset(*options, "-w", 1), make_dataset(*options, "-b", 7, "-w", 1)
    assert read_records(whole) == read_records(cut)
    farm("validate", cut, "-w", 1)
    assert f"--kind {kind}" in farm("status", cut).stdout


def test_a_program_holds_all_its_kernels_and_ends_with_their_launches(newest):
    for record in newest["programs"]:
        *_, host = ast.parse(record["python_source"]).body
        kernels = re.findall(r"@wp\.kernel\ndef (\w+)", record["python_source"])
        assert 2 <= len(kernels) <= 5
        assert (host.name, host.decorator_list) == (record["metadata"]["kernel_name"], [])
        printed = re.findall(r"(?:\A|}\n\n)extern .* (\w+)_\w{8}_cuda", record["cuda_forward"])
        steps = json.loads(record["metadata"]["launch"])["steps"]
        assert (
            sorted(printed)
            == sorted(kernels)
            == sorted({s["kernel"] for s in steps if "kernel" in s})
        )


@pytest.mark.parametrize("options", [(), ("--backward",)])
def test_a_group_differs_in_technique_alone_and_stays_in_one_split(farm, make_dataset, options):
    dataset = make_dataset("-n", 400, *KINDS["variants"], "--split", "50/50/0", "-b", 33, *options)
    tested = farm("export", dataset, "--split", "train", "-f", "jsonl", "-o", "-").stdout
    in_train = {json.loads(line)["metadata"]["index"] for line in tested.splitlines()}
    assert 100 < len(in_train) < 300
    for group in groups_of(read_records(dataset)):
        facts = [record["metadata"] for record in group]
        assert 2 <= len(group) == len({each["technique"] for each in facts})
        assert len({each["shape"] for each in facts}) == len(group)
        assert (
            len({re.sub("\n(Blocks|Threads).*", "", each["specification"]) for each in facts}) == 1
        )
        assert len({each["index"] in in_train for each in facts}) == 1


@pytest.mark.parametrize("version", WARP_VERSIONS)
def test_a_barrier_parts_the_adjoints_of_two_tile_sums(make_dataset, version):
    """Those of one type share a variable, and a small error would go unnoticed."""
    dataset = make_dataset("-n", 600, "-c", "tile", "--backward", "--warp", version, "-w", 1)
    for record in read_records(dataset):
        code = record["cuda_backward"]
        types = {name: kind for kind, name in re.findall(r"(wp::tile_.*>)&? (adj_\d+)\b", code)}
        being_read = set()
        for name, arguments in re.findall(r"wp::adj_(tile_\w+)\((.*)\);", code):
            kinds = tuple(types.get(adjoint, "") for adjoint in re.findall(r"adj_\d+", arguments))
            if name == "tile_sum":
                assert all(kinds)
                assert kinds not in being_read, record["python_source"]
                being_read.add(kinds)
            # Adding to a shared tile's gradient ends with a barrier.
            if any("shared" in kind for kind in (kinds if "store" in name else kinds[:-1])):
                being_read.clear()


@pytest.mark.parametrize("options", [("-c", "ml"), ("--algorithm", "axpy")])
def test_a_kind_refuses_what_is_for_single_kernels(farm, options):
    status = 2 if "-c" in options else 1
    assert "programs" in farm("sample", *KINDS["programs"], *options, status=status).stderr


@pytest.mark.release_only
def test_verify_runs_all_kinds_and_finds_what_is_untrue(farm, tmp_path):
    tile = sample(farm, "tile", "tiled_softmax", "--backward")
    program = sample(farm, "programs", "standardisation", "--backward", "-d", "both")
    launch = json.loads(program["metadata"]["launch"])
    launch["steps"].reverse()
    misordered = program | {"metadata": program["metadata"] | {"launch": json.dumps(launch)}}
    first, second, stranger = (
        sample(farm, "variants", "leaky_relu_ways", "-i", index) for index in (0, 1, 0)
    )
    # Without code fields, Warp's text for the changed source stands in.
    source = re.sub(r"(wp\.tid\(\)\n +\w+ = )", r"\1-", stranger["python_source"])
    impostor = {"python_source": source, "metadata": stranger["metadata"] | {"device": ""}}
    report = verify(farm, tmp_path, [tile, program, misordered, first, second, impostor], status=1)
    assert re.search(r":3 .*Warp disagrees with the record's CUDA code", report)
    assert re.search(r":6 .*it differs from the first of its group", report)
    assert "5 of 5 identical" in report
    assert "5 of 6 run in bounds" in report
    assert "2 of 2 have gradients" in report
    assert "1 of 2 later variants" in report


@pytest.mark.release_only
@pytest.mark.parametrize("task", ["python-to-cuda", "forward-to-backward"])
def test_a_program_is_scored_by_all_of_its_kernels(farm, tmp_path, task):
    path = tmp_path / "program.jsonl"
    path.write_text(as_lines([sample(farm, "programs", "standardisation", "--backward")]))
    row = json.loads(
        farm("export", path, "-f", "jsonl", "--task", task, "--clean", "-o", "-").stdout
    )
    right = row["completion"]
    assert not re.search(r"_[0-9a-f]{8}_", right)
    start, _, last = right.rpartition("extern")
    idle = (
        start + "extern" + last.replace("    for (size_t _idx", "    return;\n    for (size_t _idx")
    )
    answers = as_lines({"id": row["id"], "completion": text} for text in (right, idle, start))
    farm("score", path, "-", "--task", task, "-o", tmp_path / "verdicts.jsonl", input=answers)
    verdicts = [json.loads(line) for line in (tmp_path / "verdicts.jsonl").read_text().splitlines()]
    assert [each["verdict"] for each in verdicts] == ["correct", "wrong", "does_not_compile"]
    assert re.search(r"it defines no \w+ kernel \w+", verdicts[2]["reason"])
