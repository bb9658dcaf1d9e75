from __future__ import annotations

import logging
from enum import IntEnum

import warp as wp

LOG = logging.getLogger(__name__)
EPSILON = 1.0e-6


class Flags(IntEnum):
    """What a particle takes part in."""

    ACTIVE = 1
    PINNED = ACTIVE << 1

    def describe(self) -> str:
        LOG.debug("describing %s", self)
        return self.name.lower()


@wp.struct
class Particle:
    position: wp.vec3
    velocity: wp.vec3
    flags: int


@wp.func
def direction(v: wp.vec3):
    return v / (wp.length(v) + EPSILON)
