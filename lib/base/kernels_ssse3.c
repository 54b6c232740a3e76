/* The vector kernels for x86 processors with SSSE3. */
#include "base/kernels.h"

#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__))

#include <immintrin.h>

#define VECTOR __attribute__((target("ssse3,popcnt")))
#define V(name) _mm_##name

typedef __m128i vector;

enum { LANES = sizeof(vector) };

VECTOR static inline vector load(const char *from)
{
    return _mm_loadu_si128((const void *)from);
}

VECTOR static inline void store(char *to, vector v)
{
    _mm_storeu_si128((void *)to, v);
}

VECTOR static inline vector load_halves(const char *first, const char *second)
{
    (void)second;
    return load(first);
}

VECTOR static inline __m128i half(vector v, bool is_second)
{
    (void)is_second;
    return v;
}

VECTOR static inline vector repeated(__m128i one_half)
{
    return one_half;
}

#include "base/kernels_x86.inc"

const struct kernels *ssse3_kernels(void)
{
    if (!__builtin_cpu_supports("ssse3") || !__builtin_cpu_supports("popcnt"))
        return NULL;
    fill_shuffles();
    return &these_kernels;
}

#else

const struct kernels *ssse3_kernels(void)
{
    return NULL;
}

#endif
