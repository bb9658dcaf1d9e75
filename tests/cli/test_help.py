"""--help, the manual page, completion and the docs tell the same story."""

import re
import shlex
import subprocess

import pytest

from support.program import ROOT

OPTION_ROW = re.compile(r"^  (?:-\w, |    )(--[\w-]+)", re.MULTILINE)


@pytest.fixture(scope="module")
def helps(farm):
    """Each listed command's help, by name."""
    listing = farm("--help").stdout.partition("\nCommands")[2].partition("\n\n")[0]
    names = re.findall(r"^  (\w+)", listing, re.MULTILINE)
    return {name: farm(name, "--help").stdout for name in names}


def test_the_help_lists_the_commands(helps):
    commands = "generate resume status merge categories sample compile validate analyze verify"
    assert set(helps) == {*commands.split(), "export", "score", "harvest", "builtins", "help"}


def test_ways_to_ask_for_help(farm, helps, tmp_path):
    for words in (["-h"], ["help"], ["-n", "wrong", "--help"]):
        assert farm(*words, cwd=tmp_path).stdout == helps["generate"]
    assert farm("help", "compile").stdout == helps["compile"]
    assert not list(tmp_path.iterdir())


def test_examples_use_real_options(helps):
    assert "Examples:" in helps["generate"]
    for text in helps.values():
        for example in re.findall(r"^  farm ([^|>#\n]*)", text, re.MULTILINE):
            words = example.split()
            own_help = helps.get(words[0], helps["generate"]) if words else ""
            for word in words:
                assert not re.match(r"--?\w", word) or re.search(f" {word}\\b", own_help), example


def test_version(farm):
    version = re.search(r'FARM_VERSION "(.*)"', (ROOT / "common/version.h").read_text())[1]
    assert farm("--version").stdout.startswith(f"farm {version} ")
    assert "1.10.1, 1.20.1" in farm("-V").stdout


def test_a_full_disk_is_reported(farm):
    with open("/dev/full", "w") as full:
        process = farm.start("--help", stdout=full)
    assert "cannot write to standard output: No space left" in process.communicate()[1]
    assert process.returncode == 1


def test_the_manual_page_has_every_command_and_option(farm, helps):
    rendered = subprocess.run(
        ["groff", "-man", "-Tascii", "-ww", "-P-cbou"],
        input=farm("help", "--man").stdout,
        capture_output=True,
        text=True,
        check=True,
    )
    assert rendered.stderr == ""
    for name, text in helps.items():
        assert name == "generate" or f"farm {name} " in rendered.stdout
        assert all(option in rendered.stdout for option in OPTION_ROW.findall(text))


def test_the_docs_have_every_command_and_option(helps):
    pages = "".join(path.read_text() for path in ROOT.glob("docs/*.md"))
    for name, text in helps.items():
        assert f"farm {name}" in (ROOT / "docs/command-line.md").read_text()
        options = OPTION_ROW.findall(text)
        assert [option for option in options if not re.search(f"{option}\\b", pages)] == []


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("farm s", ["status", "score", "sample"]),
        ("farm --ba", ["--backward", "--batch-size"]),
        ("farm -d c", ["cuda", "cpu"]),
        ("farm --device = b", ["both"]),
        ("farm compile -d ''", ["cuda", "cpu"]),
        ("farm sample -c math vec", ["vector"]),
        ("farm -c math,vec", ["math,vector"]),
        ("farm -c math --se", ["--seed"]),
        ("farm --warp 1.2", ["1.20.1"]),
        ("farm help comp", ["compile"]),
        ("farm -n ''", []),
        ("farm -o ''", ["FILES"]),
        ("farm compile -d cpu ''", ["FILES"]),
        ("farm compile --backward ''", ["FILES"]),
    ],
)
def test_completion(farm, line, offered):
    words = shlex.split(line)
    script = farm("help", "--bash-completion").stdout
    script += f"""
        compopt() {{ echo FILES; }}
        COMP_WORDS=({line}) COMP_CWORD={len(words) - 1}
        _farm farm '{words[-1]}'
        echo "${{COMPREPLY[@]}}"
    """
    result = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True)
    assert sorted(result.stdout.split()) == sorted(offered)
