"""What `farm verify` starts: start.py WARP_VERSION OPTIONS_AS_JSON

It makes sure of Python and Warp before it imports anything that needs them.
"""

import json
import sys

# As in checker.c. A pass is not 0, which any program named by mistake as the Python could give.
STATUS_PASSED, STATUS_FAILED, STATUS_NO_WARP = 10, 11, 12
OLDEST_PYTHON = (3, 10)


def obstacle(version: str) -> str:
    if sys.version_info < OLDEST_PYTHON:
        return "is older than Python {}.{}".format(*OLDEST_PYTHON)
    try:
        import warp
    except Exception as error:
        return f"cannot import Warp ({error})"
    found = getattr(warp, "__version__", "of an unknown version")
    return "" if found == version else f"has Warp {found}"


def start() -> int:
    _, version, options = sys.argv
    if reason := obstacle(version):
        print(
            f"farm: the records need Warp {version}, but {sys.executable} {reason}", file=sys.stderr
        )
        return STATUS_NO_WARP
    from warp_check.batch import Options
    from warp_check.main import main

    return STATUS_PASSED if main(Options(**json.loads(options))) else STATUS_FAILED


sys.exit(start())
