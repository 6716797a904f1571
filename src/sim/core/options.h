// SCORIA_SIM.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The enumerator, the name that users type, and what the check catches.
#define SCORIA_SIM_CHECKS(X)                                                                   \
  X(packet, "packet", "a packet that is unknown, malformed or on the wrong ring")              \
  X(residency, "residency", "an access to a buffer that the submission does not list")         \
  X(reg, "register", "a state register that is unknown, wrongly set, or needed but never set") \
  X(address, "address", "an access that is unmapped, not permitted or misaligned")             \
  X(opcode, "opcode", "an instruction that is unknown or has an illegal operand or modifier")  \
  X(wait, "wait", "a shader register that is used while a load to it is in flight")            \
  X(delay, "delay", "a result that is used before its delay slots or wait states have passed") \
  X(reconvergence, "reconvergence", "parked fibers that would never run again")                \
  X(count, "count", "a shader register or local memory beyond what was declared")              \
  X(undefined, "undefined", "a value that was never written and decides what a shader does")   \
  X(derivative, "derivative", "a derivative that reads a lane which was not kept alive")       \
  X(stale, "stale", "memory that is read before a flush, an invalidation or a wait shows it")  \
  X(watchdog, "watchdog", "a submission that runs past its budget")

namespace scoria::sim {

enum class Check : uint8_t {
#define SCORIA_ENUMERATOR(enumerator, name, help) enumerator,
  SCORIA_SIM_CHECKS(SCORIA_ENUMERATOR)
#undef SCORIA_ENUMERATOR
};

constexpr std::array kCheckNames = {
#define SCORIA_NAME(enumerator, name, help) std::string_view(name),
    SCORIA_SIM_CHECKS(SCORIA_NAME)
#undef SCORIA_NAME
};

enum class Severity : uint8_t { stop, warn, off };

// What can be traced, and how SCORIA_SIM names one of each.
enum class Invocation : uint8_t { compute, vertex, pixel };
using InvocationId = std::array<uint32_t, 3>;

struct InvocationSyntax {
  std::string_view name;
  std::string_view numbers;
  unsigned least_numbers;
  unsigned most_numbers;
  std::string_view help;
};

constexpr std::array<InvocationSyntax, 3> kInvocationSyntax = {{
    {"invocation", "X[:Y[:Z]]", 1, 3, "trace the compute invocation with this global id"},
    {"vertex", "INDEX[:INSTANCE]", 1, 2, "trace this vertex"},
    {"pixel", "X:Y", 2, 2, "trace the fragments of this pixel"},
}};

struct Options {
  std::array<Severity, kCheckNames.size()> severities = {};
  uint64_t budget = 1'000'000'000;  // Instructions of whole waves, and packets, in one submission.
  uint64_t seed = 1;                // Decides how waves interleave.
  std::array<std::optional<InvocationId>, kInvocationSyntax.size()> traced = {};  // By Invocation.
  uint64_t only = 0;   // The number of the one such trace to print; 0 for all.
  bool trace = false;  // Of packets.
  bool stats = false;
  bool counts = false;
  bool ballots_omit_killed = false;

  constexpr Severity severity(Check check) const { return severities[static_cast<size_t>(check)]; }
  constexpr void set(Check check, Severity to) { severities[static_cast<size_t>(check)] = to; }
};

// Adds to `messages` the help, if asked for, and a line for each item that it had to ignore.
Options parse_options(std::string_view text, std::string& messages);

// Read at the first call, which prints the messages to standard error.
const Options& environment_options();

}  // namespace scoria::sim
