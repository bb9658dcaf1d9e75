"""farm behaves whatever it inherits: closed or stalled descriptors, limits, signal masks."""

import fcntl
import os
import resource
import shutil
import signal
import subprocess
import termios
from pathlib import Path

import pytest

from support.datasets import lines
from support.processes import wait_until


@pytest.fixture(scope="module")
def dataset(make_dataset):
    return make_dataset("-n", 40, "-b", 20)


def finish(process):
    """Its exit status and its messages."""
    with process:
        try:
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    return process.returncode, errors


def closing(*descriptors):
    return lambda: [os.close(descriptor) for descriptor in descriptors]


def test_a_run_needs_no_standard_descriptor(farm, dataset, tmp_path):
    run = farm.start("-n", 40, "-b", 20, "-o", tmp_path, preexec_fn=closing(0, 1, 2))
    assert finish(run)[0] == 0
    assert lines(tmp_path) == lines(dataset)
    assert (tmp_path / ".farm-lock").read_bytes() == b""


@pytest.mark.parametrize(
    ("descriptor", "command"),
    [(0, "validate -"), (0, "compile -"), (1, "sample"), (1, "export {} -f jsonl -o -")],
)
def test_a_closed_descriptor_is_not_taken_for_an_empty_one(farm, dataset, descriptor, command):
    run = farm.start(*command.format(dataset).split(), preexec_fn=closing(descriptor))
    status, errors = finish(run)
    assert status == 1 and "Bad file descriptor" in errors


@pytest.mark.parametrize("command", ["export -f jsonl -o", "export -f flat -o", "analyze --html"])
def test_a_limit_on_file_sizes_is_named_and_leaves_nothing(farm, dataset, tmp_path, command):
    def restrict():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    name, *options = command.split()
    records = dataset / "batch_00000/train.jsonl.zst"
    status, errors = finish(
        farm.start(name, records, *options, tmp_path / "out", preexec_fn=restrict)
    )
    assert status == 1 and f"{tmp_path}/out" in errors and "File too large" in errors
    assert not list(tmp_path.iterdir())


def waiting_bytes(descriptor):

    return int.from_bytes(fcntl.ioctl(descriptor, termios.FIONREAD, bytes(4)), "little")


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_signal_stops_a_command_whose_reader_has_stalled(farm, dataset, tmp_path, stream):
    (tmp_path / "bad.jsonl").write_text("{}\n" * 2000)
    commands = {
        "stdout": ("export", dataset, "-f", "jsonl", "-o", "-"),
        "stderr": ("validate", tmp_path / "bad.jsonl"),
    }
    reading, writing = os.pipe()
    fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, 4096)
    with farm.start(*commands[stream], **{stream: writing}) as process:
        try:
            wait_until(lambda: waiting_bytes(reading) > 0)
            process.terminate()
            assert process.wait(20) == 128 + signal.SIGTERM
        finally:
            process.kill()
            closing(reading, writing)()


def test_a_signal_ends_the_wait_for_a_named_pipe(farm, tmp_path):
    os.mkfifo(tmp_path / "in")
    process = farm.start("export", tmp_path / "in", "-f", "flat", "-o", tmp_path / "out")
    descriptors = Path(f"/proc/{process.pid}/fd")
    wait_until(lambda: any(os.path.realpath(fd).endswith("/in") for fd in descriptors.iterdir()))
    process.terminate()
    assert finish(process)[0] == 128 + signal.SIGTERM
    assert list(tmp_path.iterdir()) == [tmp_path / "in"]


def test_long_names_work_or_get_their_cause(farm, dataset, tmp_path):
    farm("export", dataset, "-f", "chat", "-o", tmp_path / ("é" * 127))
    assert "No such file" in farm("validate", "folder/" * 300, status=1).stderr


def test_descriptors_that_do_not_block_lose_nothing(farm, dataset):
    def unblock():
        os.set_blocking(0, False)
        os.set_blocking(1, False)

    text = b"".join(lines(dataset)).decode()
    options = {"stdin": subprocess.PIPE, "preexec_fn": unblock}
    with farm.start("export", "-", "-f", "jsonl", "-o", "-", **options) as process:
        assert process.communicate(text, timeout=60)[0] == text


def test_blocked_and_ignored_signals_are_not_inherited(farm, tmp_path):
    def deafen():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())

    assert finish(farm.start("-n", 3, "-o", tmp_path, preexec_fn=deafen))[0] == 0


@pytest.mark.parametrize("name", ["a\r\x1b[0m", "it's\t\\n%s\n", "\x9b2J", "caf\udce9"])
def test_a_paths_control_characters_are_not_printed_and_advice_still_works(farm, tmp_path, name):
    folder = tmp_path / name
    results = [farm("-n", 4, "-b", 2, "-o", folder)]
    shutil.rmtree(folder / "batch_00001")
    (folder / "bad.py").write_text("def")
    results.append(farm("compile", folder / "bad.py", status=1))
    results += [farm(command, folder, status=1) for command in ("merge", "validate", "status")]
    for result in results:
        text = result.stdout + result.stderr
        assert name not in text and text.replace("\n", "").isprintable(), text
    advice = results[-1].stdout.splitlines()[-1].partition("farm ")[2]
    subprocess.run(["sh", "-c", f'"$0" {advice}', farm], check=True)
    farm("status", folder)
