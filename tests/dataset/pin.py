"""Pins the generator's output, and makes the fixture of a new dataset format: `make pin`."""

import argparse
import itertools
import json
import shutil
import sys
import tempfile
from pathlib import Path

from support.datasets import read_stats, sha256
from support.program import ROOT, Program
from support.real_warp import WARP_VERSIONS

PINS = ROOT / "tests/dataset/pinned.json"
FIXTURES = ROOT / "tests/dataset/fixtures"
PINNED_RUNS = {
    "adjoints": ("-n", 400, "-d", "both", "--backward"),
    "plain": ("-n", 400, "--plain"),
    "programs": ("-n", 40, "--kind", "programs", "--plain"),
    "variants": ("-n", 40, "--kind", "variants"),
}
FIXTURE_RUN = ("-n", 5, "-b", 3, "-c", "math:2,vector", "--size", "small", "--split", "50/25/25")


def measure(farm, folder):
    digests = {}
    for version, (name, run) in itertools.product(WARP_VERSIONS, PINNED_RUNS.items()):
        dataset = folder / f"{version} {name}"
        farm(*run, "-s", 2024, "--warp", version, "-o", dataset)
        stats = read_stats(dataset)
        assert all(stats["categories"].values()), "the pinned run must show every category"
        digests[dataset.name] = sha256(dataset)
    return {"generator_version": stats["generator_version"], "sha256": digests}


def breaks_promise(old, new):
    changed = any(new["sha256"].get(run) != digest for run, digest in old["sha256"].items())
    return changed and new["generator_version"] <= old["generator_version"]


def keep_fixture(farm, folder):
    farm(*FIXTURE_RUN, "-o", folder)
    (folder / ".farm-lock").unlink()
    fixture = FIXTURES / f"format_{read_stats(folder)['format_version']}"
    if not fixture.exists():
        shutil.copytree(folder, fixture)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("farm", type=Path)
    parser.add_argument("--unreleased", action="store_true", help="replace what is pinned")
    options = parser.parse_args()
    farm = Program(options.farm.resolve())
    with tempfile.TemporaryDirectory() as scratch:
        pins = measure(farm, Path(scratch))
        if not options.unreleased and breaks_promise(json.loads(PINS.read_text()), pins):
            sys.exit("The output has changed: raise SYNTH_VERSION in generator/synth.h first.")
        PINS.write_text(json.dumps(pins, indent=2) + "\n")
        keep_fixture(farm, Path(scratch) / "fixture")


if __name__ == "__main__":
    main()
