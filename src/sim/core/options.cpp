#include "sim/core/options.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "sim/core/failures.h"
#include "util/text.h"

namespace scoria::sim {
namespace {

constexpr std::array<std::string_view, 3> kSeverityNames = {"stop", "warn", "off"};

constexpr std::array kCheckHelp = {
#define SCORIA_HELP(enumerator, name, help) std::string_view(help),
    SCORIA_SIM_CHECKS(SCORIA_HELP)
#undef SCORIA_HELP
};

struct Number {
  std::string_view name;
  uint64_t Options::*member;
  std::string_view help;
};

constexpr Number kNumbers[] = {
    {"budget", &Options::budget, "wave instructions and packets that a submission may take"},
    {"seed", &Options::seed, "decides how the waves of a workgroup interleave"},
    {"only", &Options::only, "print only the Nth trace of an invocation, vertex or pixel"},
};

struct Flag {
  std::string_view name;
  bool Options::*member;
  std::string_view help;
};

constexpr Flag kFlags[] = {
    {"trace", &Options::trace, "print each packet as it runs"},
    {"stats", &Options::stats, "print how much work a device did when it is closed"},
    {"counts", &Options::counts, "print how many shader instructions each submission ran"},
    {"nokilled", &Options::ballots_omit_killed, "leave demoted fibers out of Adreno's ballots"},
};

void append_help(std::string& messages) {
  messages += "SCORIA_SIM takes these options, separated by commas:\n";
  for (const Number& number : kNumbers) {
    append(messages, "  {:11}{} (default {})\n", std::string(number.name) + "=N", number.help,
           Options{}.*number.member);
  }
  for (const Flag& flag : kFlags) append(messages, "  {:11}{}\n", flag.name, flag.help);
  for (const InvocationSyntax& syntax : kInvocationSyntax) {
    append(messages, "  {}={}\n  {:11}{}\n", syntax.name, syntax.numbers, "", syntax.help);
  }
  append(messages, "  {}={}\n  {:11}{}\n", kFailOption, kFailSyntax, "",
         "refuse these calls of an ioctl, as in AMDGPU_CS:ENOMEM:2-4");
  messages += "and CHECK=stop (the default), CHECK=warn or CHECK=off for these checks:\n";
  for (size_t i = 0; i < kCheckNames.size(); ++i) {
    append(messages, "  {:11}{}\n", kCheckNames[i], kCheckHelp[i]);
  }
  append(messages, "  {:11}every check\n", "all");
}

template <size_t N>
std::optional<size_t> find_name(const std::array<std::string_view, N>& names,
                                std::string_view name) {
  for (size_t i = 0; i < N; ++i) {
    if (equals_ignoring_case(names[i], name)) return i;
  }
  return std::nullopt;
}

std::string list_options() {
  std::string list = "the options are help";
  for (const Number& number : kNumbers) append(list, ", {}", number.name);
  for (const Flag& flag : kFlags) append(list, ", {}", flag.name);
  for (const InvocationSyntax& syntax : kInvocationSyntax) append(list, ", {}", syntax.name);
  append(list, ", {}", kFailOption);
  for (const std::string_view name : kCheckNames) append(list, ", {}", name);
  return list + ", all";
}

std::optional<InvocationId> parse_invocation(const InvocationSyntax& syntax,
                                             std::string_view text) {
  const auto count = static_cast<unsigned>(std::count(text.begin(), text.end(), ':') + 1);
  if (count < syntax.least_numbers || count > syntax.most_numbers) return std::nullopt;
  InvocationId id = {};
  for (unsigned axis = 0; axis < count; ++axis) {
    const size_t colon = text.find(':');
    const std::optional<uint64_t> number = parse_unsigned(trim(text.substr(0, colon)));
    if (!number || *number > UINT32_MAX) return std::nullopt;
    id[axis] = static_cast<uint32_t>(*number);
    text.remove_prefix(colon + 1);
  }
  return id;
}

// Returns why the item cannot be applied, or nothing.
std::string apply(const ListItem& item, Options& options) {
  for (const Number& number : kNumbers) {
    if (!equals_ignoring_case(number.name, item.name)) continue;
    const std::optional<uint64_t> value = parse_unsigned(item.value.value_or(""));
    if (!value) return "it takes a whole number below 2^64";
    options.*number.member = *value;
    return {};
  }
  for (const Flag& flag : kFlags) {
    if (!equals_ignoring_case(flag.name, item.name)) continue;
    if (item.value) return "it takes no value";
    options.*flag.member = true;
    return {};
  }
  for (size_t kind = 0; kind < kInvocationSyntax.size(); ++kind) {
    const InvocationSyntax& syntax = kInvocationSyntax[kind];
    if (!equals_ignoring_case(syntax.name, item.name)) continue;
    const std::optional<InvocationId> id = parse_invocation(syntax, item.value.value_or(""));
    if (!id) return fmt::format("it takes {}, as whole numbers", syntax.numbers);
    options.traced[kind] = id;
    return {};
  }
  if (equals_ignoring_case(item.name, kFailOption)) {
    Failure read_by_each_file;
    return parse_failure(item.value.value_or(""), read_by_each_file);
  }
  const std::optional<size_t> check = find_name(kCheckNames, item.name);
  if (!check && !equals_ignoring_case(item.name, "all")) return list_options();
  const std::optional<size_t> severity = find_name(kSeverityNames, item.value.value_or(""));
  if (!severity) return "a check is set to stop, warn or off";
  if (check) {
    options.severities[*check] = static_cast<Severity>(*severity);
  } else {
    options.severities.fill(static_cast<Severity>(*severity));
  }
  return {};
}

Options read_environment() {
  const char* text = secure_getenv("SCORIA_SIM");
  std::string messages;
  const Options options = parse_options(text ? text : "", messages);
  std::fputs(messages.c_str(), stderr);
  return options;
}

}  // namespace

Options parse_options(std::string_view text, std::string& messages) {
  Options options;
  for (const ListItem& item : split_list(text)) {
    if (equals_ignoring_case(item.name, "help")) {
      append_help(messages);
    } else if (const std::string cause = apply(item, options); !cause.empty()) {
      append(messages, "scoria-sim: SCORIA_SIM: ignoring '{}{}{}': {}\n", item.name,
             item.value ? "=" : "", item.value.value_or(""), cause);
    }
  }
  return options;
}

const Options& environment_options() {
  static const Options options = read_environment();
  return options;
}

}  // namespace scoria::sim
