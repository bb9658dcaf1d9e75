import importlib

import pytest

from support.program import ROOT


@pytest.fixture
def package(farm, monkeypatch):
    """The Python package, from the checkout, calling the executable under test."""
    monkeypatch.setenv("FARM_EXECUTABLE", str(farm.path))
    monkeypatch.syspath_prepend(ROOT / "deploy/python")
    return importlib.import_module("farm")
