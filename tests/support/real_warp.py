"""The pinned releases of real Warp, each in the virtual environment that `make test` creates."""

import os
from pathlib import Path

from support.program import ROOT

VENVS = Path(os.environ.get("FARM_VENVS", ROOT / "build/venvs"))
WARP_VERSIONS = sorted(
    path.stem.removeprefix("warp-") for path in ROOT.glob("deploy/setup/requirements/warp-*.txt")
)


class RealWarp:
    def __init__(self, version):
        self.version = version
        self.python = VENVS / f"warp-{version}/bin/python"
        assert self.python.exists(), f"{self.python} is missing: `make test` creates it"
