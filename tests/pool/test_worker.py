"""A worker on its own, with the test as its coordinator, following docs/protocol.md."""

import json
import os
import re
import socket
from dataclasses import dataclass

import pytest
import xxhash
import zstandard

from support.frames import DATA, DONE, FAILED, JOB, PULSE, frame, read_frame
from support.program import ROOT

GENERATOR_VERSION = int(
    re.search(r"SYNTH_VERSION = (\d+)", (ROOT / "generator/synth.h").read_text())[1]
)


class Worker:
    def __init__(self, farm):
        self.socket, theirs = socket.socketpair()
        with theirs:
            self.process = farm.start(
                "worker", close_fds=False, preexec_fn=lambda: os.dup2(theirs.fileno(), 3)
            )
        self.stream = self.socket.makefile("rb")

    def ask(self, *values):
        """Returns the frame that ends the job, and the data by channel."""
        self.socket.sendall(frame(JOB, *values))
        files = {}
        while (answer := read_frame(self.stream))[0] in (DATA, PULSE):
            if answer[0] == DATA:
                files[answer[1]] = files.get(answer[1], b"") + answer[2]
        return answer, files

    def generate(self, **changes):
        return self.ask(1, b"generate", *Request(**changes).fields())

    def hang_up(self):
        self.stream.close()
        self.socket.close()
        _, messages = self.process.communicate(timeout=30)
        return self.process.returncode, messages


@dataclass
class Request:
    generator: int = GENERATOR_VERSION
    warp: bytes = b"1.10.1"
    seed: int = 7
    devices: int = 0
    backward: int = 0
    categories: tuple = (2, b"vector", 1, b"math", 1)
    shares: tuple = (10000, 0, 0)
    split_by: int = 0
    grammar: tuple = (0, b"")
    level: int = 3
    first: int = 100
    least: int = 20
    most: int = 20
    enough_bytes: int = 0

    def fields(self):
        settings = [self.generator, self.warp, self.seed, self.devices, self.backward, 0, 4]
        extent = [self.first, self.least, self.most, self.enough_bytes]
        settings += [*self.categories, *self.shares, b"", self.split_by, *self.grammar]
        return [*settings, self.level, *extent]


@pytest.fixture
def worker(farm):
    worker = Worker(farm)
    yield worker
    assert worker.hang_up() == (0, "")


def lines_of(file):
    return zstandard.ZstdDecompressor().decompressobj().decompress(file).splitlines(keepends=True)


def test_the_result_describes_the_data(worker):
    (kind, *result), files = worker.generate(shares=(5000, 0, 5000))
    assert kind == DONE
    assert sorted(files) == [0, 2]
    assert result[4:8] == [0, 0, 0, 0]
    by_index = {}
    for split, file in files.items():
        lines = lines_of(file)
        digest = sum(map(xxhash.xxh3_64_intdigest, lines)) % 2**64
        assert result[4 * split :][:4] == [len(lines), sum(map(len, lines)), digest, len(file)]
        assert result[45 + split] == xxhash.xxh3_64_intdigest(file)
        assert zstandard.get_frame_parameters(file).has_checksum
        by_index |= {json.loads(line)["metadata"]["index"]: line for line in lines}
    assert sorted(by_index) == list(range(100, 120))
    assert result[12:45] == [10, 10] + [0] * 31
    assert result[48:] == [len(by_index[119])]


@pytest.mark.parametrize("backward", [0, 1])
@pytest.mark.parametrize(
    ("devices", "name", "prefixes"),
    [(0, "cuda", ["cuda"]), (1, "cpu", ["cpp"]), (2, "both", ["cuda", "cpp"])],
)
def test_a_record_has_the_fields_of_its_settings(worker, devices, name, prefixes, backward):
    _, files = worker.generate(devices=devices, backward=backward, least=1, most=1)
    [record] = map(json.loads, lines_of(files[0]))
    parts = ["forward", "support"] + ["backward"] * backward
    code = [f"{prefix}_{part}" for prefix in prefixes for part in parts]
    assert list(record) == ["python_source", *code, "metadata"]
    metadata = record["metadata"]
    assert f"def {metadata.pop('kernel_name')}(" in record["python_source"]
    assert metadata.pop("category") in ("vector", "math")
    assert metadata.pop("description") and json.loads(metadata.pop("launch"))["arguments"]
    assert metadata.pop("algorithm") and metadata.pop("contract") in ("signature", "launch")
    assert "one thread for each" in metadata.pop("specification")
    assert re.fullmatch("s2[0-9a-f]{16}", metadata.pop("shape"))
    assert metadata == {"device": name, "seed": 7, "index": 100, "warp_version": "1.10.1"}


def test_a_shard_ends_at_the_first_record_that_makes_it_large_enough(worker):
    lines = lines_of(worker.generate()[1][0])
    five = sum(map(len, lines[:5]))
    for least, enough_bytes, count in [
        (1, five, 5),
        (1, five + 1, 6),
        (8, five, 8),
        (1, 2**60, 20),
    ]:
        _, files = worker.generate(least=least, enough_bytes=enough_bytes)
        assert lines_of(files[0]) == lines[:count]


def test_a_job_does_not_depend_on_those_before_it(worker):
    first = worker.generate()
    assert worker.generate(seed=8, level=1) != first
    assert worker.generate() == first


def test_a_long_file_comes_in_pieces_and_is_one_zstd_frame_at_any_level(worker):
    fast, slow = (
        worker.generate(devices=2, backward=1, least=200, most=200, level=level)[1][0]
        for level in (1, 7)
    )
    assert len(fast) > max(len(slow), 256 << 10)
    assert len(lines_of(fast)) == 200
    assert lines_of(fast) == lines_of(slow)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"generator": 9999}, b"not version 9999"),
        ({"warp": b"0.1"}, b"does not know Warp 0.1"),
        ({"categories": (1, b"poetry", 1)}, b"no category 'poetry'"),
        ({"categories": (0,)}, b"no category is chosen"),
        ({"level": 20}, b"makes no sense"),
    ],
)
def test_an_impossible_shard_fails_and_the_worker_goes_on(worker, changes, reason):
    (kind, text), files = worker.generate(**changes)
    assert (kind, files) == (FAILED, {})
    assert reason in text
    assert worker.generate()[0][0] == DONE


def test_another_protocol_or_job_is_refused(worker):
    assert worker.ask(2, b"generate")[0] == [
        FAILED,
        b"this worker speaks only version 1 of the protocol",
    ]
    assert worker.ask(1, b"dance")[0] == [FAILED, b"this worker knows no job called 'dance'"]


def test_a_frame_that_is_no_job_ends_the_worker(farm):
    worker = Worker(farm)
    worker.socket.sendall(frame(PULSE, 1))
    status, messages = worker.hang_up()
    assert status == 1
    assert "a frame that is no job" in messages


def test_a_worker_started_by_hand_explains_itself(farm):
    assert "--workers" in farm("worker", status=1).stderr
