"""Pins the generator's output, and makes the fixture of a new dataset format: `make pin`."""

import argparse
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
PINNED_RUN = ("-n", 400, "-s", 2024, "-d", "both", "--backward")
FIXTURE_RUN = ("-n", 5, "-b", 3, "-c", "math:2,vector", "--size", "small", "--split", "50/25/25")


def measure(farm, folder):
    digests = {}
    for version in WARP_VERSIONS:
        farm(*PINNED_RUN, "--warp", version, "-o", folder / version)
        stats = read_stats(folder / version)
        assert all(stats["categories"].values()), "the pinned run must show every category"
        digests[version] = sha256(folder / version)
    return {"generator_version": stats["generator_version"], "sha256": digests}


def breaks_promise(old, new):
    changed = any(new["sha256"].get(warp) != digest for warp, digest in old["sha256"].items())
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
