// SCORIA_SIM.
#pragma once

#include <array>
#include <cstdint>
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
  X(delay, "delay", "a shader register that is read before its delay slots have passed")       \
  X(reconvergence, "reconvergence", "parked fibers that would never run again")                \
  X(count, "count", "a shader register or local memory beyond what was declared")              \
  X(undefined, "undefined", "a value that was never written and decides what a shader does")   \
  X(derivative, "derivative", "a derivative that reads a lane which was not kept alive")       \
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

struct Options {
  std::array<Severity, kCheckNames.size()> severities = {};
  uint64_t budget = 1'000'000'000;  // Instructions of whole waves, and packets, in one submission.
  uint64_t seed = 1;                // Decides how waves interleave.
  bool trace = false;
  bool stats = false;
  bool ballots_omit_killed = false;

  constexpr Severity severity(Check check) const { return severities[static_cast<size_t>(check)]; }
  constexpr void set(Check check, Severity to) { severities[static_cast<size_t>(check)] = to; }
};

// Adds to `messages` the help, if asked for, and a line for each item that it had to ignore.
Options parse_options(std::string_view text, std::string& messages);

// Read at the first call, which prints the messages to standard error.
const Options& environment_options();

}  // namespace scoria::sim
