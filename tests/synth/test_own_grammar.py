"""--grammar: a user's algorithms and categories, the mistakes in them, and resuming with them."""

import re
import shutil

import pytest

from support.program import ROOT
from support.records import read_records

EXAMPLE = re.search(r"```\n(theme Params.*?)```", (ROOT / "docs/generator.md").read_text(), re.S)[1]
TEXT = 'category thermal "Heating"\n' + EXAMPLE.replace("in physics scalar_param", "in thermal")
HEAD = "part my_x: float; array x\nalgorithm mine in math\n"
RULE = HEAD + '- mine "do it":\n    i = tid()\n'


@pytest.fixture
def grammar(tmp_path):
    def save(text, name="mine"):
        folder = tmp_path / name
        folder.mkdir(exist_ok=True)
        (folder / "a.grammar").write_bytes(text if isinstance(text, bytes) else text.encode())
        return folder

    return save


def test_a_declared_category_is_generated_and_valid(farm, grammar, tmp_path):
    folder = grammar(TEXT)
    assert "thermal" in farm("categories", "--grammar", folder).stdout
    farm("-n", 20, "-c", "thermal", "--grammar", folder, "-o", tmp_path / "data", "-w", 1)
    labels = [record["metadata"] for record in read_records(tmp_path / "data")]
    assert {(m["category"], m["algorithm"]) for m in labels} == {("thermal", "cell_cooling")}
    farm("validate", tmp_path / "data", "-w", 1)


STEPS = """category mine "Steps"
part my_x: float; array x
part my_x_gain: float; param gain
part my_step(x); fresh
- "a sine" for wave: {sin(x), sin(x) * $my_x_gain "with a gain"}
- "a cosine" for wave: cos(x)
- "a square" for power: x * x
- "a cube" for power: x * x * x
algorithm steps in mine
- steps "apply {my_step} to {&my_x}":
    i = tid()
    $my_x[] = $my_step($my_x) + $my_step($my_x)
"""


def test_options_share_a_purpose_and_alternatives_are_told(farm, grammar, tmp_path):
    farm("-n", 200, "-c", "mine", "--grammar", grammar(STEPS), "-o", tmp_path / "data", "-w", 1)
    records = read_records(tmp_path / "data")
    told = [record["metadata"]["description"] for record in records]
    pairs = {frozenset(re.fullmatch(r"Apply (.*) and (.*) to x\.", text).groups()) for text in told}
    assert pairs == {
        frozenset({"a sine", "a cosine"}),
        frozenset({"a sine with a gain", "a cosine"}),
        frozenset({"a square", "a cube"}),
    }
    for record, text in zip(records, told, strict=True):
        assert ("gain:" in record["python_source"]) == ("with a gain" in text)


LOOKUP = """category mine "Lookups"
part my_table: float; array table; rank 1
part my_ids: int; array ids; shape N, 2; values index
part my_out; out out
algorithm lookup in mine
- lookup "look it up":
    i = tid()
    first = $my_table[0]
    if i >= extent(0): return
    $my_out[] = first + $my_table[$my_ids[i, 1]]
"""


def test_the_launch_is_not_measured_by_a_table(farm, grammar):
    source = farm("sample", "--grammar", grammar(LOOKUP), "-c", "mine", "--source").stdout
    assert re.findall(r"(\w+)\.shape", source) == ["ids"]


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "  \n").encode("utf-16"),
        TEXT.rstrip().encode(),
    ],
    ids=["crlf and mark", "utf-16 and spaces", "no last newline"],
)
def test_how_a_file_is_saved_does_not_matter(farm, grammar, tmp_path, saved):
    options = ("-c", "thermal", "-o", tmp_path / "data", "-w", 1)
    farm("-n", 2, "--grammar", grammar(TEXT), *options)
    farm("-n", 4, "--grammar", grammar(saved, "saved"), *options)


def test_resuming_needs_the_same_files(farm, grammar, tmp_path):
    data = tmp_path / "data"
    farm("-n", 4, "-b", 2, "--grammar", grammar(TEXT), "-o", data, "-w", 1)
    whole = read_records(data)
    shutil.rmtree(data / "batch_00001")
    assert "--grammar DIR" in farm("resume", data, status=1).stderr
    other = grammar(TEXT.replace("293.0", "290.0"), "other")
    assert "other grammar files" in farm("resume", data, "--grammar", other, status=1).stderr
    farm("resume", data, "--grammar", grammar(TEXT, "moved"), "-w", 1)
    assert read_records(data) == whole


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (RULE + "    $my_x[] = float(extent(9))\n", 5, "a whole number from 0 to 3"),
        (RULE + "    $my_x[] = 1.0 / $my_x\n", 5, "ill-typed, unsafe or pointless"),
        (RULE + "    atomic_add(1.0)\n", 5, "an &array"),
        (RULE + "\t$my_x[] = 1.0\n", 5, "tab"),
        (RULE + "    $my_x[] = " + "(" * 5000 + "\n", 5, "longer than"),
        (RULE + "    $my_x[] = $again\npart again; fresh\n-: $again + $again\n", 7, "no kernel"),
        (HEAD + '- 99999999999 mine "do it": 1.0\n', 3, "from 1 to 1000"),
        (RULE + '    $my_x[] = {$my_x ""}\n', 5, "some words"),
        ('part my_k: float; const {1.0 "one"}\n', 1, "constants made of numbers"),
        ("".join(f"part p{i}; for u{i}\n" for i in range(65)), None, "at most 64 purposes"),
        (HEAD + "-: 1.0\n", 3, "names and its description"),
        ('algorithm mine in maths\n- a "b": 1.0\n', 1, "no category maths"),
        ('category math "again"\n', 1, "is taken"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_mistake_names_its_line(farm, grammar, tmp_path, text, line, words):
    result = farm("--grammar", grammar(text), "-o", tmp_path / "data", status=2)
    assert re.search(rf"a\.grammar:{line or '[0-9]+'}: ", result.stderr)
    assert words in result.stderr
    assert not (tmp_path / "data").exists()
