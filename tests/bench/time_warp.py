"""Runs in Warp's Python. Reads [sources, backward] and prints Warp's pairs per CPU second.

Only importing each source and generating its CUDA text are timed: not starting Warp, writing the
files, or anything that a pipeline would do with the text.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

from warp_check.reference import module_text

PRELUDE = "import warp as wp\n\n"
WARM_UP = 20

sources, backward = json.load(sys.stdin)
with tempfile.TemporaryDirectory() as folder:
    paths = [Path(folder, f"kernel_{number}.py") for number in range(len(sources))]
    for path, source in zip(paths, sources, strict=True):
        path.write_text(PRELUDE + source, encoding="utf-8")
    for path in paths[:WARM_UP]:
        module_text(path, "cuda", backward)
    start = time.process_time()
    for path in paths:
        module_text(path, "cuda", backward)
    print(len(paths) / (time.process_time() - start))
