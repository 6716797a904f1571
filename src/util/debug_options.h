// SCORIA_DEBUG, SCORIA_DUMP_DIR and SCORIA_REPLACE_DIR.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The enumerator, the name that users type, and the help text.
#define SCORIA_DEBUG_FLAGS(X)                                                                  \
  X(spirv, "spirv", "dump the SPIR-V")                                                         \
  X(nir, "nir", "dump nir as it goes to the back end")                                         \
  X(passes, "passes", "dump nir and the back end's IR after every pass")                       \
  X(changed, "changed", "like passes, but only after those that changed something")            \
  X(diff, "diff", "like changed, but only the lines that differ")                              \
  X(pass, "pass", "pass=NAME: like passes, but only after that one; may be repeated")          \
  X(ir, "ir", "dump the back end's IR after instruction selection and after allocation")       \
  X(assembly, "asm", "dump the assembly")                                                      \
  X(stats, "stats", "dump the statistics of the code")                                         \
  X(rewrites, "rewrites", "dump the number of optional rewrites, and the last before a limit") \
  X(times, "times", "dump the nanoseconds of CPU time that each step took")                    \
  X(cmds, "cmds", "dump each command stream that is submitted")                                \
  X(vs, "vs", "dump vertex shaders only")                                                      \
  X(fs, "fs", "dump fragment shaders only")                                                    \
  X(cs, "cs", "dump compute shaders only")                                                     \
  X(shader, "shader", "shader=HASH: dump only shaders or pipelines whose hash starts so")      \
  X(internal, "internal", "dump the driver's own shaders too")                                 \
  X(validate, "validate", "check the IR after every pass, and the register allocation")        \
  X(spill, "spill", "allocate few registers, so that most shaders spill")                      \
  X(shuffle, "shuffle", "schedule in a random legal order; shuffle=N sets the seed")           \
  X(noopt, "noopt", "make no optional rewrite")                                                \
  X(limit, "limit", "limit=N or limit=PIPELINE:N: stop after N optional rewrites")             \
  X(skip, "skip", "skip=NAME: leave out what is optional in that pass; may be repeated")       \
  X(nosched, "nosched", "keep instructions in the order of selection")                         \
  X(fullsync, "fullsync", "wait for each memory instruction right after it")                   \
  X(fullnop, "fullnop", "put idle cycles after each instruction")                              \
  X(flushall, "flushall", "wait and flush all caches after each dispatch and transfer")        \
  X(wave32, "wave32", "use waves of 32 lanes on AMD")                                          \
  X(wave64, "wave64", "use waves of 64 lanes")                                                 \
  X(nocache, "nocache", "compile every pipeline anew")

namespace scoria {

enum class DebugFlag : uint8_t {
#define SCORIA_ENUMERATOR(enumerator, name, help) enumerator,
  SCORIA_DEBUG_FLAGS(SCORIA_ENUMERATOR)
#undef SCORIA_ENUMERATOR
};

// A few names in lower case.
class NameList {
 public:
  // Returns false if there is no room.
  bool add(std::string_view name);
  bool contains(std::string_view name) const { return text_[0] != 0 && find(name); }
  std::vector<std::string_view> names() const;
  std::string_view text() const { return text_.data(); }

 private:
  bool find(std::string_view name) const;

  std::array<char, 64> text_ = {};  // A comma follows each name.
};

// Plain data, so that it can be part of a compile request and of a cache key.
struct DebugFlags {
  static constexpr uint64_t kEveryPipeline = UINT64_MAX;

  uint64_t bits = 0;
  uint32_t shuffle_seed = 1;
  // These two count with `limit`. Pipelines with a lower hash than the one given have no limit, and
  // those with a higher one a limit of 0, which puts all rewrites of a process into one order.
  uint64_t rewrite_limit = 0;
  uint64_t limited_pipeline = kEveryPipeline;
  NameList skipped_passes;
  NameList dumped_passes;
  NameList dumped_shaders;

  constexpr bool has(DebugFlag flag) const { return bits >> static_cast<unsigned>(flag) & 1; }
  constexpr void set(DebugFlag flag) { bits |= uint64_t{1} << static_cast<unsigned>(flag); }
  constexpr void clear(DebugFlag flag) { bits &= ~(uint64_t{1} << static_cast<unsigned>(flag)); }
};

struct DebugOptions {
  DebugFlags flags;
  std::string dump_directory;     // Empty for standard error.
  std::string replace_directory;  // Empty if no shader is replaced.
};

// Adds to `messages` the help, if asked for, and a line for each item that it had to ignore.
DebugFlags parse_debug_flags(std::string_view text, std::string& messages);

// Read from the environment at the first call, which prints the messages to standard error.
const DebugOptions& debug_options();

}  // namespace scoria
