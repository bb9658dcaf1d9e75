# Only for Warp 1.20.1.
import warp as wp

wp.set_module_options({"max_unroll": 100})
SIZES = (1, 2, 3)


@wp.kernel(module="unique", module_options={"max_unroll": 1, "default_grid_stride": False})
def alone(a: wp.array[int]):
    for k in range(2):
        a[k] = 0
    for k in range(3):
        a[k] += wp.static(SIZES[k])
