from .bodies import GRAVITY, Body, blend

__all__ = ["Body"]
__all__ += ["GRAVITY"]
