"""Answers a worker's requests. Warp is imported once, and each conversation gets a forked child."""

import ctypes
import gc
import os
import tempfile
from collections.abc import Callable, Sequence

import warp as wp

from . import generate, launch, nvrtc
from .channel import Channel, Fault

# Any other end of a child ends this process too, and worker/verify/python.c reads how.
STATUS_FINISHED, STATUS_SIGNAL = 99, 128
SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, INSTRUCTION_BYTES = 1, 1, 8


class Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def serve(seccomp_call: int, seal: bytes) -> int:
    os.chdir("/")  # What a record leaves in the scratch folder must not be loaded before a seal.
    gc.freeze()  # Children then share Warp's objects instead of copying the pages that hold them.
    while True:
        if (child := os.fork()) == 0:
            channel = Channel()
            channel.receive()
            _start_warp()
            if seal:
                _install(seccomp_call, seal)
            channel.answer()
            _converse(channel)
            os._exit(STATUS_FINISHED)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status != STATUS_FINISHED:
            return status if status >= 0 else STATUS_SIGNAL - status
        Channel().answer()


def _start_warp() -> None:
    """CUDA's state does not survive a fork, so only a child may do this."""
    gc.disable()
    wp.config.kernel_cache_dir = tempfile.mkdtemp()
    wp.init()
    os.chdir(tempfile.gettempdir())


def _install(seccomp_call: int, seal: bytes) -> None:
    program = ctypes.byref(Filter(len(seal) // INSTRUCTION_BYTES, seal))
    call = ctypes.CDLL(None, use_errno=True).syscall
    if call(seccomp_call, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, program) != 0:
        raise OSError(ctypes.get_errno(), "cannot install the seal")


def _converse(channel: Channel) -> None:
    launcher = launch.Launcher()
    handlers: dict[bytes, Callable[..., Sequence[str | bytes] | None]] = {
        b"generate": generate.code_fields,
        b"compile": nvrtc.compile_unit,
        b"name the GPU": launch.gpu_name,
        b"load": launcher.load,
        b"launch": launcher.launch,
    }
    while (request := channel.receive()) != [b"end"]:
        try:
            channel.answer(handlers[request[0]](*request[1:]) or ())
        except Fault as fault:
            channel.answer(fault=str(fault))
        except Exception as error:
            channel.answer(fault=f"{type(error).__name__}: {error}")
