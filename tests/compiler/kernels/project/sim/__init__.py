import importlib

from . import early
from .core import *


def __getattr__(name):
    if name == "extras":
        return importlib.import_module(".extras", __name__)
    raise AttributeError(name)
