"""Installed from a clone and from its Debian package, farm works with the checkout gone."""

import os
import re
import shutil
import subprocess

import pytest

from support.program import ROOT, Program
from support.real_warp import VENVS
from support.records import read_records

pytestmark = [pytest.mark.release_only, pytest.mark.slow]

FILES = [
    "bin/farm",
    "share/man/man1/farm.1",
    "share/bash-completion/completions/farm",
    "share/farm/configs/quick.json",
    "share/doc/farm/docs/command-line.md",
]
PREFIX = "/opt/Bob's tools"


def run(*command, cwd=None):
    # The make that runs the tests must not pass its own settings on.
    inherited = ("MAKE", "MFLAGS", "GIT_", "BUILD", "PREFIX", "DESTDIR", "VARIANT")
    env = {name: value for name, value in os.environ.items() if not name.startswith(inherited)}
    result = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def make(checkout, *arguments):
    return run("make", "CFLAGS=-O0 -g0 -fno-lto", *arguments, cwd=checkout)


def clone_working_tree(folder):
    """Through a repository of its own, so that changes not yet committed are tested too."""
    origin = folder / "origin.git"
    run("git", "init", "--quiet", "--bare", origin)
    git = ["git", f"--git-dir={origin}", f"--work-tree={ROOT}"]
    run(*git, "add", "--all", cwd=ROOT)
    author = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    run(*git, *author, "commit", "--quiet", "--no-verify", "--message=test")
    run("git", "clone", "--quiet", origin.as_uri(), folder / "checkout")
    shutil.rmtree(origin)
    return folder / "checkout"


@pytest.fixture(scope="module")
def installs(tmp_path_factory):
    """A folder with all that a checkout installed, and no checkout."""
    folder = tmp_path_factory.mktemp("installs")
    checkout = clone_working_tree(folder)
    make(checkout, "install", f"PREFIX={folder}/prefix")
    make(checkout, "install", f"DESTDIR={folder}/staged", f"PREFIX={PREFIX}")
    make(checkout, "install", f"PREFIX={folder}/removed")
    (folder / "removed/share/farm/mine.txt").write_text("not farm's")
    make(checkout, "uninstall", f"PREFIX={folder}/removed")
    if shutil.which("dpkg-deb"):
        make(checkout, "deb")
        (package,) = checkout.glob("build/farm_*.deb")
        package.rename(folder / "farm.deb")
    assert run("git", "status", "--porcelain", cwd=checkout) == ""
    shutil.rmtree(checkout)
    return folder


@pytest.fixture(scope="module")
def package(installs):
    if not shutil.which("dpkg-deb"):
        pytest.skip("this system has no dpkg")
    return installs / "farm.deb"


def assert_generates_and_verifies(prefix, folder):
    farm = Program(prefix / "bin/farm")
    farm("--config", prefix / "share/farm/configs/quick.json", cwd=folder)
    assert len(read_records(folder / "data/quick")) == 200
    python = VENVS / "warp-1.10.1"
    farm("verify", "data/quick", "--sample", 5, "-w", 1, "--python", python, cwd=folder)


def test_installed_from_a_clone(installs, tmp_path):
    assert_generates_and_verifies(installs / "prefix", tmp_path)


def test_installed_from_the_package(package, tmp_path):
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    assert (tmp_path / "root/usr/share/man/man1/farm.1.gz").exists()
    assert_generates_and_verifies(tmp_path / "root/usr", tmp_path)


def test_the_package_names_its_libraries(package):
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert all(library in depends for library in ("libc6", "libuv1", "libzstd1", "libcjson1"))
    assert "python" not in depends


def test_the_package_has_a_maintainers_address_and_a_changelog(package, tmp_path):
    assert re.fullmatch(r".+ <\S+@\S+>\n", run("dpkg-deb", "--field", package, "Maintainer"))
    run("dpkg-deb", "--extract", package, tmp_path)
    changelog = tmp_path / "usr/share/doc/farm/changelog.gz"
    version = run("dpkg-parsechangelog", f"--file={changelog}", "--show-field=Version")
    assert version == run("dpkg-deb", "--field", package, "Version")


def test_destdir_stages_every_file(installs):
    staged = installs / "staged" / PREFIX.lstrip("/")
    assert all((staged / name).stat().st_size > 0 for name in FILES)
    assert not os.path.exists(PREFIX)


def test_uninstall_takes_away_only_what_was_installed(installs):
    left = [path.name for path in (installs / "removed").rglob("*") if path.is_file()]
    assert left == ["mine.txt"]
