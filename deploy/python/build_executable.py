"""Puts the C sources into the sdist, and compiles them while pip builds the wheel."""

import os
import re
import subprocess
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from pathspec import GitIgnoreSpec

HERE = Path(__file__).resolve().parent
SOURCES_IN_SDIST = "checkout"
CHECKOUT = HERE / SOURCES_IN_SDIST if (HERE / SOURCES_IN_SDIST).is_dir() else HERE.parents[1]
# Beside what git ignores. Everything else goes in, so a new folder needs no listing.
LEFT_OUT = [".*", "!/.gitignore", "/tests/", "/deploy/python/"]


def farm_version() -> str:
    header = (CHECKOUT / "common/version.h").read_text()
    return str(re.findall(r'FARM_VERSION "([^"]+)"', header)[0])


def source_files() -> Iterator[Path]:
    unwanted = GitIgnoreSpec.from_lines(
        [*(CHECKOUT / ".gitignore").read_text().splitlines(), *LEFT_OUT]
    )
    for folder, subfolders, names in os.walk(CHECKOUT):
        place = Path(folder).relative_to(CHECKOUT)
        subfolders[:] = [
            name
            for name in subfolders
            if not unwanted.match_file(f"{place / name}/")
            and not Path(folder, name, "pyvenv.cfg").exists()
        ]
        yield from (place / name for name in names if not unwanted.match_file(place / name))


class BuildExecutable(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name == "sdist":
            for path in source_files():
                build_data["force_include"][str(CHECKOUT / path)] = f"{SOURCES_IN_SDIST}/{path}"
            return
        # pip hides this output, so a prompt from sudo would come out of nowhere.
        settings = ["BUILD=build", "INSTALL_PACKAGES=no"]
        subprocess.run(["make", "-C", CHECKOUT, "build/farm", *settings], check=True)
        build_data["shared_scripts"][str(CHECKOUT / "build/farm")] = "farm"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_")
