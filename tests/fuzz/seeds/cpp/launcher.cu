#include <cuda_runtime.h>
struct Body_0badcafe { float mass; };
static float add(Body_0badcafe a) { return a.mass; }
namespace ops {
template <int N> __global__ void sum(const Body *b, float *out) {
    extern __shared__ float partial[]; /* one for each warp */
    out[0] = std::min(partial[0], add(b[0])); asm("");
}
}
extern "C" { void launch_sum(float *out) { ops::sum<4><<<1, 32, 128>>>(nullptr, out); } }
int main() {}
answer:5:1: error: expected ';'
