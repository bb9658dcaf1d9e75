// Launches from a signature and from `metadata.launch`, and the arguments that are drawn for them.
#include "common/memory.h"
#include "launch/launch.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

enum { SEEDS = 40 };

typedef struct {
    Arena arena;
    Compiler *compiler;
    Error error;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = *state = memory_allocate(1, sizeof *fixture);
    fixture->compiler = compiler_create(target_at(0));
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    compiler_destroy(fixture->compiler);
    arena_free(&fixture->arena);
    free(fixture);
    return 0;
}

static const Launch *from_source(Fixture *fixture, const char *source) {
    return launch_of_record(&fixture->arena, fixture->compiler, str_from(source), STR(""),
                            &fixture->error);
}

// Single quotes stand for double ones. It frees the text.
static const Launch *from_json(Fixture *fixture, Buffer json) {
    for (char *quote; (quote = memchr(json.data, '\'', json.length));) {
        *quote = '"';
    }
    const Launch *launch =
        launch_of_record(&fixture->arena, NULL, STR(""), buffer_text(&json), &fixture->error);
    buffer_free(&json);
    return launch;
}

static const Launch *from_stated(Fixture *fixture, const char *extents, const char *size,
                                 const char *arguments) {
    Buffer json = {0};
    buffer_printf(&json, "{'extents':{%s},'size':[%s],'block':64,'order_matters':false,", extents,
                  size);
    buffer_printf(&json, "'arguments':[%s]}", arguments);
    return from_json(fixture, json);
}

static void assert_refused(const Fixture *fixture, const Launch *launch, const char *words) {
    if (launch || !strstr(fixture->error.message, words)) {
        fail_msg("expected \"%s\", got \"%s\"", words,
                 launch ? "a launch" : fixture->error.message);
    }
}

static void structs_are_laid_out_as_in_cpp(void **state) {
    Fixture *fixture = *state;
    const Launch *launch = from_source(
        fixture, "@wp.struct\nclass Inner:\n    on: bool\n    at: wp.vec3d\n    h: wp.float16\n"
                 "@wp.struct\nclass Outer:\n    k: wp.int8\n    inner: Inner\n    gain: float\n"
                 "    mass: wp.array2d(dtype=Inner)\n"
                 "@wp.kernel\ndef k(dt: float, outer: Outer):\n    i, j = wp.tid()\n");
    LaunchInputs inputs = launch_draw(&fixture->arena, launch, LAUNCH_SMALL, 1);
    assert_true(inputs.axes == 2 && inputs.size[0] == inputs.size[1] && inputs.block == 256);
    LaunchLayout outer = inputs.arguments[1].layout;
    const char *paths[] = {".k", ".inner.on", ".inner.at", ".inner.h", ".gain"};
    size_t offsets[] = {0, 8, 16, 40, 48};
    assert_true(outer.size == 112 && outer.column_count == 5 && outer.columns[2].count == 3);
    for (size_t i = 0; i < outer.column_count; i++) {
        assert_true(str_is(outer.columns[i].path, paths[i]));
        assert_int_equal(outer.columns[i].offset, offsets[i]);
    }
    LaunchArray mass = inputs.arrays[0];
    assert_true(inputs.array_count == 1 && str_is(mass.name, "outer.mass"));
    assert_true(mass.argument == 1 && mass.handle_offset == 56 && mass.element.size == 40);
    assert_int_equal(mass.length, inputs.size[0] * inputs.size[1]);
}

static void check_contract(const LaunchInputs *inputs) {
    int n = inputs->size[0];
    assert_true(n >= 16 && (n <= 64) != inputs->is_stretched);
    assert_int_equal(inputs->arrays[0].length, n + 1);
    const int32_t *offsets = (const int32_t *)inputs->arrays[0].bytes;
    const int64_t *parent = (const int64_t *)inputs->arrays[1].bytes;
    const float *mass = (const float *)inputs->arrays[2].bytes;
    const double *pose = (const double *)inputs->arrays[3].bytes;
    const uint16_t *scale = (const uint16_t *)inputs->arrays[4].bytes;
    for (int i = 0; i < n; i++, pose += 7) {
        assert_true(0 <= offsets[i] && offsets[i] <= offsets[i + 1] && offsets[i + 1] <= n);
        assert_true(parent[i] >= -1 && parent[i] < n && mass[i] >= 0.1F && mass[i] <= 1);
        assert_true(fabs(hypot(hypot(pose[3], pose[4]), hypot(pose[5], pose[6])) - 1) < 1e-12);
        assert_in_range(scale[i], 0x2e66, 0x3c00); // 0.1 and 1
        assert_in_range(inputs->arrays[5].bytes[i], 0, 1);
    }
    assert_in_range(*(const int32_t *)inputs->arguments[6].bytes, 1, n);
}

static void a_signature_gets_the_values_of_the_contract(void **state) {
    Fixture *fixture = *state;
    const Launch *launch = from_source(
        fixture, "@wp.kernel\ndef k(offsets: wp.array(dtype=int),"
                 " parent: wp.array(dtype=wp.int64), mass: wp.array(dtype=float),"
                 " pose: wp.array(dtype=wp.transformd), scale: wp.array(dtype=wp.float16),"
                 " on: wp.array(dtype=bool), n: int):\n    i = wp.tid()\n");
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        LaunchInputs inputs = launch_draw(&fixture->arena, launch, (LaunchStyle)(seed % 3), seed);
        check_contract(&inputs);
    }
}

static void order_matters_where_an_atomic_is_read(void **state) {
    const char *bodies[] = {"wp.atomic_add(a, 0, 1)  # a = wp.atomic_add",
                            "a[1 + wp.atomic_add(a, 0, 1) % 2] = 1", "wp.atomic_exch(a, 0, 1)"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        Buffer source = {0};
        buffer_printf(&source, "@wp.kernel\ndef k(a: wp.array(dtype=int)):\n    %s\n", bodies[i]);
        assert_int_equal(launch_depends_on_order(from_source(*state, buffer_cstring(&source))),
                         i > 0);
        buffer_free(&source);
    }
}

static void extents_differ_and_a_large_launch_is_uneven(void **state) {
    Fixture *fixture = *state;
    const char *sizes[] = {"'n'", "'n','m'", "'n','m','k'", "'n*m'"};
    for (uint64_t seed = 0; seed < SEEDS * COUNT_OF(sizes); seed++) {
        const Launch *launch =
            from_stated(fixture, "'n':[16,64],'m':[16,64],'k':[16,64]", sizes[seed % 4],
                        "{'name':'a','type':'int32','shape':['n','m','k+1'],'range':[-1,'k-1']}");
        LaunchStyle style = seed % 5 == 0 ? LAUNCH_LARGE : LAUNCH_CORNERS;
        LaunchInputs inputs = launch_draw(&fixture->arena, launch, style, seed);
        const int *shape = inputs.arrays[0].shape;
        assert_true(shape[0] != shape[1] && shape[0] != shape[2] - 1 && shape[1] != shape[2] - 1);
        int threads = 1;
        for (int axis = 0; axis < inputs.axes; axis++) {
            threads *= inputs.size[axis];
        }
        assert_true(style != LAUNCH_LARGE || (threads > 1024 && threads % 32 != 0));
        LaunchInputs again = launch_draw(&fixture->arena, launch, style, seed);
        assert_memory_equal(inputs.arrays[0].bytes, again.arrays[0].bytes,
                            again.arrays[0].length * 4);
        arena_reset(&fixture->arena);
    }
}

static void check_rows(const LaunchInputs *inputs) {
    int n = inputs->size[0];
    const int32_t *starts = (const int32_t *)inputs->arrays[0].bytes;
    const int32_t *order = (const int32_t *)inputs->arrays[1].bytes;
    const float *knots = (const float *)inputs->arrays[2].bytes;
    const float *direction = (const float *)inputs->arrays[3].bytes;
    assert_true(starts[0] == 0 && starts[n] == 3 * n);
    uint64_t seen = 0;
    for (int i = 0; i < n; i++, direction += 3) {
        seen |= UINT64_C(1) << order[i];
        assert_true(starts[i] <= starts[i + 1]);
        assert_true(i == 0 || knots[i] - knots[i - 1] >= 0.999 * 2 / n);
        assert_true(fabsf(hypotf(hypotf(direction[0], direction[1]), direction[2]) - 1) < 1e-6);
    }
    assert_int_equal(seen, (UINT64_C(1) << n) - 1);
}

static void check_definite(const float *matrix, int side) {
    for (int row = 0; row < side; row++) {
        float rest = 0;
        for (int column = 0; column < side; column++) {
            assert_true(matrix[row * side + column] == matrix[column * side + row]);
            rest += row == column ? 0 : fabsf(matrix[row * side + column]);
        }
        assert_true(matrix[row * side + row] >= 1 && matrix[row * side + row] <= 2 && rest < 0.501);
    }
}

static void inputs_get_the_form_that_is_stated(void **state) {
    Fixture *fixture = *state;
    const Launch *launch = from_stated(
        fixture, "'n':[8,40]", "'n'",
        "{'name':'a','type':'int32','shape':['n+1'],'range':[0,'3*n'],'form':'offsets'},"
        "{'name':'b','type':'int32','shape':['n'],'range':[0,'n-1'],'form':'permutation'},"
        "{'name':'c','type':'float32','shape':['n'],'range':[-2,2],'form':'increasing'},"
        "{'name':'d','type':'vec3','shape':['n'],'range':[-1,1],'form':'unit'},"
        "{'name':'e','type':'mat33','shape':[2],'range':[-2,2],'form':'definite'},"
        "{'name':'f','type':'float32','shape':[2,'n','n'],'range':[-2,2],'form':'definite'}");
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        LaunchInputs inputs =
            launch_draw(&fixture->arena, launch, seed % 2 ? LAUNCH_SMALL : LAUNCH_CORNERS, seed);
        size_t n = (size_t)inputs.size[0];
        check_rows(&inputs);
        check_definite((const float *)inputs.arrays[4].bytes + 9, 3);
        check_definite((const float *)inputs.arrays[5].bytes + n * n, (int)n);
    }
    launch = from_stated(
        fixture, "'n':[8,40]", "'n'",
        "{'name':'a','type':'float32','shape':['n',3],'range':[0,1],'form':'symmetric'}");
    assert_refused(fixture, launch, "must be the same");
}

static void what_cannot_be_launched_has_a_reason(void **state) {
    Fixture *fixture = *state;
    assert_refused(fixture, from_source(fixture, "x = ("), "cannot compile its source");
    assert_refused(fixture, from_source(fixture, "x = 1\n"), "has 0 kernels");
    assert_refused(
        fixture,
        from_source(fixture, "@wp.kernel\ndef k(a: wp.indexedarray(dtype=int)):\n    pass\n"),
        "does not cover the type of `a`");
    assert_refused(fixture,
                   from_source(fixture, "@wp.kernel\ndef k(id: wp.uint64):\n"
                                        "    p = wp.mesh_get_point(id, 0)\n"),
                   "needs the id of a mesh");
    const char *cases[][4] = {
        {"'n':[4,2]", "'n'", "", "the extent `n` needs"},
        {"'n':[1,2],'n':[1,2]", "'n'", "", "the extent `n` needs"},
        {"'n':[1,2]", "'m'", "", "`size` must be"},
        {"'n':[1,2]", "'n-1'", "", "its size must be whole numbers from 1"},
        {"", "2000,2000", "", "more than 1048576 threads"},
        {"", "1", "{'name':'a','type':'bool','shape':[1e9,1e9,1e9]}", "64 MiB"},
        {"", "1", "{'name':'a','type':'bool','shape':[1.5]}", "the shape of `a`"},
        {"", "1", "{'name':'a;','type':'bool'}", "not a Python one"},
        {"", "1", "{'name':'a','type':'mesh'}", "`a` has no `type`"},
        {"", "1", "{'name':'a','type':'float32'}", "`a` needs a `range`"},
        {"", "1", "{'name':'a','type':'int8','range':[2,1]}", "is empty"},
        {"", "1", "{'name':'a','type':'int8','form':'unit'}", "`a` has a `form`"},
        {"", "1", "{'name':'a','type':'int8','step':2}", "the key `step` is unknown"},
        {"", "1",
         "{'name':'a','type':'S','shape':[2],'fields':[{'name':'b','type':'bool','shape':[2]}]}",
         "`b` is an array inside"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(fixture, from_stated(fixture, cases[i][0], cases[i][1], cases[i][2]),
                       cases[i][3]);
    }
}

static const Launch *from_parts(Fixture *fixture, const char *parts) {
    Buffer json = {0};
    buffer_printf(&json,
                  "{'extents':{'n':[2,4]},'block':256,'order_matters':false,'arguments':["
                  "{'name':'x','type':'float32','shape':['64*n'],'range':[0,1]},"
                  "{'name':'k','type':'int32'}],%s}",
                  parts);
    return from_json(fixture, json);
}

static void a_tiled_launch_counts_the_threads_of_its_blocks(void **state) {
    Fixture *fixture = *state;
    const Launch *tiled = from_parts(fixture, "'size':['n'],'tiled':true");
    const Launch *flat = from_parts(fixture, "'size':['64*n']");
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        assert_in_range(launch_draw(&fixture->arena, tiled, LAUNCH_LARGE, seed).size[0], 5, 7);
        LaunchInputs inputs = launch_draw(&fixture->arena, tiled, LAUNCH_SMALL, seed);
        int blocks = inputs.size[0];
        assert_true(inputs.is_tiled && blocks >= 2 && blocks <= 4);
        assert_true(launch_resize(flat, tiled, &inputs));
        assert_true(!inputs.is_tiled && inputs.size[0] == 64 * blocks);
    }
    assert_refused(fixture, from_parts(fixture, "'size':[1,1,1,1],'tiled':true"), "3 axes");

    Buffer json = {0};
    buffer_printf(&json, "{'extents':{},'size':[2],'tiled':true,'block':64,"
                         "'order_matters':false,'arguments':[]}");
    assert_refused(fixture, from_json(fixture, json), "must be 256");
}

static void a_program_has_steps_and_temporaries(void **state) {
    Fixture *fixture = *state;
    const Launch *launch = from_parts(
        fixture, "'temporaries':[{'name':'t','type':'vec2','shape':['n+1']}],'steps':[{'zero':'t'},"
                 "{'kernel':'a','size':['n'],'tiled':true,'arguments':['t','x']},"
                 "{'kernel':'a','size':[1],'arguments':['x','t']}]");
    LaunchInputs inputs = launch_draw(&fixture->arena, launch, LAUNCH_SMALL, 0);
    assert_true(inputs.axes == 0 && inputs.array_count == 1 && inputs.step_count == 3);
    assert_int_equal(inputs.temporaries->length, inputs.steps[1].size[0] + 1);
    assert_true(inputs.steps[0].arguments[0] == 2 && inputs.steps[2].kernel_number == 1);

    static const char *const WRONG[][2] = {
        {"'steps':[{'zero':'x'}]", "`temporaries`"},
        {"'temporaries':[],'steps':[]", "1 to 256"},
        {"'temporaries':[],'steps':[{'zero':'k'}]", "is no array"},
        {"'temporaries':[],'steps':[{'zero':'y'}]", "no argument or temporary"},
        {"'temporaries':[],'steps':[7]", "a `kernel`"},
        {"'temporaries':[],'steps':[{'kernel':'a','size':['n-2'],'arguments':[]}]", "from 1"},
        {"'temporaries':[],'steps':[{'zero':'x'}],'size':[1]", "`size` is unknown"},
        {"'temporaries':[{'name':'t','type':'int32'}],'steps':[{'zero':'x'}]", "`shape`"},
        {"'temporaries':[{'name':'t','type':'int32','shape':[9999,9999]}],'steps':[{'zero':'x'}]",
         "64 MiB"},
    };
    for (size_t i = 0; i < COUNT_OF(WRONG); i++) {
        assert_refused(fixture, from_parts(fixture, WRONG[i][0]), WRONG[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(structs_are_laid_out_as_in_cpp),
        cmocka_unit_test(a_signature_gets_the_values_of_the_contract),
        cmocka_unit_test(order_matters_where_an_atomic_is_read),
        cmocka_unit_test(extents_differ_and_a_large_launch_is_uneven),
        cmocka_unit_test(inputs_get_the_form_that_is_stated),
        cmocka_unit_test(what_cannot_be_launched_has_a_reason),
        cmocka_unit_test(a_tiled_launch_counts_the_threads_of_its_blocks),
        cmocka_unit_test(a_program_has_steps_and_temporaries),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
