"""Imported first, so its `blend` takes the first number."""

import warp as wp

try:
    import a_package_that_is_not_installed as optional
except ImportError:
    optional = None


@wp.func
def blend(x: float):
    return x


@wp.func
def of_no_concern(x: optional.Thing if optional else float):
    return x
