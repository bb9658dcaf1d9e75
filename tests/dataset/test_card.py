"""The card and the reports follow the data, and what people wrote is never lost."""

import re
import shutil

import pytest
import yaml

REPORTS = ["quality_report.json", "analysis.json", "report.html"]


@pytest.fixture
def shorter(farm, model, out):
    farm(*model.settings, "-n", 20, "-o", out)
    return out


def rewrite(dataset, change):
    card = dataset / "README.md"
    text = change(card.read_text())
    assert text != card.read_text()
    card.write_bytes(text.encode())
    return text


def with_additions(text):
    text = text.replace("tags: [", "license: mit\n# Ours.\ntags: [ours, ")
    return text.replace("---\n\n", "---\n\nRead this first.\n\n") + "\n## Licence\n\nOurs.\n"


def test_additions_stay_in_the_card_when_the_data_grows(farm, model, shorter):
    rewrite(shorter, with_additions)
    farm("status", shorter)
    farm(*model.command, "-o", shorter)
    expected = with_additions((model.path / "README.md").read_text())
    assert (shorter / "README.md").read_text() == expected
    assert not list(shorter.glob("*.old*"))


EDITS = {
    "farm's page": lambda text: text.replace("## Fields", "## Our fields"),
    "farm's keys": lambda text: text.replace("dataset_info:", "dataset_info:\n  license: mit"),
    "all of it": lambda text: "# Our kernels\n",
    "into bad YAML": lambda text: text.replace("tags:", "note: [\ntags:"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_card_that_cannot_be_carried_over_is_kept_beside(farm, model, shorter, edit):
    (shorter / "README.md.old").write_text("earlier")
    mine = rewrite(shorter, EDITS[edit])
    assert "kept as README.md.old2" in farm(*model.command, "-o", shorter).stderr
    assert (shorter / "README.md.old2").read_text() == mine
    assert (shorter / "README.md.old").read_text() == "earlier"
    assert (shorter / "README.md").read_text() == (model.path / "README.md").read_text()


def relaid(text):
    _, header, page = text.split("---\n", 2)
    return f"---\n{yaml.dump(yaml.safe_load(header), default_flow_style=True)}---\n{page}"


@pytest.mark.parametrize(
    "change",
    [
        relaid,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(
            "dataset_info:", "- {config_name: few, data_files: batch_00000/*.zst}\ndataset_info:"
        ),
    ],
)
def test_a_header_that_says_the_same_fits(farm, copy, change):
    rewrite(copy, change)
    farm("status", copy)


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r"num_examples: ", "num_examples: 1"),
        (r"batch_\*/train", "batch_0000[01]/train"),
        (r"dtype: int64", "dtype: string"),
        (r"  - split: test\n.*\n", ""),
        (r"  data_files:", "  data_dir: other\n  data_files:"),
        (r"\n---", "\nconfigs: []\n---"),
        (r"dataset_info:", "- {config_name: few, default: true}\ndataset_info:"),
        (r"^---", "Ours\n---"),
        (r"^---", "\ufeff---"),
    ],
)
def test_a_header_that_would_mislead_the_loader_is_damage(farm, copy, pattern, replacement):
    rewrite(copy, lambda text: re.sub(pattern, replacement, text, count=1))
    assert "README.md does not describe" in farm("status", copy, status=1).stdout
    assert "README.md does not describe" in farm("validate", copy, status=1).stderr
    farm("resume", copy)
    farm("status", copy)


@pytest.mark.parametrize("change", ["grow", "mend"])
def test_reports_go_when_the_data_changes(farm, shorter, change):
    farm("validate", shorter)
    farm("analyze", shorter)
    farm("resume", shorter)
    assert all((shorter / name).exists() for name in REPORTS)
    if change == "mend":
        shutil.rmtree(shorter / "batch_00001")
    farm("resume", shorter, "-n", 21 if change == "grow" else 20)
    assert not any((shorter / name).exists() for name in REPORTS)


def test_a_file_that_only_has_a_reports_name_is_kept(farm, shorter):
    for name in REPORTS:
        (shorter / name).write_text("mine")
    farm("resume", shorter, "-n", 21)
    farm("validate", shorter)
    farm("analyze", shorter)
    assert [(shorter / f"{name}.old").read_text() for name in REPORTS] == ["mine"] * 3
