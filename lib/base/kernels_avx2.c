/* The vector kernels for x86 processors with AVX2. */
#include "base/kernels.h"

#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__))

#include <immintrin.h>

#define VECTOR __attribute__((target("avx2,bmi,popcnt")))
#define V(name) _mm256_##name

typedef __m256i vector;

enum { LANES = sizeof(vector) };

VECTOR static inline vector load(const char *from)
{
    return _mm256_loadu_si256((const void *)from);
}

VECTOR static inline void store(char *to, vector v)
{
    _mm256_storeu_si256((void *)to, v);
}

VECTOR static inline vector load_halves(const char *first, const char *second)
{
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128((const void *)first)),
                                   _mm_loadu_si128((const void *)second), 1);
}

VECTOR static inline __m128i half(vector v, bool is_second)
{
    return is_second ? _mm256_extracti128_si256(v, 1) : _mm256_castsi256_si128(v);
}

VECTOR static inline vector repeated(__m128i one_half)
{
    return _mm256_broadcastsi128_si256(one_half);
}

#include "base/kernels_x86.inc"

const struct kernels *avx2_kernels(void)
{
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("popcnt"))
        return NULL;
    fill_shuffles();
    return &these_kernels;
}

#else

const struct kernels *avx2_kernels(void)
{
    return NULL;
}

#endif
