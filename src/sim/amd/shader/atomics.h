// The atomic operations that LDS and memory share, with their names in each one's mnemonics.
#pragma once

#include <algorithm>

#include "sim/amd/shader/behaviour.h"

namespace scoria::sim::amd {

struct AtomicOperation {
  std::string_view memory_name;
  std::string_view lds_name;
  std::string_view lds_type;
  AtomicFunction function;
};

inline constexpr AtomicOperation kAtomicOperations[] = {
    {"swap", "wrxchg", "b32", [](uint32_t, uint32_t data, uint32_t) { return data; }},
    {"add", "add", "u32", [](uint32_t old, uint32_t data, uint32_t) { return old + data; }},
    {"sub", "sub", "u32", [](uint32_t old, uint32_t data, uint32_t) { return old - data; }},
    {"and", "and", "b32", [](uint32_t old, uint32_t data, uint32_t) { return old & data; }},
    {"or", "or", "b32", [](uint32_t old, uint32_t data, uint32_t) { return old | data; }},
    {"xor", "xor", "b32", [](uint32_t old, uint32_t data, uint32_t) { return old ^ data; }},
    {"umin", "min", "u32",
     [](uint32_t old, uint32_t data, uint32_t) { return std::min(old, data); }},
    {"umax", "max", "u32",
     [](uint32_t old, uint32_t data, uint32_t) { return std::max(old, data); }},
    {"smin", "min", "i32",
     [](uint32_t old, uint32_t data, uint32_t) {
       return static_cast<int32_t>(old) < static_cast<int32_t>(data) ? old : data;
     }},
    {"smax", "max", "i32",
     [](uint32_t old, uint32_t data, uint32_t) {
       return static_cast<int32_t>(old) > static_cast<int32_t>(data) ? old : data;
     }},
    {"inc", "inc", "u32",
     [](uint32_t old, uint32_t limit, uint32_t) { return old >= limit ? 0 : old + 1; }},
    {"dec", "dec", "u32",
     [](uint32_t old, uint32_t limit, uint32_t) {
       return old == 0 || old > limit ? limit : old - 1;
     }},
};

}  // namespace scoria::sim::amd
