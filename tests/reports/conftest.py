import shutil

import pytest

from support.records import read_records


@pytest.fixture(scope="session")
def pristine(make_dataset):
    """Three batches with every split and every field. Tests that change it take `dataset`."""
    return make_dataset("-n", 90, "-b", 30, "-d", "both", "--backward", "--split", "60/20/20")


@pytest.fixture
def dataset(pristine, tmp_path):
    return shutil.copytree(pristine, tmp_path / "dataset")


@pytest.fixture
def records(pristine):
    return read_records(pristine)
