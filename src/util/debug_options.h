// SCORIA_DEBUG and SCORIA_DUMP_DIR.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// The enumerator, the name that users type, and the help text.
#define SCORIA_DEBUG_FLAGS(X)                                                            \
  X(spirv, "spirv", "dump the SPIR-V")                                                   \
  X(nir, "nir", "dump nir as it goes to the back end")                                   \
  X(passes, "passes", "dump nir and the back end's IR after every pass")                 \
  X(ir, "ir", "dump the back end's IR after instruction selection and after allocation") \
  X(assembly, "asm", "dump the assembly")                                                \
  X(stats, "stats", "dump the statistics of the code")                                   \
  X(cmds, "cmds", "dump each command stream that is submitted")                          \
  X(vs, "vs", "dump vertex shaders only")                                                \
  X(fs, "fs", "dump fragment shaders only")                                              \
  X(cs, "cs", "dump compute shaders only")                                               \
  X(internal, "internal", "dump the driver's own shaders too")                           \
  X(validate, "validate", "check the IR after every pass, and the register allocation")  \
  X(spill, "spill", "allocate few registers, so that most shaders spill")                \
  X(shuffle, "shuffle", "schedule in a random legal order; shuffle=N sets the seed")     \
  X(noopt, "noopt", "make no optional rewrite")                                          \
  X(nosched, "nosched", "keep instructions in the order of selection")                   \
  X(fullsync, "fullsync", "wait for each memory instruction right after it")             \
  X(fullnop, "fullnop", "put idle cycles after each instruction")                        \
  X(flushall, "flushall", "wait and flush all caches after each dispatch and transfer")  \
  X(wave32, "wave32", "use waves of 32 lanes on AMD")                                    \
  X(wave64, "wave64", "use waves of 64 lanes")                                           \
  X(nocache, "nocache", "compile every pipeline anew")

namespace scoria {

enum class DebugFlag : uint8_t {
#define SCORIA_ENUMERATOR(enumerator, name, help) enumerator,
  SCORIA_DEBUG_FLAGS(SCORIA_ENUMERATOR)
#undef SCORIA_ENUMERATOR
};

// Plain data, so that it can be part of a compile request and of a cache key.
struct DebugFlags {
  uint32_t bits = 0;
  uint32_t shuffle_seed = 1;

  constexpr bool has(DebugFlag flag) const { return bits >> static_cast<unsigned>(flag) & 1; }
  constexpr void set(DebugFlag flag) { bits |= 1U << static_cast<unsigned>(flag); }
  constexpr void clear(DebugFlag flag) { bits &= ~(1U << static_cast<unsigned>(flag)); }
};

struct DebugOptions {
  DebugFlags flags;
  std::string dump_directory;  // Empty for standard error.
};

// Adds to `messages` the help, if asked for, and a line for each item that it had to ignore.
DebugFlags parse_debug_flags(std::string_view text, std::string& messages);

// Read from the environment at the first call, which prints the messages to standard error.
const DebugOptions& debug_options();

}  // namespace scoria
