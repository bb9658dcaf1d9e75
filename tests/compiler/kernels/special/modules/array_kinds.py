import warp as wp


@wp.func
def first(values: wp.indexedarray(dtype=float)):
    return values[0]


@wp.func
def last(values: wp.array(dtype=float)):
    return values[len(values) - 1]


@wp.kernel
def indexed(table: wp.indexedarray2d(dtype=float), points: wp.indexedarray(dtype=wp.vec3)):
    i = wp.tid()
    row = table[i]
    table[i, 1] += first(row) * float(table.shape[0])
    points[i].x = row[2]


@wp.kernel
def fabric(
    lists: wp.fabricarrayarray(dtype=wp.float32), points: wp.indexedfabricarray(dtype=wp.vec3)
):
    i = wp.tid()
    items = lists[i]
    items[0] = lists[i, 1] + points[i].y


@wp.kernel
def fixed(table: wp.fixedarray(dtype=float, shape=(2, 3)), out: wp.array(dtype=float)):
    window = wp.zeros(3, dtype=float)
    for j in range(out.shape[0]):
        window[j % 3] += table[0, j % 3]
    out[0] = last(window)
