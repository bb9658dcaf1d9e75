// What plain CUDA takes from headers, for NVRTC, which has none.

using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long;

#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)

namespace wp {
template <class T, class Update> T atomic_update(T *address, Update update) {
    return *address = update(*address);
}
} // namespace wp
