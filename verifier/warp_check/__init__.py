"""The half of `farm verify` that runs in the user's Python, beside real Warp.

It only has Warp generate, compile and launch. farm judges what comes of that.

These files are embedded in the executable. They need only Warp and its own dependency, NumPy.
"""
