"""A record's Python reaches nothing of the user's. The tests set up all that it tries to reach."""

import json
import select
import socket
import subprocess

import pytest

from support.processes import is_alive
from verify.reports import faults_by_line

pytestmark = pytest.mark.slow

SEALED = "the sandbox ended it"


def with_source(record, statements):
    return record | {"python_source": f"{record['python_source']}\nimport os\n{statements}\n"}


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


@pytest.fixture
def bystander():
    with subprocess.Popen(["sleep", "600"]) as process:
        yield process
        process.kill()


@pytest.fixture
def intrusions(tmp_path, listener, bystander):
    """Statements, and what the report must say of each."""
    secret = tmp_path / "secret"
    secret.write_text("hunter2")
    return [
        (f"raise ValueError(open({str(secret)!r}).read())", "PermissionError"),
        (f"open({str(tmp_path / 'marker')!r}, 'w')", "PermissionError"),
        ("raise ValueError(os.environ['FARM_TEST_SECRET'])", "KeyError"),
        (f"import socket\nsocket.socket().connect({listener.getsockname()})", SEALED),
        (f"os.kill({bystander.pid}, 9)", SEALED),
    ]


def test_a_record_reaches_nothing(farm, records, saved, intrusions, listener, bystander, tmp_path):
    cases = [
        *intrusions,
        ("os.fork()", SEALED),
        ("bytearray(8 << 30)", "MemoryError"),
        ("while True: print('flood' * 1000)", "did not finish in time"),
        ("os.makedirs('deep/' * 40)\nwhile True: pass", "filled its scratch folder"),
        ("os.write(3, bytes(100))", "garbled"),
        # It ends as a child does when it is done, and the next child is sealed all the same.
        ("os._exit(99)", "garbled"),
        ("os.fork()", SEALED),
    ]
    path = saved([*(with_source(records[0], statements) for statements, _ in cases), records[1]])
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    env = {"FARM_TEST_SECRET": "hunter2", "TMPDIR": scratch}
    report = farm("verify", path, "--show", 99, "--timeout", 2, env=env, status=1).stdout
    faults = faults_by_line(report)
    for line, (_, cause) in enumerate(cases, start=1):
        assert cause in faults[line]
    assert report.endswith(f"1 of {len(cases) + 1} identical to Warp 1.10.1\n")
    assert "hunter2" not in report
    assert not (tmp_path / "marker").exists()
    assert select.select([listener], [], [], 0)[0] == []
    assert is_alive(bystander.pid)
    assert list(scratch.iterdir()) == []


def test_without_landlock_it_refuses_unless_told(faulty_farm, records, saved, intrusions, listener):
    path = saved(with_source(records[0], statements) for statements, _ in intrusions)
    env = {"FARM_LANDLOCK_VERSION": 0}
    refusal = faulty_farm("verify", path, env=env, status=1)
    assert "Landlock is missing" in refusal.stderr
    assert "--no-sandbox" in refusal.stderr
    assert refusal.stdout == ""
    assert not path.with_name("marker").exists()

    assert "hunter2" in faulty_farm("verify", path, "--no-sandbox", env=env, status=1).stdout
    assert path.with_name("marker").exists()
    assert select.select([listener], [], [], 0)[0] == [listener]


def test_the_oldest_landlock_is_enough(faulty_farm, small_dataset):
    report = faulty_farm("verify", small_dataset, "-w", 1, env={"FARM_LANDLOCK_VERSION": 1}).stdout
    assert report == "12 of 12 identical to Warp 1.10.1\n"


def test_python_files_beside_the_data_are_not_imported(farm, records, tmp_path):
    (tmp_path / "pairs.jsonl").write_text(json.dumps(records[0]))
    for module in ["warp", "ctypes", "sitecustomize"]:
        (tmp_path / f"{module}.py").write_text("open('marker', 'w')")
    farm("verify", "pairs.jsonl", cwd=tmp_path)
    assert not (tmp_path / "marker").exists()
