from typing import Literal

import warp as wp


@wp.struct
class Material:
    colour: wp.Texture2D
    mesh: wp.handle
    gain: float


@wp.struct
class Selection:
    picked: wp.indexedarray[float]


@wp.func
def darken(row: wp.tile[wp.vec4, 4]):
    return row * 0.5


@wp.func
def doubled(block: wp.tile[float]) -> wp.tile[float]:
    return block + block


@wp.kernel
def double(image: wp.array[float, Literal[2]], picked: wp.indexedarray[float, Literal[2]]):
    wp.tile_store(image, doubled(wp.tile_load(image, (2, 2))) * picked[0, 0])


@wp.kernel
def shade(
    material: Material, ramps: wp.array[wp.Texture1D], fog: wp.Texture3D, out: wp.array[wp.vec4]
):
    i = wp.tid()
    u = float(i) / float(material.colour.width + ramps[0].width + fog.depth)
    tint = wp.texture_sample(ramps[i], u, dtype=float, lod=1.0)
    tint += wp.texture_sample(fog, wp.mesh_get_point(material.mesh, i), float)
    tint += wp.texture_sample(fog, u, u, u, wp.vec2)[0]
    out[i] = wp.texture_sample(material.colour, u, u, wp.vec4) * tint
    out[i] += wp.texture_sample(material.colour, wp.vec2(u), dtype=wp.vec4)
    wp.tile_store(out, darken(wp.tile_load(out, 4)))


@wp.kernel
def mark(selection: Selection):
    selection.picked[0] = 1.0


@wp.kernel
def collect(materials: wp.array[Material]):
    wp.tile_store(materials, wp.tile_sum(wp.tile_load(materials, 4)))
