"""start.py SECCOMP_CALL SEAL: what a worker of `farm verify` starts in the sandbox.

It gets the number of that system call, and a filter in hexadecimal, which may be empty.
"""

import sys

from warp_check.serve import serve

sys.exit(serve(int(sys.argv[1]), bytes.fromhex(sys.argv[2])))
