# Only for Warp 1.20.1.
import warp as wp

wp.set_module_options({"default_grid_stride": False})


@wp.func(inline=False)
def apart(x: float):
    return 2.0 * x


@wp.func(inline=True)
def within(x: float):
    return 3.0 * x


@wp.kernel(launch_bounds=(128, 2), cluster_dim=2, name="bounded")
def first(a: wp.array[float]):
    i = wp.tid()
    if i > 3:
        return
    f = apart
    a[i] = f(a[i]) + within(a[i])


@wp.kernel(grid_stride=True, cuda_max_registers=32, enable_cuda_smem_spilling=True)
def second(a: wp.array[wp.vec3], v: wp.vec2):
    i = wp.tid()
    if i > 3:
        return
    a[i] = wp.vec3(*v, 1.0)


@wp.kernel(launch_bounds=64, enable_backward=False)
def third(a: wp.array[float]):
    a[0] = 1.0
