"""Compiles farm while pip builds the wheel, so that one install gives module and command."""

import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildExecutable(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        checkout = Path(self.root).parents[1]
        # pip hides this output, so a prompt from sudo would come out of nowhere.
        settings = ["BUILD=build", "INSTALL_PACKAGES=no"]
        subprocess.run(["make", "-C", checkout, "build/farm", *settings], check=True)
        build_data["shared_scripts"][str(checkout / "build/farm")] = "farm"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_")
