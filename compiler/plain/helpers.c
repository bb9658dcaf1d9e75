#include "compiler/plain/helpers.h"

#include "compiler/plain/code.h"
#include "compiler/plain/words.h"

// clang-format off

#define DEFINE(result, name, parameters, body) \
    {name, "__device__ inline " result " " name "(" parameters ")\n{\n" body "}\n"}
#define RETURN(result, name, parameters, value) DEFINE(result, name, parameters, "    return " value ";\n")
#define EXPLAINED(comment, result, name, parameters, body) \
    {name, "// " comment "\n__device__ inline " result " " name "(" parameters ")\n{\n" body "}\n"}

#define ATOMIC_EXTREME(name, same, opposite) \
    EXPLAINED(same " for floats, whose bits compare as integers do, but in reverse if negative.", \
        "$T", name, "$T* address, $T value", \
        "    if (isnan(value)) return *address;\n" \
        "    if (signbit(value)) {\n" \
        "        auto* bits = reinterpret_cast<$2*>(address);\n" \
        "        return $7(" opposite "(bits, $6(value)));\n" \
        "    }\n" \
        "    auto* bits = reinterpret_cast<$1*>(address);\n" \
        "    return $4(" same "(bits, $3(value)));\n")

#define ON_SPHERE(name, height) \
    DEFINE("float3", name, "unsigned& state", \
        "    const float z = " height ";\n" \
        "    const float2 around = @rand_on_circle(state);\n" \
        "    const float radius = sqrtf((1.0f - z) * (1.0f + z));\n" \
        "    return make_float3(radius * around.x, radius * around.y, z);\n")
#define IN_SPHERE(name, surface) \
    DEFINE("float3", name, "unsigned& state", \
        "    const float3 direction = @" surface "(state);\n" \
        "    const float radius = cbrtf(@rand_uniform(state));\n" \
        "    return make_float3(radius * direction.x, radius * direction.y, radius * direction.z);\n")

#define EACH_OF_BLOCK(index, first, end) "for (int " index " = " first "threadIdx.x; " index " < " end "; " index " += blockDim.x)"
#define SUM(a, b) a " + " b
#define LEAST(a, b) "^$Fmin$f(" a ", " b ")"
#define GREATEST(a, b) "^$Fmax$f(" a ", " b ")"
#define SUM_INTO(a, b) a " += " b
#define LEAST_INTO(a, b) a " = " LEAST(a, b)
#define GREATEST_INTO(a, b) a " = " GREATEST(a, b)

#define BLOCK_REDUCTION(name, COMBINE) \
    EXPLAINED("Shuffles within each warp, then combines the warps. Every thread gets the result.", \
        "$T", name, "$T value", \
        "    __shared__ $T of_warps[32];\n" \
        "    for (int offset = 16; offset > 0; offset /= 2) {\n" \
        "        " COMBINE##_INTO("value", "__shfl_down_sync(0xffffffffu, value, offset)") ";\n" \
        "    }\n" \
        "    if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = value;\n" \
        "    __syncthreads();\n" \
        "    $T result = of_warps[0];\n" \
        "    for (unsigned warp = 1; warp < blockDim.x / 32; ++warp) {\n" \
        "        " COMBINE##_INTO("result", "of_warps[warp]") ";\n" \
        "    }\n" \
        "    __syncthreads();  // before the next call overwrites of_warps\n" \
        "    return result;\n")

#define SCAN_EACH_WARP(margin, COMBINE) \
    margin "for (int offset = 1; offset < 32; offset *= 2) {\n" \
    margin "    const $T earlier = __shfl_up_sync(0xffffffffu, value, offset);\n" \
    margin "    if (lane >= offset) " COMBINE##_INTO("value", "earlier") ";\n" \
    margin "}\n" \
    margin "if (lane == 31) of_warps[own_warp] = value;\n" \
    margin "__syncthreads();\n"

#define BLOCK_PREFIX(name, COMBINE) \
    EXPLAINED("An inclusive scan over the block's threads: within each warp, then over the warps before.", \
        "$T", name, "$T value", \
        "    __shared__ $T of_warps[32];\n" \
        "    const int lane = threadIdx.x % 32, own_warp = threadIdx.x / 32;\n" \
        SCAN_EACH_WARP("    ", COMBINE) \
        "    for (int warp = 0; warp < own_warp; ++warp) {\n" \
        "        " COMBINE##_INTO("value", "of_warps[warp]") ";\n" \
        "    }\n" \
        "    __syncthreads();  // before the next call overwrites of_warps\n" \
        "    return value;\n")

#define BLOCK_SCAN(name, COMBINE) \
    EXPLAINED("An inclusive scan in place, blockDim.x items at a time.", \
        "void", name, "$T* items, int count, $T identity", \
        "    __shared__ $T of_warps[32];\n" \
        "    const int lane = threadIdx.x % 32, own_warp = threadIdx.x / 32, warps = blockDim.x / 32;\n" \
        "    $T carry = identity;\n" \
        "    for (int base = 0; base < count; base += blockDim.x) {\n" \
        "        const int i = base + threadIdx.x;\n" \
        "        $T value = i < count ? items[i] : identity;\n" \
        SCAN_EACH_WARP("        ", COMBINE) \
        "        for (int warp = 0; warp < warps; ++warp) {\n" \
        "            if (warp == own_warp && i < count) items[i] = " COMBINE("carry", "value") ";\n" \
        "            " COMBINE##_INTO("carry", "of_warps[warp]") ";\n" \
        "        }\n" \
        "        __syncthreads();\n" \
        "    }\n")

#define BLOCK_SOLVE(comment, name, rows, first, end, entry) \
    EXPLAINED(comment, "void", name, "const $T* lower, $T* x, int n, int columns", \
        "    for (" rows ") {\n" \
        "        " EACH_OF_BLOCK("c", "", "columns") " {\n" \
        "            x[k * columns + c] /= lower[k * n + k];\n" \
        "        }\n" \
        "        __syncthreads();\n" \
        "        " EACH_OF_BLOCK("e", first, end) " {\n" \
        "            x[e] -= lower[" entry "] * x[k * columns + e % columns];\n" \
        "        }\n" \
        "        __syncthreads();\n" \
        "    }\n")

// In these templates `$0` is the type's zero, `$1` and `$2` are the integers of a float's size,
// and `$3` and `$4` turn it into its bits and back, as `$6` and `$7` do for the unsigned one.
static const struct {
    const char *name;
    const char *text;
} HELPERS[] = {
    RETURN("$T", "clamp", "$T x, $T low, $T high", "^$Fmin$f(^$Fmax$f(x, low), high)"),
    EXPLAINED("As in Warp, zero counts as positive.", "$T", "sign", "$T x", "    return x < $0 ? -1$5 : 1$5;\n"),
    RETURN("$T", "is_negative", "$T x", "x < $0 ? 1$5 : $0"),
    RETURN("$T", "nonzero", "$T x", "x != $0 ? 1$5 : $0"),
    DEFINE("$T", "degrees", "$T angle", "    return angle * 57.29577951308232$f;  // 180 / pi\n"),
    DEFINE("$T", "radians", "$T angle", "    return angle * 0.017453292519943295$f;  // pi / 180\n"),
    RETURN("$T", "frac", "$T x", "x - trunc$f(x)"),
    RETURN("$T", "mix", "$T a, $T b, $T t", "a * (1$5 - t) + b * t"),
    DEFINE("$T", "smoothstep", "$T low, $T high, $T x",
        "    const $T t = fmin$f(fmax$f((x - low) / (high - low), $0), 1$5);\n"
        "    return t * t * (3$5 - 2$5 * t);\n"),
    EXPLAINED("Rounds down, where / rounds towards zero.", "$T", "floor_div", "$T a, $T b",
        "    return a / b - (a % b != 0 && (a < 0) != (b < 0));\n"),
    {"ceil_div", "inline unsigned ceil_div(size_t a, size_t b)\n{\n    return (a + b - 1) / b;\n}\n"},
    {"Scratch",
        "// Zeroed device memory, freed in stream order at the end of its scope.\n"
        "template <class T> struct Scratch {\n"
        "    T* data = nullptr;\n"
        "    cudaError_t status = cudaSuccess;  // the caller gets it from cudaGetLastError()\n"
        "    cudaStream_t stream;\n"
        "\n"
        "    Scratch(size_t count, cudaStream_t stream) : stream(stream)\n"
        "    {\n"
        "        if (count == 0) return;\n"
        "        status = cudaMallocAsync(&data, count * sizeof(T), stream);\n"
        "        if (status != cudaSuccess) return;\n"
        "        status = cudaMemsetAsync(data, 0, count * sizeof(T), stream);\n"
        "    }\n"
        "    Scratch(const Scratch&) = delete;\n"
        "    Scratch& operator=(const Scratch&) = delete;\n"
        "    $~Scratch() { if (data) cudaFreeAsync(data, stream); }\n"
        "    bool failed() const { return status != cudaSuccess; }\n"
        "};\n"},
    {"load_or_zero",
        "template <class T> __device__ T load_or_zero(const T* matrix, int rows, int cols, int row, int col)\n{\n"
        "    return row < rows && col < cols ? matrix[row * cols + col] : T{};\n}\n"},
    EXPLAINED("A negative index counts from the end.", "int", "wrap_index", "int index, int extent",
        "    return index < 0 ? index + extent : index;\n"),
    EXPLAINED("The first position whose element is not below the value, or else the last.",
        "int", "search_sorted", "const $T* sorted, int begin, int end, $T value",
        "    for (int count = end - begin - 1; count > 0;) {\n"
        "        const int skipped = count / 2;\n"
        "        if (sorted[begin + skipped] < value) {\n"
        "            begin += skipped + 1;\n"
        "            count -= skipped + 1;\n"
        "        } else {\n"
        "            count = skipped;\n"
        "        }\n"
        "    }\n"
        "    return begin;\n"),

    RETURN("long long", "atomic_add_signed", "long long* address, long long value",
        "atomicAdd(reinterpret_cast<unsigned long long*>(address), value)"),
    ATOMIC_EXTREME("atomic_min", "atomicMin", "atomicMax"),
    ATOMIC_EXTREME("atomic_max", "atomicMax", "atomicMin"),

    EXPLAINED("The PCG hash of Jarzynski and Olano (2020). The draws below give Warp's stream.", "unsigned", "pcg_hash", "unsigned input",
        "    const unsigned state = input * 747796405u + 2891336453u;\n"
        "    const unsigned word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;\n"
        "    return (word >> 22) ^ word;\n"),
    RETURN("unsigned", "rand_init", "unsigned seed, unsigned offset", "@pcg_hash(seed + pcg_hash(offset))"),
    RETURN("unsigned", "rand_next", "unsigned& state", "state = @pcg_hash(state)"),
    RETURN("$T", "rand_between", "unsigned& state, $T low, $T high", "low + @rand_next(state) % (high - low)"),
    EXPLAINED("Uniform in [0, 1), from the top 24 bits.", "float", "rand_uniform", "unsigned& state",
        "    state = @pcg_hash(state);\n"
        "    return float(state >> 8) / 16777216.0f;\n"),
    RETURN("float", "rand_range", "unsigned& state, float low, float high", "low + (high - low) * @rand_uniform(state)"),
    EXPLAINED("The Box-Muller transform. The offset keeps the logarithm finite.", "float", "rand_normal", "unsigned& state",
        "    const float radius = sqrtf(-2.0f * logf(@rand_uniform(state) + 5.96e-8f));\n"
        "    return radius * cosf(6.2831855f * rand_uniform(state));  // 2 pi\n"),
    EXPLAINED("Two barycentric coordinates.", "float2", "rand_in_triangle", "unsigned& state",
        "    const float root = sqrtf(@rand_uniform(state));\n"
        "    return make_float2(1.0f - root, root * rand_uniform(state));\n"),
    DEFINE("float2", "rand_in_square", "unsigned& state",
        "    const float x = @rand_uniform(state) - 0.5f;\n"
        "    return make_float2(x, rand_uniform(state) - 0.5f);\n"),
    DEFINE("float3", "rand_in_cube", "unsigned& state",
        "    const float2 base = @rand_in_square(state);\n"
        "    return make_float3(base.x, base.y, rand_uniform(state) - 0.5f);\n"),
    DEFINE("float2", "rand_on_circle", "unsigned& state",
        "    const float angle = 6.2831855f * @rand_uniform(state);  // 2 pi\n"
        "    return make_float2(cosf(angle), sinf(angle));\n"),
    DEFINE("float2", "rand_in_disk", "unsigned& state",
        "    const float radius = sqrtf(@rand_uniform(state));\n"
        "    const float2 direction = @rand_on_circle(state);\n"
        "    return make_float2(radius * direction.x, radius * direction.y);\n"),
    ON_SPHERE("rand_on_sphere", "1.0f - 2.0f * @rand_uniform(state)"),
    ON_SPHERE("rand_on_hemisphere", "1.0f - @rand_uniform(state)"),
    IN_SPHERE("rand_in_sphere", "rand_on_sphere"),
    IN_SPHERE("rand_in_hemisphere", "rand_on_hemisphere"),

    BLOCK_REDUCTION("block_sum", SUM),
    BLOCK_REDUCTION("block_min", LEAST),
    BLOCK_REDUCTION("block_max", GREATEST),
    {"block_sum_each",
        "template <class V> __device__ V block_sum_each(V value)\n{\n"
        "    for (int i = 0; i < int(sizeof(V) / sizeof(float)); ++i) {\n"
        "        ~component(value, i) = @block_sum(component(value, i));\n"
        "    }\n"
        "    return value;\n}\n"},
    BLOCK_PREFIX("block_prefix_sum", SUM),
    BLOCK_PREFIX("block_prefix_min", LEAST),
    BLOCK_PREFIX("block_prefix_max", GREATEST),
    BLOCK_SCAN("block_scan_sum", SUM),
    BLOCK_SCAN("block_scan_min", LEAST),
    BLOCK_SCAN("block_scan_max", GREATEST),
    {"block_sort",
        "// A bitonic sort whose comparisons all point the same way, so that any count will do.\n"
        "template <class K, class V> __device__ void block_sort(K* keys, V* values, int count)\n{\n"
        "    for (int size = 2; size / 2 < count; size *= 2) {\n"
        "        for (int stride = size / 2; stride > 0; stride /= 2) {\n"
        "            " EACH_OF_BLOCK("i", "", "count") " {\n"
        "                const int j = i ^ (stride == size / 2 ? size - 1 : stride);\n"
        "                if (j > i && j < count && keys[j] < keys[i]) {\n"
        "                    const K key = keys[i];\n"
        "                    keys[i] = keys[j];\n"
        "                    keys[j] = key;\n"
        "                    const V value = values[i];\n"
        "                    values[i] = values[j];\n"
        "                    values[j] = value;\n"
        "                }\n"
        "            }\n"
        "            __syncthreads();\n"
        "        }\n"
        "    }\n}\n"},
    EXPLAINED("Replaces a positive definite matrix by its lower Cholesky factor.",
        "void", "block_cholesky", "$T* a, int n",
        "    for (int k = 0; k < n; ++k) {\n"
        "        const $T pivot = sqrt$f(a[k * n + k]);\n"
        "        __syncthreads();\n"
        "        " EACH_OF_BLOCK("r", "", "n") " {\n"
        "            a[r * n + k] = r < k ? $0 : a[r * n + k] / pivot;\n"
        "        }\n"
        "        __syncthreads();\n"
        "        " EACH_OF_BLOCK("e", "", "n * n") " {\n"
        "            const int r = e / n, c = e % n;\n"
        "            if (k < c && c <= r) a[e] -= a[r * n + k] * a[c * n + k];\n"
        "        }\n"
        "        __syncthreads();\n"
        "    }\n"),
    BLOCK_SOLVE("Forward substitution, in place.", "block_solve_lower",
        "int k = 0; k < n; ++k", "(k + 1) * columns + ", "n * columns", "e / columns * n + k"),
    BLOCK_SOLVE("Back substitution with the transpose of `lower`, in place.", "block_solve_transposed",
        "int k = n - 1; k >= 0; --k", "", "k * columns", "k * n + e / columns"),
};

// clang-format on

void helpers_enter(Table **vocabulary, Arena *arena) {
    for (size_t i = 0; i < COUNT_OF(HELPERS); i++) {
        Word *word = words_enter(vocabulary, arena, str_from(HELPERS[i].name));
        word->use = WORD_GLOBAL;
        word->helper = HELPERS[i].text;
    }
}

void helpers_require(Printer *printer, Str name, Scalar scalar) {
    static const Str INTEGER[] = {STR_INIT("0"), [5] = STR_INIT("")};
    static const Str FLOAT[] = {STR_INIT("0.0f"),
                                STR_INIT("int"),
                                STR_INIT("unsigned"),
                                STR_INIT("__float_as_int"),
                                STR_INIT("__int_as_float"),
                                STR_INIT(".0f"),
                                STR_INIT("__float_as_uint"),
                                STR_INIT("__uint_as_float")};
    static const Str DOUBLE[] = {STR_INIT("0.0"),
                                 STR_INIT("long long"),
                                 STR_INIT("unsigned long long"),
                                 STR_INIT("__double_as_longlong"),
                                 STR_INIT("__longlong_as_double"),
                                 STR_INIT(".0"),
                                 STR_INIT("__double_as_longlong"),
                                 STR_INIT("__longlong_as_double")};
    const char *text = ((const Word *)table_get(printer->vocabulary, name))->helper;
    void **entry = table_at(&printer->helpers, name, printer->arena);
    unsigned *printed = *entry ? *entry : (*entry = ARENA_NEW(printer->arena, unsigned));
    unsigned bit = strchr(text, '$') ? 1U << scalar : 1;
    if (*printed & bit) {
        return;
    }
    *printed |= bit;
    Routine *routine = printer->routine;
    printer->routine = NULL; // its locals hide nothing there
    Str definition = code_expand(printer, text, scalar,
                                 scalar == SCALAR_FLOAT32   ? FLOAT
                                 : scalar == SCALAR_FLOAT64 ? DOUBLE
                                                            : INTEGER);
    printer->routine = routine;
    bool is_in_header = str_is_listed(name, " atomic_min atomic_max ");
    Buffer *section = &printer->sections[is_in_header ? SECTION_STAND_INS : SECTION_HELPERS];
    buffer_append(section, definition);
    BUFFER_LITERAL(section, "\n");
}
