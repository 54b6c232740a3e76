/* Hints that let a compiler check more, or make faster code. None is needed. */
#ifndef MQLOG_BASE_COMPILER_H
#define MQLOG_BASE_COMPILER_H

#if defined(__GNUC__)
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define MUST_CHECK __attribute__((warn_unused_result))
#define ALWAYS_INLINE __attribute__((always_inline)) inline
#else
#define PRINTF_LIKE(string, first)
#define MUST_CHECK
#define ALWAYS_INLINE inline
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define KIB ((size_t)1024)
#define MIB (KIB * KIB)

#endif
