import warp as wp

Row = wp.tile(dtype=float, shape=(4,))


@wp.struct
class Moment:
    mass: float
    centre: wp.vec3
    tag: wp.int8


@wp.struct
class Body:
    moment: Moment
    history: wp.array(dtype=float)


@wp.func
def weigh(block: wp.tile(dtype=float, shape=(4, 2)), row: wp.tile(dtype=float, shape=(4,))):
    return row * block[0, 0]


@wp.func
def level(x: float):
    return wp.tile_full(4, x, float, storage="shared")


@wp.func
def by_first(row: Row) -> Row:
    return row * row[0]


@wp.func
def corner(table: wp.array2d(dtype=float)):
    return wp.tile_load(table, (2, 2)), 1


@wp.kernel
def through_functions(table: wp.array2d(dtype=float), out: wp.array(dtype=float)):
    block, _ = corner(table)
    wp.tile_store(out, by_first(weigh(wp.tile_load(table, (4, 2)), level(block[1, 1]))))


@wp.kernel
def shared_only_in_a_function(x: float):
    wp.tile_sum(level(x))


@wp.kernel
def in_registers(bodies: wp.array(dtype=Body), out: wp.array(dtype=Body)):
    wp.tile_store(out, wp.tile_load(bodies, 8))


@wp.kernel
def per_thread(values: wp.array(dtype=wp.vec3)):
    i = wp.tid()
    value = values[i]
    values[i] = wp.untile(wp.tile(value) * 2.0)
