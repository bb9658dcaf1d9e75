import math

import warp as wp

import cloth
from .. import state
from ..state import direction as unit

EPSILON = 0.25  # of the drag, in m²/s


@wp.kernel
def advance(particles: wp.array(dtype=cloth.Particle), dt: float):
    """Move each particle that is not pinned,
    against a drag.

    The step is explicit.
    """
    i = wp.tid()
    p = particles[i]
    if p.flags != cloth.Flags.PINNED:
        p.position += (p.velocity - drag(p.velocity)) * dt
    particles[i] = p


@wp.func
def drag(v: wp.vec3):
    return unit(v) * EPSILON


@wp.kernel
def sway(angles: wp.array(dtype=float)):
    i = wp.tid()
    angles[i] = wp.sin(angles[i] * math.pi) + state.EPSILON


def step(particles, dt):
    wp.launch(advance, dim=len(particles), inputs=[particles, dt])
