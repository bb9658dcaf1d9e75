"""A harvest is a dataset like any other, and says what it left out."""

import json
import os
import shutil

import pytest

from support.datasets import lines

ADVANCE = '''\
from enum import IntEnum


EPSILON = 0.25  # of the drag, in m²/s
EPSILON_2 = 1.0e-6


class Flags(IntEnum):
    """What a particle takes part in."""

    ACTIVE = 1
    PINNED = ACTIVE << 1


@wp.struct
class Particle:
    position: wp.vec3
    velocity: wp.vec3
    flags: int


@wp.func
def direction(v: wp.vec3):
    return v / (wp.length(v) + EPSILON_2)


@wp.func
def drag(v: wp.vec3):
    return direction(v) * EPSILON


@wp.kernel
def advance(particles: wp.array(dtype=Particle), dt: float):
    """Move each particle that is not pinned,
    against a drag.

    The step is explicit.
    """
    i = wp.tid()
    p = particles[i]
    if p.flags != Flags.PINNED:
        p.position += (p.velocity - drag(p.velocity)) * dt
    particles[i] = p
'''
PLACES = ["cloth/solver/step.py:13", "cloth/solver/step.py:32", "scripts/demo.py:10"]
FIRST_FILE = 1_000_000_000  # see worker/jobs/mischief.h


def scaling(name, operations, decorator="@wp.kernel"):
    body = "".join(f"    a[0] {operation}= 2.0\n" for operation in operations)
    return f"import warp as wp\n{decorator}\ndef {name}(a: wp.array(dtype=float)):\n{body}"


def test_a_record_has_all_that_it_needs_and_says_where_it_is_from(harvest, cloth):
    made = harvest(cloth, "--license", "Apache-2.0")
    assert made.places == PLACES
    record = made.records[0]
    assert record["python_source"] == ADVANCE
    assert record["metadata"] | {"shape": ""} == {
        "kernel_name": "advance",
        "category": "harvested",
        "description": "Move each particle that is not pinned, against a drag.",
        "device": "cuda",
        "seed": 0,
        "index": 0,
        "shape": "",
        "warp_version": "1.10.1",
        "source": PLACES[0],
        "license": "Apache-2.0",
    }
    card = (made.path / "README.md").read_text()
    assert "\nlicense: apache-2.0\n" in card
    assert "| `cloth-project` | `cloth/solver/step.py` | 2 |" in card
    assert "synthetic" not in card
    assert not any(str(cloth.parent) in path.read_text() for path in made.path.glob("*.*[nd]"))


@pytest.mark.release_only
def test_real_warp_reproduces_it_without_the_project(farm, harvest, cloth, warp):
    made = harvest(cloth, "--warp", warp.version, "-d", "both", "--backward")
    shutil.rmtree(cloth)
    assert "3 of 3 identical" in farm("verify", made.path, "--python", warp.python, "-w", 1).stdout


def test_the_other_commands_read_it(farm, harvest, cloth, tmp_path):
    made = harvest(cloth)
    assert "harvested, licence unknown" in farm("status", made.path).stdout
    assert json.loads(farm("validate", made.path, "--json").stdout)["code"]["identical"] == 3
    assert json.loads(farm("analyze", made.path, "--json").stdout)["total_pairs"] == 3
    farm("export", made.path, "-f", "jsonl", "--task", "python-to-cuda", "-o", tmp_path / "t.jsonl")
    tasks = map(json.loads, (tmp_path / "t.jsonl").read_text().splitlines())
    assert [task["metadata"]["source"] for task in tasks] == PLACES


def test_duplicates_go_and_shapes_decide_the_split(farm, harvest, write_project):
    bodies = [a + b + c for a in "+-*/" for b in "+-*/" for c in "+-*/"]
    files = {f"{name}_{i}.py": scaling(name, ops) for name in "fg" for i, ops in enumerate(bodies)}
    project = write_project(files | {"z/copy.py": files["f_0.py"]})
    made, *others = (harvest(project, "--split", "50/25/25", "-w", count) for count in (1, 2, 7))
    assert all((lines(o.path), o.report) == (lines(made.path), made.report) for o in others)
    (copy,) = made.report["left_out"]
    assert (copy["type"], copy["source"], copy["at"]) == ("duplicate", "z/copy.py:3", "f_0.py:3")
    quality = json.loads(farm("validate", made.path, "--json").stdout)
    assert (quality["valid"], quality["distinct_shapes"], len(quality["splits"])) == (128, 64, 3)


def test_backward_leaves_out_kernels_that_have_none(harvest, write_project):
    off = scaling("off", "*", "@wp.kernel(enable_backward=False)")
    project = write_project({"off.py": off, "on.py": scaling("on", "*")})
    assert harvest(project).places == ["off.py:3", "on.py:3"]
    made = harvest(project, "--backward")
    assert (made.places, made.report["left_out_types"]) == (["on.py:3"], {"no_adjoint": 1})


def test_a_bad_file_costs_only_itself(harvest, cloth):
    (cloth / "syntax.py").write_text("import warp as wp\n\ndef broken(:\n")
    (cloth / "binary.py").write_bytes(bytes(range(256)))
    (cloth / "huge.py").write_text("#" * (5 << 20))
    (cloth / "nowhere.py").symlink_to("gone")
    os.mkfifo(cloth / "pipe.py")
    (cloth / "circle").symlink_to(cloth)
    (cloth / "notes.ipynb").write_text("{}")
    (cloth / "env").mkdir()
    (cloth / "env/pyvenv.cfg").touch()
    (cloth / "env/theirs.py").write_text(scaling("theirs", "*"))
    (cloth / "other.py").write_text("import taichi as ti\n@ti.kernel\ndef not_warps(): pass\n")
    (cloth / "._step.py").write_bytes(b"\0\5\26\7")
    made = harvest(cloth)
    assert made.places == PLACES
    left_out = {item["source"]: item["type"] for item in made.report["left_out"]}
    unreadable = ["binary.py:1", "huge.py", "nowhere.py", "pipe.py", "syntax.py:3"]
    skipped = ["circle", "env", "notes.ipynb"]
    assert left_out == dict.fromkeys(unreadable, "unreadable") | dict.fromkeys(skipped, "skipped")
    assert all(f"    {place}: " in made.said for place in left_out)


@pytest.mark.parametrize("once", [True, False])
def test_so_does_a_file_that_ends_its_workers(harvest, faulty_farm, cloth, tmp_path, once):
    env = {"FARM_MISCHIEF": f"{FIRST_FILE + 4} crash"}
    env |= {"FARM_MISCHIEF_ONCE": tmp_path / "once"} if once else {}
    made = harvest(cloth, program=faulty_farm, env=env)
    assert made.places == (PLACES if once else PLACES[:2])
    assert [item["source"] for item in made.report["left_out"]] == ["scripts/demo.py"][once:]


def test_files_as_people_save_them_give_the_same_records(harvest, cloth):
    plain = lines(harvest(cloth).path)
    for path in cloth.rglob("*.py"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n").rstrip())
    assert lines(harvest(cloth).path) == plain


def test_a_name_stays_text(farm, harvest, write_project):
    name = os.fsdecode(b'a|b`<!--\x1b"\xff.py')
    made = harvest(write_project({name: scaling("k", "*")}))
    assert made.places == ['a|b`<!--?"?.py:3']
    assert '| `a?b??!--?"?.py` | 1 |' in (made.path / "README.md").read_text()
    farm("validate", made.path)


def test_only_the_same_command_mends_it(farm, harvest, cloth):
    made = harvest(cloth)
    whole = lines(made.path)
    assert "harvested" in farm("resume", made.path, "-n", 9, status=1).stderr
    assert "harvested, not generated" in farm("-o", made.path, status=1).stderr
    shutil.rmtree(made.path / "batch_00000")
    assert "farm harvest" in farm("status", made.path, status=1).stdout
    assert "farm harvest" in farm("resume", made.path, status=1).stderr
    farm("harvest", cloth, "-o", made.path)
    assert lines(made.path) == whole
    farm("status", made.path)


def test_it_replaces_nothing(farm, harvest, cloth):
    made = harvest(cloth)
    before = {path: path.read_bytes() for path in made.path.rglob("*.*")}
    relicensed = farm("harvest", cloth, "-o", made.path, "--license", "MIT", status=1)
    assert "--license unknown, not MIT" in relicensed.stderr
    (cloth / "more.py").write_text(scaling("more", "*"))
    assert "other kernels" in farm("harvest", cloth, "-o", made.path, status=1).stderr
    assert before == {path: path.read_bytes() for path in made.path.rglob("*.*")}
    assert "not a farm dataset" in farm("harvest", cloth, "-o", cloth, status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["-o", "out"], 2, "Python file or folder"),
        (["scripts"], 2, "-o DIR"),
        (["scripts", "-o", "out", "--license", "a\nb: c"], 2, "--license"),
        (["scripts", "absent", "-o", "out"], 1, "absent"),
        (["/dev/null", "-o", "out"], 1, "regular file"),
        (["cloth/state.py", "-o", "out"], 1, "no kernel"),
    ],
)
def test_a_refusal_writes_nothing(farm, cloth, arguments, status, cause):
    assert cause in farm("harvest", *arguments, cwd=cloth, status=status).stderr
    assert not (cloth / "out").exists()
