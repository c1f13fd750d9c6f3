/* The few things that differ between compilers. */
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(pattern, first) __attribute__((format(gnu_printf, pattern, first)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(pattern, first) __attribute__((format(printf, pattern, first)))
#else
#define PRINTF_LIKE(pattern, first)
#endif

#if defined(__GNUC__)
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) ((void)(address))
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
