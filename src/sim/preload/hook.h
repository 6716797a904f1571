// How the preload library stands in for functions of the C library.
#pragma once

#include <dlfcn.h>

// Functions with and without the suffix 64 share a hook, as their types are the same.
static_assert(sizeof(long) == 8, "the preload library is for 64-bit programs");

// Starts the definition of `function`, exported as `symbol`. It has a name of its own because the
// C library's headers rename and wrap the original.
#define SCORIA_HOOK(result, function, symbol, parameters)                               \
  extern "C" [[gnu::visibility("default")]] result function parameters __asm__(symbol); \
  extern "C" result function parameters

// Exports the hook of `symbol` as `other` too.
#define SCORIA_ALIAS(function, symbol, other) \
  extern "C" [[gnu::visibility("default"),    \
               gnu::alias(symbol)]] decltype(function) function##_alias __asm__(other)

// The function that a hook hides.
#define SCORIA_NEXT(function, symbol)                                                           \
  ([] {                                                                                         \
    static const auto next = reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, symbol)); \
    return next;                                                                                \
  }())
