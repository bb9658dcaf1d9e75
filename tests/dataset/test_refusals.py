"""Directories that a run must leave as they are."""

import shutil

import pytest

from support.datasets import forge, read_stats, sealed_files, snapshot
from support.real_warp import WARP_VERSIONS


def refusal(farm, folder, *arguments):
    before = snapshot(folder)
    message = farm(*arguments, status=1).stderr
    assert snapshot(folder) == before
    return message


@pytest.mark.parametrize(
    ("options", "difference"),
    [
        (("-s", 7), "--seed 42, not 7"),
        (("-d", "cpu"), "--device cuda, not cpu"),
        (("--backward",), "--no-backward, not --backward"),
        (("--size", "large"), "--size small, not large"),
        (("--warp", max(WARP_VERSIONS)), f"--warp 1.10.1, not {max(WARP_VERSIONS)}"),
        (("--split", "98/1/1"), "--split 60/20/20, not 98/1/1"),
        (("-b", 20), "--batch-size 10, not 20"),
        (("-c", "vector:2,math"), ", not vector:2,math"),
        (("-s", 7, "-d", "both"), "--seed 42, not 7; --device cuda, not both"),
    ],
)
def test_other_settings_are_refused(farm, model, copy, options, difference):
    assert difference in refusal(farm, copy, *model.settings, "-n", 90, *options, "-o", copy)


def test_other_settings_are_refused_without_the_plan_file(farm, model, copy):
    (copy / "run.json").unlink()
    assert "--seed 42, not 7" in refusal(farm, copy, *model.command, "-s", 7, "-o", copy)


@pytest.mark.parametrize(
    "name",
    ["thesis.tex", "README.md", "run.json", "a.partial", "batch_00000/x.json", "batch_000/0.json"],
)
def test_a_directory_that_holds_something_else_is_refused(farm, out, name):
    (out / name).parent.mkdir(parents=True)
    (out / name).write_text("{}")
    for command in [("-o", out), ("resume", out), ("merge", out), ("status", out)]:
        message = refusal(farm, out, *command)
        assert f"{out} is not a farm dataset: it holds {name.split('/')[0]}" in message


def test_a_directory_with_only_clutter_counts_as_empty(farm, out):
    (out / "lost+found").mkdir(parents=True)
    (out / ".gitkeep").touch()
    farm("-n", 1, "-o", out)
    assert read_stats(out)["total_pairs"] == 1


def test_a_file_is_not_a_directory(farm, tmp_path, out):
    out.write_text("mine")
    assert f"{out}: Not a directory" in refusal(farm, tmp_path, "-o", out)


def test_data_whose_settings_are_lost_is_not_overwritten(farm, model, copy):
    for path in sealed_files(copy):
        path.unlink()
    assert "are unknown" in refusal(farm, copy, *model.command, "-o", copy)


@pytest.mark.parametrize("has_plan", [True, False])
def test_a_batch_from_another_run_is_not_overwritten(farm, model, copy, tmp_path, has_plan):
    if not has_plan:
        (copy / "run.json").unlink()
    farm(*model.command, "-s", 7, "-o", tmp_path / "other")
    shutil.rmtree(copy / "batch_00004")
    shutil.move(tmp_path / "other/batch_00004", copy)
    for command in ("resume", "status", "merge"):
        message = refusal(farm, copy, command, copy)
        assert "batch_00004 is from another run (--seed 7, not 42)" in message


def test_a_stray_batch_beyond_the_end_is_pointed_out(farm, copy):
    shutil.copytree(copy / "batch_00000", copy / "batch_00009")
    assert "batch_00009 does not belong" in farm("status", copy, status=1).stdout
    assert "batch_00009 does not belong" in refusal(farm, copy, "resume", copy)
    assert "batch_00009 does not belong" in refusal(farm, copy, "resume", copy, "-n", 200)


def test_batches_that_disagree_evenly_give_no_plan(farm, model, copy, tmp_path):
    farm(*model.settings, "-n", 20, "-s", 7, "-o", tmp_path / "other")
    for name in ("batch_00000", "batch_00001", "batch_00004"):
        shutil.rmtree(copy / name)
    for path in (tmp_path / "other").glob("batch_*"):
        shutil.move(path, copy)
    (copy / "run.json").unlink()
    assert "its batches disagree" in refusal(farm, copy, "resume", copy)


@pytest.mark.parametrize(
    "stray",
    ["batch_00001.bak/train.jsonl.zst", "batch_7/a.jsonl.zst", "batch_00001/train 2.jsonl.zst"],
)
def test_a_file_that_loaders_would_read_too_is_pointed_out(farm, model, tmp_path, stray):
    copy = shutil.copytree(model.path, tmp_path / "pairs[1]")
    (copy / "batch_notes.txt").touch()
    farm("status", copy)
    (copy / stray).parent.mkdir(exist_ok=True)
    shutil.copy(copy / "batch_00001/train.jsonl.zst", copy / stray)
    assert stray in farm("status", copy, status=1).stdout
    assert stray in farm("validate", copy, status=1).stderr
    assert stray in refusal(farm, copy, "resume", copy, "-n", 90)
    assert farm("export", copy, "-f", "chat", "-o", "-").stdout.count("\n") == model.count


def test_a_target_size_beyond_the_limits_changes_nothing(farm, model, copy):
    message = refusal(farm, copy, *model.settings, "--target-size", "20GB", "-o", copy)
    assert "need a --batch-size of" in message


def test_a_merge_that_is_refused_changes_nothing(farm, model, copy, tmp_path):
    farm(*model.settings, "-n", 60, "-o", tmp_path / "longer")
    forge(
        tmp_path / "longer/batch_00002/manifest.json",
        lambda document: document["settings"].update(seed=7),
    )
    assert "from another run" in refusal(farm, copy, "merge", copy, tmp_path / "longer")


def test_a_link_to_nowhere_is_called_one(farm, copy, tmp_path):
    link = tmp_path / "link"
    link.symlink_to("unmounted")
    for command in [("-o", link), ("-o", link / "below"), ("status", link), ("validate", link)]:
        assert f"{link} is a link to unmounted" in refusal(farm, tmp_path, *command)
    shutil.rmtree(copy / "batch_00001")
    link.rename(copy / "batch_00001")
    for command in ("resume", "status"):
        assert "batch_00001 is a link to unmounted" in refusal(farm, copy, command, copy)


def test_a_later_format_is_refused(farm, model, copy):
    forge(copy / "run.json", lambda document: document.update(format_version=2))
    for command in [(*model.command, "-o", copy), ("resume", copy), ("status", copy)]:
        assert "format version is 2" in refusal(farm, copy, *command)


@pytest.fixture
def aged(farm, copy):
    """The model, as generator version 9999 would have left it."""
    for path in sealed_files(copy):
        forge(path, lambda document: document["settings"].update(generator_version=9999))
    (copy / "README.md").unlink()
    farm("merge", copy)
    return copy


def test_another_generator_version_is_readable(farm, aged):
    assert read_stats(aged)["generator_version"] == 9999
    assert "generator version 9999" in farm("status", aged).stdout
    assert "Nothing to generate" in farm("resume", aged).stdout


def test_generator_versions_are_never_mixed(farm, model, aged):
    messages = [
        refusal(farm, aged, *model.command, "-o", aged),
        refusal(farm, aged, "resume", aged, "-n", 90),
    ]
    shutil.rmtree(aged / "batch_00001")
    messages.append(refusal(farm, aged, "resume", aged))
    for message in messages:
        assert "made by generator version 9999" in message
        assert message.count("\n  - ") == 3
    assert "generator version 9999 can finish it" in farm("status", aged, status=1).stdout
    assert "generator version" in refusal(farm, aged, "merge", aged, model.path)
