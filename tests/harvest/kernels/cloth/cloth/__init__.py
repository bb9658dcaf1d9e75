"""A small cloth simulator, laid out as real projects are."""

from .state import Flags, Particle
