"""Runs in Warp's Python. Answers each line [path, device, backward] with Warp's text or error."""

import json
import sys
from functools import partial
from pathlib import Path

from warp_check import reference
from warp_check.isolation import Child
from warp_check.record import Fault

for request in sys.stdin:
    path, device, backward = json.loads(request)
    try:
        # A process for each file, since a file may print, exit or change Warp's settings.
        reply = {
            "text": Child(partial(reference.module_text, Path(path), device, backward)).result()
        }
    except Fault as fault:
        reply = {"error": str(fault)}
    print(json.dumps(reply), flush=True)
