"""Makes Warp's CPU pass for a GPU that keeps CUDA's rules. The Python of test_gpu.py imports it.

That test writes `SOCKET` and `DRIVER` in front of this text.
"""

import ctypes
import os
import socket
import threading

import warp as wp
from warp._src import context

real_library, real_init, real_load, real_launch = ctypes.CDLL, wp.init, wp.load_module, wp.launch
held = {}


class Library(real_library):
    def __init__(self, name, *arguments, **options):
        super().__init__(None if name == "libcuda.so.1" else name, *arguments, **options)


def init():
    real_init()
    if os.environ.get("CUDA_VISIBLE_DEVICES") == "":
        return
    runtime = context.runtime
    runtime.driver_version, runtime.min_driver_version = DRIVER, (12, 0)  # noqa: F821
    runtime.device_map["cuda"] = runtime.cpu_device
    runtime.cpu_device.name = "Stand-in"
    wp.is_cuda_available = lambda: runtime.driver_version >= runtime.min_driver_version
    os.register_at_fork(before=lambda: os._exit(70))
    # In exclusive mode, a second process is refused.
    held["context"] = socket.socket(socket.AF_UNIX)
    held["context"].bind(SOCKET)  # noqa: F821


def load_module(module, device, block_dim):
    assert held.setdefault("block", block_dim) == block_dim, "a second block size"
    held["device"] = device
    if device == "cuda":
        threading.Thread().start()
    real_load(module, device, block_dim=1)


def launch(kernel, dim, inputs, block_dim):
    device = held["device"]
    assert held["block"] == block_dim, "a second block size"
    if device == "cuda" and (kernel.key.startswith("refused") or "error" in held):
        held["error"] = RuntimeError("CUDA error 700: an illegal memory access")
        if wp.config.verify_cuda:
            raise held["error"]
        return
    real_launch(kernel, dim, inputs)
    if device == "cuda" and kernel.key == "drifts":
        inputs[0].numpy()[3] += 1


ctypes.CDLL, wp.init, wp.load_module, wp.launch = Library, init, load_module, launch
