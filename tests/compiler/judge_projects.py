"""Runs in Warp's Python. Compares `farm compile` with Warp on the uncut files of real projects.

Each file that holds a kernel is imported by its full name, alone in a process. That runs the
project's code, so give only folders that you would import. The exit status is 1 if farm printed
other text, called a file wrong that Warp accepts, or crashed.
"""

import argparse
import importlib
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import warp as wp

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "verifier"))
from warp_check import reference

KERNEL = re.compile(rb"^\s*@(wp|warp)\.kernel\b", re.MULTILINE)
TEST = re.compile(r"^tests?(_|$)|_test$")
REFUSAL = re.compile(r"^.*?: (error|not supported): .*", re.MULTILINE)
FAULTS = {"different", "error", "crashed"}


def kernel_files(folder, root):
    """The files by their modules' names. Tests count only if the folder itself is of tests."""
    for path in sorted(folder.rglob("*.py")):
        is_test = any(map(TEST.search, path.relative_to(folder).with_suffix("").parts))
        if (folder.name == "tests" or not is_test) and KERNEL.search(path.read_bytes()):
            name = ".".join(path.relative_to(root).with_suffix("").parts)
            yield name.removesuffix(".__init__"), path


def in_child(work, *arguments):
    """Warp numbers functions across a process, so no import may outlast its file."""
    if child := os.fork():
        os.waitpid(child, 0)
        return
    try:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        work(*arguments)
    finally:
        os._exit(0)


def save_text(name, path, answers):
    """Writes NAME.cu, or says in NAME.none why there is no text."""
    reference.MODULE_NAME = name
    try:
        importlib.import_module(name)
        text = reference.generate(path, "cuda")
        if "__global__" not in text:
            raise ValueError("importing the file defines no kernel")
        (answers / f"{name}.cu").write_bytes(text.encode())
    except Exception as error:
        (answers / f"{name}.none").write_text(repr(error))


def ask_warp(files, answers, package=()):
    """An import begins with the packages above its file, so neighbours can share that much."""
    if package:
        importlib.import_module(".".join(package))
    inner = defaultdict(list)
    for name, path in files:
        parts = tuple(name.split("."))
        if len(parts) > len(package) + 1:
            inner[parts[: len(package) + 1]].append((name, path))
        else:
            in_child(save_text, name, path, answers)
    for inner_package, inner_files in inner.items():
        in_child(ask_warp, inner_files, answers, inner_package)


def judge(command, answer):
    """The outcome, and farm's reason."""
    if not answer.exists():
        return "no text from Warp", ""
    run = subprocess.run(command, capture_output=True, check=False)
    if run.returncode == 0:
        return "identical" if run.stdout == answer.read_bytes() else "different", ""
    refusal = REFUSAL.search(run.stderr.decode(errors="replace"))
    if run.returncode != 1 or not refusal:
        return "crashed", f"exit status {run.returncode}"
    return refusal[1], refusal[0]


def measure(folder, options, answers):
    root = next(place for place in (folder, *folder.parents) if not is_package(place))
    files = list(kernel_files(folder, root))
    answered = {answer.stem for answer in answers.iterdir()}
    sys.path.insert(0, str(root))
    ask_warp([file for file in files if file[0] not in answered], answers)
    sys.path.pop(0)
    for name, path in files:
        command = [options.farm.resolve(), "compile", path, "--warp", wp.__version__]
        command += ["--python", sys.executable, *["--backward"] * options.backward]
        command += [f"--define={definition}" for definition in options.define]
        outcome, reason = judge(command, answers / f"{name}.cu")
        if outcome in FAULTS or reason:
            print(f"{name}: {reason or outcome}", flush=True)
        yield outcome


def is_package(folder):
    return any((place / "__init__.py").exists() for place in (folder, *folder.parents))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("farm", type=Path)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--backward", action="store_true")
    parser.add_argument("--define", action="append", default=[], help="as for farm compile")
    parser.add_argument("--cache", type=Path, help="keeps Warp's answers for the next run")
    options = parser.parse_args()
    wp.config.enable_backward = options.backward
    outcomes = set()
    with tempfile.TemporaryDirectory() as scratch:
        direction = "backward" if options.backward else "forward"
        answers = Path(options.cache or scratch, f"{wp.__version__}-{direction}")
        answers.mkdir(parents=True, exist_ok=True)
        for folder in options.folders:
            counts = Counter(measure(folder.resolve(), options, answers))
            print(f"{folder}: {counts.total()} files, {dict(counts)}", flush=True)
            outcomes |= counts.keys()
    return 1 if outcomes & FAULTS else 0


if __name__ == "__main__":
    sys.exit(main())
