"""A module that is named like one of Python's. An absolute import does not find it."""

import warp as wp


@wp.func
def halved(x: float):
    return x * 0.5
