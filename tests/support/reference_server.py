"""Runs in Warp's Python. Answers each line [path, device, backward] with Warp's text or error."""

import json
import os
import sys
from pathlib import Path

from warp_check import reference


def answer(path, device, backward):
    try:
        return {"text": reference.module_text(Path(path), device, backward)}
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}


for request in sys.stdin:
    # A process for each file, since a file may print, exit or change Warp's settings.
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            for stream in range(3):
                os.dup2(os.open(os.devnull, os.O_RDWR), stream)
            with open(writing, "w") as pipe:
                json.dump(answer(*json.loads(request)), pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading) as pipe:
        print(pipe.read() or json.dumps({"error": "the process exited"}), flush=True)
    os.waitpid(child, 0)
