// The annotations that name tiles, and arrays other than `wp.array`. Each function gives a type, or
// an object that says why there is none. An argument that was left out is NULL.
#pragma once

#include "compiler/module/program.h"

// `wp.indexedarray(dtype=float, ndim=2)`; `factory` is a HELPER_OTHER_ARRAY.
const Object *container_array(Program *program, const Object *factory, const Object *element,
                              const Object *rank, const Object *shape);

// `wp.tile(dtype=float, shape=(4, 2))`
const Object *container_tile(Program *program, const Node *where, const Object *element,
                             const Object *shape, size_t argument_count);

// The 2 of `wp.array[float, Literal[2]]`, which is then taken out of `index`; or NULL.
const Object *container_rank(const Object *factory, const Object **index);

// `wp.indexedarray[float]`, `wp.tile[float, 4, 2]`
const Object *container_subscripted(Program *program, const Node *where, const Object *factory,
                                    const Object *index, const Object *rank);

// `wp.HashGridQuery[wp.float64]`
const Object *container_grid_query(Program *program, Type query, const Object *precision);
