"""Random kill -9s of workers and coordinators. `make test-kills` deals 200 of them."""

import contextlib
import os
import random
import signal
import time
from collections import Counter

from support.datasets import outcome, read_stats
from support.processes import workers_of

KILLS = int(os.environ.get("FARM_KILLS", 8))
SETTINGS = ("-b", 40, "--split", "90/5/5")
COUNT = 1490


def kill_a_worker(process, chance):
    workers = workers_of(process)
    with contextlib.suppress(ProcessLookupError, IndexError):
        os.kill(chance.choice(workers), signal.SIGKILL)
        return True
    return False


def disturb(process, chance, pause, kills):
    """Returns whether the run came to its end all the same."""
    for _ in range(3):
        time.sleep(chance.uniform(0, pause))
        if chance.random() < 0.5:
            break
        kills["workers"] += kill_a_worker(process, chance)
    process.kill()
    errors = process.communicate()[1]
    assert process.returncode in (0, -signal.SIGKILL), errors
    kills["coordinators"] += process.returncode != 0
    return process.returncode == 0


def test_random_kills_do_not_change_the_data(farm, tmp_path):
    truth = tmp_path / "truth"
    farm(*SETTINGS, "-n", COUNT, "-o", truth)
    stats = read_stats(truth)
    sizes = [("-n", COUNT), ("--target-size", stats["text_bytes"])]
    pause = stats["generation_time_seconds"] / 4
    chance = random.Random(1)
    kills = Counter()
    rounds = 0
    while kills.total() < KILLS:
        out = tmp_path / f"round{rounds}"
        commands = [(*SETTINGS, *sizes[rounds % 2], "-o", out), ("resume", out)]
        finished = False
        while not finished and kills.total() < KILLS:
            command = chance.choice(commands) if (out / "run.json").exists() else commands[0]
            process = farm.start(*command, "-w", chance.choice([1, 2, 3, 8]))
            finished = disturb(process, chance, pause, kills)
        farm(*commands[0])
        assert outcome(out) == outcome(truth)
        rounds += 1
    print(f"{dict(kills)} killed over {rounds} datasets")
