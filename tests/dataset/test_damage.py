"""Status names what is damaged, and resume rebuilds just that."""

import json
import os
import shutil
from pathlib import Path

import pytest

from support.datasets import cut, flip_bit, forge, sealed_files, snapshot


def overwrite(content):
    return lambda path: path.write_bytes(content)


def edit(old, new):
    return lambda path: path.write_text(path.read_text().replace(old, new, 1))


def append_junk(path):
    path.write_bytes(path.read_bytes() + b"\0")


def take_neighbours(path):
    shutil.copy(next((path.parents[1] / "batch_00000").glob("*" + path.suffix)), path)


def make_pipe(path):
    path.unlink()
    os.mkfifo(path)


def make_dead_link(path):
    path.unlink()
    path.symlink_to("gone")


def forged(**values):
    return lambda path: forge(path, lambda document: document.update(values))


DATA = "batch_00002/*.jsonl.zst"
MANIFEST = "batch_00002/manifest.json"
STATS = "generation_stats.json"

DAMAGE = {
    "data cut": (DATA, cut, "is cut short"),
    "data emptied": (DATA, overwrite(b""), "it has 0 bytes"),
    "data altered": (DATA, flip_bit, "is altered"),
    "data lengthened": (DATA, append_junk, "is too long"),
    "data deleted": (DATA, Path.unlink, "is missing"),
    "data of another batch": (DATA, take_neighbours, "should have"),
    "data a pipe": (DATA, make_pipe, "is a named pipe"),
    "data a dead link": (DATA, make_dead_link, "is a link to gone"),
    "manifest a pipe": (MANIFEST, make_pipe, "is a named pipe"),
    "manifest a dead link": (MANIFEST, make_dead_link, "is a link to gone"),
    "stats a pipe": (STATS, make_pipe, "is a named pipe"),
    "plan a pipe": ("run.json", make_pipe, "missing or garbled"),
    "batch deleted": ("batch_00002", shutil.rmtree, "batches to make"),
    "last batch deleted": ("batch_00004", shutil.rmtree, "batches to make"),
    "manifest deleted": (MANIFEST, Path.unlink, "is missing"),
    "manifest cut": (MANIFEST, cut, "not a valid JSON object"),
    "manifest zeroed": (MANIFEST, overwrite(bytes(900)), "not a valid JSON object"),
    "manifest huge": (MANIFEST, overwrite(b" " * 100_000), "larger than the limit"),
    "manifest edited": (MANIFEST, edit('"seed": 42', '"seed": 43'), "do not match its checksum"),
    "manifest inconsistent": (MANIFEST, forged(count=11), '"count" is missing or wrong'),
    "manifest of another batch": (MANIFEST, take_neighbours, "of another batch"),
    "stats deleted": (STATS, Path.unlink, "is missing"),
    "stats cut": (STATS, cut, "not a valid JSON object"),
    "stats edited": (STATS, edit('"total_pairs": 45', '"total_pairs": 46'), "total_pairs"),
    "card deleted": ("README.md", Path.unlink, "is missing"),
    "card cut": ("README.md", cut, "does not describe"),
    "plan deleted": ("run.json", Path.unlink, "missing or garbled"),
    "plan edited": ("run.json", edit('"seed": 42', '"seed": 43'), "missing or garbled"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_named_and_mended(farm, model, copy, kind):
    pattern, damage, complaint = DAMAGE[kind]
    victim = pattern.split("/")[0]
    others = {
        name: file
        for name, file in snapshot(copy).items()
        if name.startswith("batch_") and not name.startswith(victim)
    }
    damage(min(copy.glob(pattern)))
    report = farm("status", copy, status=1).stdout
    assert any(victim in line and complaint in line for line in report.splitlines()), report
    assert victim in farm("validate", copy, status=1).stderr
    farm("resume", copy)
    model.assert_same(copy)
    assert others.items() <= snapshot(copy).items()
    farm("status", copy)


def test_a_file_that_the_manifest_does_not_list_is_damage(farm, out):
    farm("-n", 4, "-b", 2, "-o", out)
    stray = shutil.copy(out / "batch_00000/train.jsonl.zst", out / "batch_00001/test.jsonl.zst")
    assert f"{stray} is not in its batch's manifest" in farm("status", out, status=1).stdout
    assert "kept as test.jsonl.zst.old" in farm("resume", out).stderr
    assert not stray.exists() and (out / "batch_00001/test.jsonl.zst.old").exists()


def test_the_plan_is_recovered_from_a_single_manifest(farm, model, copy):
    for path in [*sealed_files(copy), copy / STATS]:
        if path.parent.name != "batch_00001":
            path.unlink()
    assert "Rebuilding 4 damaged batches" in farm("resume", copy).stderr
    model.assert_same(copy)


def test_a_lost_plan_has_the_largest_size_of_any_manifest(farm, model, out):
    farm(*model.settings, "-n", 30, "-o", out)
    farm(*model.command, "-o", out)
    shutil.rmtree(out / "batch_00000")
    farm("resume", out)
    for name in ("batch_00003", "batch_00004"):
        shutil.rmtree(out / name)
    (out / "run.json").unlink()
    farm("resume", out)
    model.assert_same(out)


def test_a_lost_plan_does_not_undo_an_early_end(farm, model, out):
    farm(*model.command, "--part", "0/5", "-o", out)
    farm("resume", out, "--part", "0/1", "-n", 20)
    (out / "run.json").unlink()
    assert "is complete: 20 pairs" in farm("resume", out).stdout


def test_a_long_list_of_damage_is_cut_short(farm, model, out):
    farm(*model.settings, "-n", 50, "-b", 1, "-o", out)
    for manifest in sorted(out.glob("batch_*/manifest.json"))[::2]:
        manifest.unlink()
    report = farm("status", out, status=1).stdout
    assert report.count("is missing") == 20
    assert report.count("and 5 more\n") == 2


def test_other_white_space_is_no_damage(farm, copy):
    for path in [*sealed_files(copy), copy / STATS]:
        text = json.dumps(json.loads(path.read_text()), indent="\t").replace("\n", "\r\n")
        path.write_bytes(text.encode("utf-8-sig"))
    farm("status", copy)


def test_mending_keeps_what_the_user_added(farm, copy):
    (copy / "notes.txt").write_text("mine")
    (copy / "batch_00002/notes.txt").write_text("mine too")
    with open(copy / "README.md", "a") as card:
        card.write("\nOur licence.\n")
    cut(min(copy.glob(DATA)))
    farm("resume", copy)
    assert (copy / "notes.txt").read_text() == "mine"
    assert (copy / "batch_00002/notes.txt").read_text() == "mine too"
    assert (copy / "README.md").read_text().endswith("Our licence.\n")
