// Calls a kernel with parameters that lie in a block of bytes. It follows Warp's headers in every
// unit that the runner compiles.

// In headers that were read as for the CPU, Warp's own says 1.
#ifdef __global__
#undef builtin_block_dim
#define builtin_block_dim() static_cast<int>(blockDim.x)
#endif

namespace farm {

template <size_t Offset, size_t Size> struct Slot {
    template <class T> static T &in(char *parameters) {
        static_assert(sizeof(T) == Size, "a parameter has the wrong type");
        return *reinterpret_cast<T *>(parameters + Offset);
    }
};

template <class... Slots, class... Parameters>
void call_cuda(void (*kernel)(Parameters...), char *parameters) {
    static_assert(sizeof...(Slots) == sizeof...(Parameters), "the number of parameters is wrong");
    kernel(Slots::template in<Parameters>(parameters)...);
}

// A CPU kernel is given its arguments, and then their adjoints, as pointers to structs.
template <class BoundsSlot, class... Slots, class Bounds, class Task, class... Structs>
void call_cpu(void (*kernel)(Bounds, Task, Structs *...), char *parameters, size_t task) {
    static_assert(sizeof...(Slots) == sizeof...(Structs), "the number of parameters is wrong");
    kernel(BoundsSlot::template in<Bounds>(parameters), task,
           &Slots::template in<Structs>(parameters)...);
}

} // namespace farm
