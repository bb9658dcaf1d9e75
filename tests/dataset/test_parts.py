"""A run divided with --part, and joined with merge."""

import shutil

import pytest

from support.datasets import cut, lines, snapshot


def batch_names(dataset):
    return sorted(path.name for path in dataset.glob("batch_*"))


@pytest.fixture
def make_part(farm, model):
    return lambda part, folder, *more: farm(*model.command, "--part", part, "-o", folder, *more)


@pytest.mark.parametrize("of", [3, 8])
def test_parts_run_at_once_in_one_directory(farm, model, out, of):
    runs = [farm.start(*model.command, "-o", out, "--part", f"{i}/{of}") for i in range(of)]
    for i, run in enumerate(runs):
        output, errors = run.communicate()
        assert run.returncode == 0, errors
        assert f"Part {i}/{of} of {out} is complete" in output
    assert not (out / "generation_stats.json").exists()
    farm("merge", out)
    model.assert_same(out)


@pytest.mark.parametrize("into", ["part0", "new/place"])
def test_parts_in_separate_directories_are_copied_together(farm, model, make_part, tmp_path, into):
    folders = [tmp_path / f"part{i}" for i in range(3)]
    for i, folder in enumerate(folders):
        make_part(f"{i}/3", folder)
    assert batch_names(folders[1]) == ["batch_00001", "batch_00004"]
    before = snapshot(folders[1])
    farm("merge", tmp_path / into, *folders)
    model.assert_same(tmp_path / into)
    assert snapshot(folders[1]) == before


def test_merge_and_status_name_the_parts_that_are_missing(farm, model, make_part, tmp_path, out):
    make_part("0/4", tmp_path / "a")
    make_part("2/4", tmp_path / "b")
    missing = "parts missing or unfinished: 1/4, 3/4\n"
    assert missing in farm("merge", out, tmp_path / "a", tmp_path / "b", status=1).stderr
    assert missing in farm("status", out, status=1).stdout
    assert not (out / "generation_stats.json").exists()
    farm("resume", out, "--part", "1/4")
    farm("resume", out, "--part", "3/4")
    farm("merge", out)
    model.assert_same(out)


def test_a_damaged_batch_is_not_merged(farm, model, make_part, tmp_path, out):
    other = tmp_path / "other"
    make_part("0/2", out)
    make_part("1/2", other)
    cut(min(other.glob("batch_00003/*.zst")))
    message = farm("merge", out, other, status=1).stderr
    assert "is cut short" in message
    assert "parts missing or unfinished: 1/2\n" in message
    assert "Generated 10 pairs" in farm("resume", other).stdout
    assert batch_names(other) == ["batch_00001", "batch_00003"]
    assert "Copied 1 batch" in farm("merge", out, other).stdout
    model.assert_same(out)


def test_parts_with_other_settings_are_not_merged(farm, make_part, tmp_path, out):
    make_part("0/2", tmp_path / "a")
    make_part("1/2", tmp_path / "b", "-s", 7)
    result = farm("merge", out, tmp_path / "a", tmp_path / "b", status=1)
    assert "--seed 7, not 42" in result.stderr
    assert not out.exists()


def test_a_running_part_excludes_only_what_overlaps(farm, model, make_part, out, stalled):
    with stalled(35, [out / "batch_00001"], *model.command, "--part", "1/2", "-o", out):
        for part in ("1/2", "0/3", "0/1"):
            result = farm("resume", out, "--part", part, status=1)
            assert "is making part 1/2" in result.stderr
        assert "in use" in farm("merge", out, status=1).stderr
        make_part("0/2", out)
    farm("resume", out)
    model.assert_same(out)


def test_the_whole_can_take_over_from_a_part(farm, model, make_part, out):
    make_part("1/3", out)
    assert "Generated 30 pairs" in farm("resume", out, "--part", "0/1").stdout
    model.assert_same(out)


def test_a_part_run_again_leaves_a_merged_dataset_whole(farm, model, make_part, copy):
    before = snapshot(copy)
    make_part("1/2", copy)
    assert snapshot(copy) == before
    shutil.rmtree(copy / "batch_00000")
    farm("resume", copy)
    model.assert_same(copy)


def test_parts_extend_a_dataset(farm, model, make_part, out):
    farm(*model.settings, "-n", 15, "-o", out)
    make_part("0/2", out)
    assert "unfinished: 1/2\n" in farm("merge", out, status=1).stderr
    make_part("1/2", out)
    farm("merge", out)
    assert lines(out) == lines(model.path)


def test_a_target_size_cannot_be_divided(farm, out):
    result = farm("--target-size", "1MB", "--part", "0/2", "-o", out, status=2)
    assert "--part needs --count" in result.stderr
    assert not out.exists()
