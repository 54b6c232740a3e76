/* Hints that let a compiler check more. Each is empty where the compiler lacks it. */
#ifndef MQLOG_BASE_COMPILER_H
#define MQLOG_BASE_COMPILER_H

#if defined(__GNUC__)
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define MUST_CHECK __attribute__((warn_unused_result))
#else
#define PRINTF_LIKE(string, first)
#define MUST_CHECK
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define KIB ((size_t)1024)
#define MIB (KIB * KIB)

#endif
