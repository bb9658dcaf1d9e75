import functools
from dataclasses import dataclass

import warp as wp

gain = 100.0


def make_offset(amount, dtype=float):
    @wp.func
    def offset(x: dtype):
        return x + dtype(amount)

    return offset


@functools.cache
def make_kernel(gain, *, steps=2):
    shift = make_offset(gain + 1.0)
    Row = wp.types.vector(length=steps, dtype=float)

    @wp.struct
    class State:
        row: Row

    @wp.kernel
    def advance(a: wp.array(dtype=float), s: State):
        """A docstring,

        of several lines."""
        i = wp.tid()
        assert (
            i >= 0
        )
        for k in range(steps):
            a[i] = shift(a[i]) * gain + s.row[k] + late
        wp.printf("""two
        lines""")
        # a comment that ends the body

    late = 0.5
    return advance


KERNELS = {gain: make_kernel(gain, steps=3) for gain in (2.0, 3.0)}
again = make_kernel(2.0, steps=3)
gain = 100.0


@dataclass
class Settings:
    rate: float
    depth: int = 4


class Solver:
    TOLERANCE = 1e-3

    def __init__(self, settings):
        rate = settings.rate / self.depth_of(settings)

        def relax(a: wp.array(dtype=float)):
            a[wp.tid()] *= rate + Solver.TOLERANCE + Solver.clip(rate)

        self.kernel = wp.kernel(relax)

    @staticmethod
    def depth_of(settings):
        match settings.depth:
            case 1 | 2:
                return 1
            case 4:
                return 8
            case _:
                raise ValueError(settings.depth)

    @wp.func
    def clip(x: float):
        return wp.min(x, 1.0)


class Damped(Solver):
    def __init__(self):
        super().__init__(Settings(rate=0.5))


solver = Damped()


def unused():
    @wp.kernel
    def never_defined(a: wp.array(dtype=float)):
        a[0] = 1.0
