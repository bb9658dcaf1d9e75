"""Tiles as large as the block, smaller than it, and too large for one element in each thread."""

import warp as wp

FULL = 64
PART = 48
LARGE = 640


@wp.kernel
def full(a: wp.array2d(dtype=float), n: int, out: wp.array2d(dtype=float)):
    i = wp.tid()
    t = wp.tile_load(a[i], FULL, 3)
    spread = wp.tile_max(t) - wp.tile_min(t)
    scaled = wp.tile_sum(t * t)[0] * 0.5
    if n % 2 == 0:
        u = wp.tile_scan_exclusive(t) * spread[0]
    else:
        u = wp.tile_scan_inclusive(t) * scaled
    wp.tile_store(out[i], u + t * t[5], 3)
    wp.tile_store(out[i], wp.tile_scan_inclusive(wp.tile_scan_exclusive(u)), 100)


@wp.kernel
def part(a: wp.array2d(dtype=float), n: int, out: wp.array2d(dtype=float)):
    i = wp.tid()
    t = wp.tile_load(a[i], PART, 1)
    lowest = wp.tile_min(t)[0]
    total = t * lowest
    for j in range(n % 4):
        total += wp.tile_load(a[i], PART, j + 680) * wp.tile_sum(total)[0] * 0.01
    wp.tile_store(out[i], total, 1)
    wp.tile_store(out[i], wp.tile_scan_exclusive(t), 100)


@wp.kernel
def large(a: wp.array2d(dtype=float), n: int, out: wp.array2d(dtype=float)):
    i = wp.tid()
    t = wp.tile_load(a[i], LARGE, 100)
    peak = wp.tile_max(t)[0]
    rows = wp.tile_sum(wp.tile_reshape(t, (20, 32)), axis=1)
    wp.tile_store(out[i], wp.tile_scan_inclusive(t * peak), 100)
    wp.tile_store(out[i], rows, wp.abs(n) % 8)


@wp.kernel
def moving(a: wp.array2d(dtype=float), n: int, out: wp.array2d(dtype=float)):
    i = wp.tid()
    start = wp.abs(n)
    t = wp.tile_load(a[i], FULL, start)
    start = start + 600
    wp.tile_store(out[i], t - wp.tile_load(a[i], FULL, start), start)


@wp.kernel
def products(a: wp.array2d(dtype=float), n: int, out: wp.array2d(dtype=float)):
    i = wp.tid()
    left = wp.tile_load(a, (8, 4), (8 * i, 698))
    right = wp.tile_load(a, (16, 4), (0, 0))
    total = wp.tile_zeros((8, 16), dtype=float)
    for _ in range(n % 3 + 1):
        wp.tile_matmul(left, wp.tile_transpose(right), total)
    wp.tile_store(out, wp.tile_transpose(total), (0, 8 * i))
