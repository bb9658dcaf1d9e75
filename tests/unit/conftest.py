"""Makes each tests/unit/test_*.c a pytest test that runs its cmocka program."""

import re
import subprocess

import pytest

from support.program import ROOT


def pytest_collect_file(parent, file_path):
    if file_path.match("test_*.c"):
        return CmockaFile.from_parent(parent, path=file_path)
    return None


class CmockaFile(pytest.File):
    def collect(self):
        yield CmockaProgram.from_parent(self, name=self.path.stem)


class CmockaProgram(pytest.Item):
    def runtest(self):
        result = subprocess.run(
            [self.config.getoption("debug_build").resolve() / "unit" / self.name],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=ROOT,
            text=True,
            errors="replace",
        )
        started = len(re.findall(r"^\[ RUN +\]", result.stdout, re.MULTILINE))
        passed = len(re.findall(r"^\[ +OK \]", result.stdout, re.MULTILINE))
        # A leak is reported at exit, after every case has passed.
        failed = max(started - passed, int(result.returncode != 0 or passed == 0))
        self.user_properties.append(("cases", {"passed": passed, "failed": failed}))
        if failed:
            pytest.fail(f"exit {result.returncode}\n{result.stdout}", pytrace=False)

    def reportinfo(self):
        return self.path, None, self.name
