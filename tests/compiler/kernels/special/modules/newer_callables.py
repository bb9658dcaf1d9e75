import warp as wp


@wp.func
def square(x: float):
    return x * x


@wp.func
def twice(f: wp.Function, x: float):
    return f(f(x))


@wp.func
def newton_step(x: float):
    return x - square(x) / wp.grad(square)(x)


@wp.func
def nearest(query: wp.HashGridQuery[wp.float64]):
    index = int(-1)
    wp.hash_grid_query_next(query, index)
    return index


@wp.kernel
def iterate(a: wp.array[float], halves: wp.array[wp.bfloat16], grid: wp.uint64):
    i = nearest(wp.hash_grid_query(grid, wp.vec3d(), wp.float64(1.0)))
    a[i] = twice(square, a[i]) + twice(x=1.0, f=wp.sin) + twice(square, newton_step(2.0))
    halves[i] += wp.bfloat16(a[i])
