"""pip installs the package and the executable, which then work without the checkout."""

import os
import re
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pytest

from support.program import ROOT, Program
from support.real_warp import VENVS

pytestmark = pytest.mark.release_only

# What `make` built joins the sdist, with its times, so that it need not be compiled again.
LEFT_BEHIND = {"venvs", "cache", "debug", "sanitize", "fuzz"}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The bin folder of a new environment, with farm from its sdist.

    It borrows pip and the dependencies from the tests' own.
    """
    folder = tmp_path_factory.mktemp("pip")
    venv = folder / "venv"
    build = [sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder]
    subprocess.run(build, cwd=ROOT / "deploy/python", check=True)
    subprocess.run(["tar", "-xf", *folder.glob("*.tar.gz")], cwd=folder, check=True)
    (project,) = folder.glob("warp_farm-*/")
    shutil.copytree(
        ROOT / "build", project / "checkout/build", ignore=lambda _, names: LEFT_BEHIND & set(names)
    )
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    (site_packages,) = venv.glob("lib/*/site-packages")
    (site_packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    install = ["-m", "pip", "install", "--no-index", "--no-build-isolation", "--no-cache-dir"]
    subprocess.run([venv / "bin/python", *install, project], check=True)
    shutil.rmtree(project)
    return venv / "bin"


def test_the_command_generates_and_verifies(installed, tmp_path):
    farm = Program(installed / "farm")
    farm("-n", 5, cwd=tmp_path)
    report = farm("verify", "data/production", cwd=tmp_path, env={"FARM_VENVS": VENVS}).stdout
    assert report == "5 of 5 identical to Warp 1.10.1\n"


def test_the_examples_of_the_manual_run_and_are_well_typed(installed, tmp_path):
    manual = (ROOT / "docs/python.md").read_text()
    examples = tmp_path / "examples.py"
    examples.write_text("".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)))
    Program(installed / "farm")("-n", 3, cwd=tmp_path)
    output = subprocess.check_output(
        [installed / "python", examples], cwd=tmp_path, env={"PATH": os.defpath}, text=True
    )
    assert re.search(r"void scale_\w{8}_cuda_kernel_backward", output)
    mypy = Path(sys.executable).with_name("mypy")
    options = ["--strict", "--python-executable", installed / "python"]
    subprocess.run([mypy, *options, examples], cwd=tmp_path, check=True)


def test_the_package_has_the_version_of_the_executable(installed):
    script = "import importlib.metadata as m; print(m.version('warp-farm'))"
    version = Program(installed / "python")("-c", script).stdout.strip()
    assert version in Program(installed / "farm")("--version").stdout.split()
