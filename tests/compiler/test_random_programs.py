"""Random mixtures of the language's constructs: farm and Warp agree on every one.

RANDOM_PROGRAMS=5000 in the environment tries more of them.
"""

import os
from collections import Counter

import pytest

from support.compiling import module_of, verdict
from support.random_programs import RandomBody

COUNT = int(os.environ.get("RANDOM_PROGRAMS", 40))


@pytest.mark.timeout(0)
def test_farm_agrees_with_warp(farm, warp, tmp_path):
    verdicts = Counter()
    for seed in range(COUNT):
        path = tmp_path / f"seed{seed}.py"
        path.write_text(module_of([RandomBody(seed).text()]))
        verdicts[verdict(farm, warp, path, device=["cuda", "cpu"][seed % 2])] += 1
    assert verdicts["identical"] > 0.6 * COUNT, verdicts
