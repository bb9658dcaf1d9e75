"""The fixtures that all tests share, and the closing line of a run."""

import os
from collections import Counter
from pathlib import Path

import pytest

from support.program import ROOT, SANITIZER_OPTIONS, Program
from support.real_warp import WARP_VERSIONS, RealWarp


def pytest_addoption(parser):
    parser.addoption("--farm", type=Path, default=ROOT / "build/farm", help="the program to test")
    parser.addoption(
        "--debug-build",
        type=Path,
        default=ROOT / "build/debug",
        help="the folder that holds the unit tests and the farm with fault points",
    )


def pytest_configure():
    os.environ.update(SANITIZER_OPTIONS)


@pytest.fixture(scope="session", autouse=True)
def precompiled_headers(tmp_path_factory):
    """All the tests' processes share them."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    os.environ["FARM_CACHE"] = str(shared / "cache")


def pytest_collection_modifyitems(items):
    """Slow files start first, so that no CPU is left alone with one at the end."""
    slow_files = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow_files)


@pytest.fixture(scope="session")
def farm(pytestconfig):
    """The program under test: `farm("-n", 10, "-o", folder)`."""
    return Program(pytestconfig.getoption("farm").resolve())


@pytest.fixture(scope="session")
def faulty_farm(pytestconfig):
    """The same program, compiled with FARM_FAULT_POINTS."""
    return Program(pytestconfig.getoption("debug_build").resolve() / "farm")


@pytest.fixture(scope="session")
def make_dataset(farm, tmp_path_factory):
    """`make_dataset("-n", 10)` gives the folder of a new dataset, to a fixture of any scope."""

    def make(*options):
        folder = tmp_path_factory.mktemp("made") / "dataset"
        farm(*options, "-o", folder)
        return folder

    return make


@pytest.fixture(scope="session")
def warps():
    """Each pinned Warp, by version."""
    by_version = {version: RealWarp(version) for version in WARP_VERSIONS}
    yield by_version
    for real_warp in by_version.values():
        real_warp.close()


@pytest.fixture(params=WARP_VERSIONS)
def warp(request, warps):
    """Runs the test once for each pinned Warp."""
    return warps[request.param]


def pytest_unconfigure(config):
    """Closes with the totals, in which each case of a cmocka program counts."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or not reporter.stats:
        return
    totals = Counter()
    for outcome in ("passed", "failed", "error", "skipped"):
        for report in reporter.stats.get(outcome, []):
            totals.update(dict(getattr(report, "user_properties", [])).get("cases", {outcome: 1}))
    skipped = f", {totals['skipped']} skipped" if totals["skipped"] else ""
    print(f"{totals['passed']} passed, {totals['failed'] + totals['error']} failed{skipped}")
