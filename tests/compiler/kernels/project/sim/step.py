import types

import warp as wp

import sim

from . import GRAVITY, Body
from .core import bodies
from .core.bodies import blend
from .types import halved

slow = sim.extras.blend
DAMPING = 0.5


@wp.func
def blend(x: float):
    return halved(x) * DAMPING


@wp.kernel
def step(all_bodies: wp.array(dtype=Body), dt: float):
    i = wp.tid()
    body = blend(all_bodies[i], blend(dt))
    all_bodies[i] = bodies.Body(body.position, slow(body.velocity + GRAVITY) * bodies.DAMPING)
