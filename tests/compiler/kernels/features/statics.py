import enum
from typing import Any

import warp as wp

WEIGHTS = [0.25 * (k + 1) for k in range(20)]
SETTINGS = {"order": 3, "smooth": True}
NOTHING = None


class Mode(enum.IntEnum):
    OFF = 0
    ON = enum.auto()


@wp.func
def up(x: float):
    return x + 1.0


@wp.func
def down(x: float):
    return x - 1.0


STEPS = (up, down)


@wp.func
def norm(v: Any):
    s = 0.0
    for k in range(wp.static(len(v))):
        s += v[k] * v[k]
    return s


@wp.kernel
def settled(a: wp.array(dtype=float), v: wp.vec4):
    i = wp.tid()
    wp.static(1)
    if wp.static(SETTINGS["smooth"] and Mode.ON in (1, 2)):
        a[i] = -wp.static(1.0 / SETTINGS["order"]) * wp.static(STEPS[1])(a[i])
    if wp.static(NOTHING is not None):
        a[i] = wp.static(NOTHING)
    for k in range(-wp.static(2), wp.static(
        len(v) - Mode.ON
    )):
        a[i] += float(wp.float64(wp.static(0.1))) + float(k) + wp.static((wp.vec2(1.0, 2.0)))[1]


@wp.kernel
def late(a: wp.array(dtype=float)):
    i = wp.tid()
    width = 2
    for k in range(len_of_weights):
        a[i] += wp.static(WEIGHTS[k] * width) * a[i + wp.static(k % 2)]
    for s in range(2):
        a[i] = wp.static(STEPS[s])(a[i]) + norm(wp.vec3(a[i]))


len_of_weights = len(WEIGHTS)
