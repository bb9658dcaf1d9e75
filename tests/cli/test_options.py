"""Options are taken as people type them, and wrong ones are refused before anything is written."""

import json
import shlex

import pytest

from support.datasets import read_stats
from support.records import data_files, read_records


def test_defaults(farm, tmp_path):
    farm(cwd=tmp_path)
    stats = read_stats(tmp_path / "data/production")
    expected = {"total_pairs": 1000, "seed": 42, "device": "cuda", "backward": False}
    expected |= {"batch_size": 1000, "size": "mixed", "warp_version": "1.10.1"}
    assert expected.items() <= stats.items()
    assert list(stats["categories"]) == list(json.loads(farm("categories", "--json").stdout))


@pytest.mark.parametrize(
    "line",
    [
        "-n 12 -s 1000 -d cpu -c math vector -b 5 -w 1 -o out",
        "-n12 -s1k -dCPU -cmath,vector -b5 -w1 -oout",
        "generate -n=12 -s 1_000 -d Cpu -c Vector -c math -b 5 -o out/",
        "--count 0.012k --seed 1e3 --device cpu --categories math, vector --batch_size 5 -o ./out",
        "--count=12 --seed=1,000 --device=cpu '--categories=math vector' --batch-size=5 -o=out",
        "-n 5 -n 12 -s 1000 -d cpu --backward --no-backward -c math vector -b 5 --output=~/out --",
    ],
)
def test_spellings_of_one_run(farm, tmp_path, line):
    farm(*shlex.split(line), cwd=tmp_path, env={"HOME": tmp_path})
    expected = {"total_pairs": 12, "seed": 1000, "device": "cpu", "backward": False, "batches": 3}
    expected["categories"] = {"vector": 6, "math": 6}
    assert expected.items() <= read_stats(tmp_path / "out").items()


def test_weights_set_the_counts(farm, tmp_path):
    farm("-n", 40, "-c", "math:3", "control-flow", "-o", tmp_path)
    assert read_stats(tmp_path)["categories"] == {"math": 30, "control_flow": 10}


def test_the_last_split_counts(farm, tmp_path):
    farm("-n", 10, "--split", "60/20/20", "--split", 0, 0, 100, "-o", tmp_path)
    assert read_stats(tmp_path)["splits"] == {"train": 0, "validation": 0, "test": 10}


def test_target_size_stops_at_the_first_record_that_reaches_it(farm, tmp_path):
    farm("--target-size", "0.2MB", "-o", tmp_path)
    stats = read_stats(tmp_path)
    last = farm("sample", "--index", stats["total_pairs"] - 1, "--json").stdout
    assert stats["text_bytes"] - len(last) < 200_000 <= stats["text_bytes"]


def test_level_changes_the_files_but_not_the_records(farm, tmp_path):
    for level in (1, 9):
        farm("-n", 40, "--level", level, "-o", tmp_path / str(level))
    fast, small = tmp_path / "1", tmp_path / "9"
    assert read_records(fast) == read_records(small)
    assert data_files(small)[0].stat().st_size < data_files(fast)[0].stat().st_size


def test_warp_and_the_largest_seed_reach_the_records(farm, tmp_path):
    farm("-n", 1, "--warp", "1.20.1", "-s", 4294967295, "-o", tmp_path)
    (record,) = read_records(tmp_path)
    assert {"warp_version": "1.20.1", "seed": 4294967295}.items() <= record["metadata"].items()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--wrokers 4", "unknown option '--wrokers'; did you mean '--workers'?"),
        ("--batch=10", "unknown option '--batch'; did you mean '--batch-size'?"),
        ("-output x", "unknown option '-output'; did you mean '--output'?"),
        ("--n 5", "did you mean '-n'?"),
        ("-N 5", "did you mean '-n'?"),
        ("--no-seed", "unknown option '--no-seed'"),
        ("--frobnicate", "unknown option '--frobnicate'; --help lists the options"),
        ("-n", "-n needs a value"),
        ("-o --backward", "-o needs a value"),
        ("-o ''", "--output: the value is empty"),
        ("-o " + "x" * 5000, "--output: the path is longer than the limit"),
        ("-n 0", "--count: '0' is not a whole number from 1 to 4,000,000,000"),
        ("-n -5", "--count: '-5' is not a whole number"),
        ("-n ten", "--count: 'ten' is not a whole number"),
        ("-n 100.000", "'100.000' could be a fraction or thousands"),
        ("-n 100 000", "unexpected argument '000'"),
        ("-n 1M -b 1", "batches"),
        ("-n 5 --target-size 1MB", "either --count or --target-size"),
        ("--target-size lots", "'lots' is not a size such as 200MB"),
        ("-s 4294967296", "from 0 to 4,294,967,295"),
        ("-w 0", "--workers: '0'"),
        ("-b 0", "--batch-size: '0'"),
        ("--level 20", "--level: '20' is not a whole number from 1 to 19"),
        ("-d cdua", "unknown device 'cdua'; did you mean 'cuda'? Choose from cuda, cpu, both"),
        ("--size vast", "unknown size 'vast'"),
        ("--backward=maybe", "'maybe' is neither true nor false"),
        ("-c math vectr", "unknown category 'vectr'; did you mean 'vector'?"),
        ("-c ,", "no category is chosen"),
        ("-c math:x", "the weight of math must be a number"),
        ("-c math:1 math:2", "math has two different weights"),
        ("-c math:1001 vector", "above the limit of 1000"),
        ("--warp 1.9", "unknown Warp version '1.9'. Choose from 1.10.1, 1.20.1"),
        ("--split 98/1/2", "add up to 101, not 100"),
        ("--split train:90 tset:10", "did you mean 'test'?"),
        ("--part 4/4", "parts count from 0, so the last is 3/4"),
        ("--part 1", "'1' is not of the form I/K"),
        ("--config missing.json", "cannot read missing.json: No such file"),
        ("stauts data", "unknown command 'stauts'; did you mean 'status'?"),
        ("-w 2 resume data", "unexpected argument 'resume'; a command comes first"),
        ("status", "is missing"),
        ("status a b", "'b' follows 'a'"),
        ("help smaple", "did you mean 'sample'?"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_usage(farm, tmp_path, line, message):
    result = farm(*shlex.split(line), cwd=tmp_path, status=2)
    assert message in result.stderr
    assert result.stdout == ""
    assert not list(tmp_path.iterdir())
