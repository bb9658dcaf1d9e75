from __future__ import annotations

import math
from enum import IntEnum, IntFlag
from typing import TYPE_CHECKING

import numpy as np
import sys

import warp as wp

if TYPE_CHECKING:
    from nowhere import Nothing


class vec5(wp.types.vector(length=5, dtype=float)):
    pass


class mat23(wp.types.matrix(shape=(2, 3), dtype=wp.float64)):
    """Two rows."""


class Shape(IntEnum):
    BALL = 0
    BOX = 2
    CUBE = 2

    def is_round(self):
        return self is Shape.BALL


class Flags(IntFlag):
    A = 1
    B = 4


SHAPE_COUNT = len(Shape) + int(Shape.BALL.is_round())
MASK = int(Flags.A | Flags.B)
BITS = (1000).bit_length()
EPSILON = wp.constant(wp.float32(np.finfo(np.float32).eps))
LARGEST = float(np.finfo(np.float32).max)
MOST = np.iinfo(np.int16).max
ROOT = float(1.0 / np.sqrt(3.0))
ROUNDED = math.ceil(2.5) + round(2.5) + max(3, *[4, 1]) + sum(n for n in range(4) if n % 2)
POSE = wp.transform((1.0, 2.0, 3.0), wp.quat_identity())
TABLE = mat23([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
GRID = wp.types.matrix(shape=(30, 30), dtype=float)(0.5)
FIVE = vec5(*range(5))
try:
    LEVEL = 1
except ImportError:
    LEVEL = 2
while LEVEL < 100:
    LEVEL *= 3


SCALE = 1.0
sys.modules[__name__].SCALE = 2.0


@wp.kernel
def read(a: wp.array(dtype=float), rows: wp.array(dtype=vec5), m: mat23):
    e = wp.vec2(EPSILON, LARGEST)
    config = vec5(1.0) + rows[0] + FIVE
    a[0] = e.x + ROOT + float(SHAPE_COUNT + MASK + BITS + MOST + ROUNDED + LEVEL + Shape.BOX)
    a[1] = wp.transform_point(POSE, wp.vec3(config[0]))[0] + GRID[1, 2]
    a[2] = float(wp.ddot(TABLE, m + mat23())) + float(wp.float64(EPSILON)) * SCALE
