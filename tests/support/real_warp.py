"""The pinned releases of real Warp, each in the virtual environment that `make test` creates."""

import hashlib
import json
import os
import subprocess
from pathlib import Path

from support.program import ROOT

VENVS = Path(os.environ.get("FARM_VENVS", ROOT / "build/venvs"))
WARP_VERSIONS = sorted(
    path.stem.removeprefix("warp-") for path in ROOT.glob("deploy/setup/requirements/warp-*.txt")
)
# For a script that imports the Python half of `farm verify`.
WARP_CHECK_ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT / "verifier")}

ANSWERS = ROOT / "build/cache/warp"
ASKING = (ROOT / "verifier/warp_check/reference.py").read_text()
IMPORTING = """
import importlib, pathlib, sys
from warp_check import reference
sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
reference.MODULE_NAME = sys.argv[2]
path = pathlib.Path(importlib.import_module(sys.argv[2]).__file__)
sys.stdout.write(reference.generate(path, "cuda"))
"""


class Rejected(Exception):
    """Warp raised an error. The text is its type and message."""


class RealWarp:
    def __init__(self, version):
        self.version = version
        self.python = VENVS / f"warp-{version}/bin/python"
        assert self.python.exists(), f"{self.python} is missing: `make test` creates it"
        self._server = None

    def module_text(self, path, device="cuda", backward=False):
        """What `farm compile` must print for a file. Warp's answers are kept for the next run."""
        question = [self.version, path.name, device, backward, path.read_bytes(), ASKING]
        kept = ANSWERS / hashlib.sha256(repr(question).encode()).hexdigest()
        if not kept.exists():
            ANSWERS.mkdir(parents=True, exist_ok=True)
            draft = kept.with_suffix(f".{os.getpid()}")
            draft.write_text(self._ask(path, device, backward))
            draft.replace(kept)
        reply = json.loads(kept.read_text())
        if "error" in reply:
            raise Rejected(reply["error"])
        return reply["text"]

    def imported_text(self, root, name):
        """The same, with adjoints, for a module that a new process imports by its full name."""
        command = [self.python, "-c", IMPORTING, root, name]
        return subprocess.check_output(command, env=WARP_CHECK_ENVIRONMENT, text=True)

    def _ask(self, path, device, backward):
        if self._server is None:
            self._server = subprocess.Popen(
                [self.python, ROOT / "tests/support/reference_server.py"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=WARP_CHECK_ENVIRONMENT,
                text=True,
            )
        print(json.dumps([str(path), device, backward]), file=self._server.stdin, flush=True)
        reply = self._server.stdout.readline()
        assert reply, f"Warp {self.version} has ended"
        return reply

    def close(self):
        if self._server is not None:
            self._server.communicate()
