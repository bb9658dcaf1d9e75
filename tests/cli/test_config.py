"""Config files: as people save them, under the command line, and the ready ones."""

import json

import pytest

from support.datasets import read_stats
from support.program import ROOT
from support.records import read_records

SETTINGS = {"description": "größer", "seed": 7, "device": "cpu", "categories": ["math", "vector"]}
TEXT = json.dumps(SETTINGS, indent=2, ensure_ascii=False) + "\n"
FLAGS = ["-s", 7, "-d", "cpu", "-c", "math", "vector"]


@pytest.fixture
def config(tmp_path):
    def write(content):
        if isinstance(content, dict):
            content = json.dumps(content)
        path = tmp_path / "run.json"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


SAVED_FORMS = {
    "plain": TEXT,
    "bom_and_crlf": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "old_mac": TEXT.replace("\n", " // note\r"),
    "utf16": TEXT.encode("utf-16"),
    "utf16_big_endian": ("\ufeff" + TEXT).encode("utf-16-be"),
    "utf16_unmarked": TEXT.encode("utf-16-le"),
    "windows_1252": TEXT.encode("cp1252"),
    "comments": '/* a "run" */ {"seed": 7, // why\n"_url": "a//b\\",}", "device": "cpu",\n'
    '"categories": ["math", "vector",], /* last */ }',
    "strings": {"Seed": "7", "DEVICE": " CPU ", "categories": "math, vector", "backward": "no"},
    "nulls_and_floats": SETTINGS | {"seed": 7.0, "warp": None, "count": 1e5},
    "weights": SETTINGS | {"categories": {"math": 0.5, "vector": 0.5, "atomic": 0}},
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_forms_mean_the_same(farm, config, form):
    shown = farm("sample", "--config", config(SAVED_FORMS[form]), "--index", 3).stdout
    assert shown == farm("sample", *FLAGS, "--index", 3).stdout


def test_every_kind_of_key_reaches_the_dataset(farm, config, tmp_path):
    settings = {"count": "0.04k", "batch-size": 10, "output": "~/out", "backward": True}
    settings |= {"categories": {"math": 3, "vector": 1}, "split": {"test": 100}, "workers": 1}
    farm("--config", config(settings), env={"HOME": tmp_path})
    stats = read_stats(tmp_path / "out")
    assert stats["categories"] == {"math": 30, "vector": 10}
    assert (stats["batches"], stats["backward"], stats["splits"]["test"]) == (4, True, 40)


def test_flags_win_wherever_they_stand(farm, config, tmp_path):
    path = config(SETTINGS | {"target_size": "1GB", "backward": True, "output": "unused"})
    farm("-n", 3, "-c", "atomic", "--config", path, "--no-backward", "-o", "out", cwd=tmp_path)
    records = read_records(tmp_path / "out")
    assert [record["metadata"]["category"] for record in records] == ["atomic"] * 3
    assert records[0]["metadata"]["seed"] == 7
    assert "cpp_forward" in records[0]
    assert "cpp_backward" not in records[0]
    assert not (tmp_path / "unused").exists()


def test_a_target_size_replaces_the_files_count(farm, config, tmp_path):
    farm("--config", config({"count": 50}), "--target-size", 1, "-o", tmp_path / "out")
    assert len(read_records(tmp_path / "out")) == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"batchsize": 5}, "unknown key 'batchsize'; did you mean 'batch_size'?"),
        ({"n": 5}, "unknown key 'n'; did you mean 'count'?"),
        ({"config": "run.json"}, "unknown key 'config'"),
        ({"\x1b[2J": 1}, "unknown key '?[2J'"),
        ('{"batch_size": 1, "batch-size": 2}', "the key 'batch-size' appears twice"),
        ({"count": 1.5}, "count: '1.5' is not a whole number"),
        ('{"count": 100,000}', "run.json:1: not valid JSON"),
        ('{"seed": 1e999}', "seed: 'inf' is not a whole number"),
        ({"count": [5]}, "count: the value must be a string or a number"),
        ({"seed": True}, "seed: the value must be a string or a number"),
        ({"backward": []}, "backward: the value must be true or false"),
        ({"warp": 1.2}, "unknown Warp version '1.2'"),
        ({"categories": []}, "no category is chosen"),
        ({"categories": [["math"]]}, "each item must be a string or a number"),
        ({"categories": {"maths": 1}}, "did you mean 'math'?"),
        ({"categories": {"math": -1}}, "the weight of math"),
        ({"count": 5, "target_size": "1MB"}, "either count or target_size"),
        ({"output": "a\0b"}, "not valid JSON"),
        ('{\r\n"count": 5\r\n"seed": 1}', 'run.json:3: not valid JSON at or just before: "seed"'),
        ("{'count': 5}", "run.json:1: not valid JSON"),
        ('{"count": 5} {"seed": 1}', "not valid JSON"),
        ('{"count": 5,\n', "run.json:2: the JSON ends too early"),
        ("[1, 2]", "one JSON object"),
        ("[" * 5000, "not valid JSON"),
        (" \n", "run.json is empty"),
        (TEXT.encode("utf-32"), "is not text in UTF-8 or UTF-16"),
        (" " * (2 << 20), "larger than the limit"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_wrong_file_is_refused(farm, config, tmp_path, content, message):
    path = config(content)
    result = farm("--config", path.name, cwd=tmp_path, status=2)
    assert message in result.stderr
    assert "run.json" in result.stderr
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/*.json")), ids=lambda path: path.stem)
def test_ready_configs_run(farm, tmp_path, path):
    settings = json.loads(path.read_text())
    farm("--config", path, "-n", 6, cwd=tmp_path)
    records = read_records(tmp_path / settings["output"])
    versions = [record["metadata"]["warp_version"] for record in records]
    assert versions == [settings.get("warp", "1.10.1")] * 6


def test_the_thousand_pair_set(farm, tmp_path):
    farm("--config", ROOT / "configs/pairs_1000.json", "-o", tmp_path)
    stats = read_stats(tmp_path)
    assert (stats["total_pairs"], stats["batches"]) == (1000, 10)
    assert list(stats["categories"]) == list(json.loads(farm("categories", "--json").stdout))[:6]
    assert set(stats["categories"].values()) == {166, 167}
