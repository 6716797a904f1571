#include "util/state_text.h"

#include <bit>
#include <cctype>
#include <map>

#include "util/lines.h"
#include "util/text.h"

namespace scoria {
namespace {

static_assert(std::endian::native == std::endian::little, "a member is the low bytes of a number");

constexpr std::string_view kPrefix = ";!";
constexpr size_t kLineLength = 80;  // After which no further number is added.
constexpr uint64_t kLargestDecimal = 9999;
constexpr uint64_t kMaxItems = 1 << 20;
constexpr uint64_t kMostPlainItems = 256;

// A long list goes on in the next line, under the same name.
class Printer {
 public:
  void add(std::string_view path, std::span<const uint64_t> values) {
    const size_t dot = path.rfind('.');
    bool is_named = false;
    for (const uint64_t value : values) {
      if (group_ != path.substr(0, dot) || text_.size() - line_start_ > kLineLength) {
        start_line(path.substr(0, dot));
        is_named = false;
      }
      text_ += std::exchange(is_named, true) ? "," : fmt::format(" {}=", path.substr(dot + 1));
      text_ += value <= kLargestDecimal ? fmt::format("{}", value) : fmt::format("{:#x}", value);
    }
  }

  std::string finish() const { return text_.empty() ? text_ : text_ + '\n'; }

 private:
  void start_line(std::string_view group) {
    if (!text_.empty()) text_ += '\n';
    line_start_ = text_.size();
    group_ = group;
    append(text_, "{} {}", kPrefix, group);
  }

  std::string text_;
  std::string group_;
  size_t line_start_ = 0;
};

}  // namespace

size_t StateVisitor::visit_size(const std::string& path, size_t size) {
  Numbers numbers = {{size}, kMaxItems};
  function_(path + ".size", numbers);
  return numbers.values[0];
}

std::string StateVisitor::member_path(const std::string& path, std::string_view& names) {
  return fmt::format("{}.{}", path, trim(cut(names, ',')));
}

std::string StateVisitor::item_path(const std::string& path, size_t index) {
  return fmt::format("{}.{}", path, index);
}

std::string print_state(const std::function<void(StateVisitor&)>& visit_value,
                        const std::function<void(StateVisitor&)>& visit_default) {
  std::map<std::string, std::vector<uint64_t>> defaults;
  StateVisitor collector([&](const std::string& path, const StateVisitor::Numbers& numbers) {
    defaults[path] = numbers.values;
  });
  visit_default(collector);
  Printer printer;
  StateVisitor visitor([&](const std::string& path, const StateVisitor::Numbers& numbers) {
    if (defaults[path] != numbers.values) printer.add(path, numbers.values);
  });
  visit_value(visitor);
  return printer.finish();
}

StateReader::StateReader(std::string_view file, std::string_view text, Arena& arena)
    : file_(file), arena_(arena) {
  std::string uncovered;  // With the same line numbers.
  for (text = without_byte_order_mark(text); !text.empty(); uncovered += '\n') {
    const std::string_view line = trim(cut(text, '\n'));
    if (!line.starts_with(kPrefix)) continue;
    const std::string_view content = trim(line.substr(kPrefix.size()));
    uncovered += content;
    if (!content.starts_with("scoria")) append(lines_, "{}\n", line);
  }
  with_file_name(file, [&] { parse(uncovered); });
}

void StateReader::parse(std::string_view text) {
  std::map<std::string, Member> members;
  for (Scanner in(text); in.next_line();) {
    if (in.accept("scoria")) {
      if (!title_.empty()) in.error("a second dump starts here");
      if (const uint64_t version = in.integer(); version != kDumpVersion) {
        in.error("this is version {} of the dump format, and only {} can be read", version,
                 kDumpVersion);
      }
      title_line_ = in.line_number();
      do {
        title_.emplace_back(in.word());
      } while (!in.at_end_of_line());
      continue;
    }
    const std::string_view group = in.word();
    while (!in.at_end_of_line()) {
      const std::string path = fmt::format("{}.{}", group, in.word());
      Member& member = members.try_emplace(path, Member{path, {}, in.line_number()}).first->second;
      in.expect("=");
      do {
        member.values.push_back(in.integer());
      } while (in.accept(","));
    }
  }
  for (auto& [path, member] : members) members_.push_back(std::move(member));
}

StateVisitor StateReader::reader() {
  const auto read_numbers = [this](const std::string& path, StateVisitor::Numbers& numbers) {
    const auto member = std::partition_point(
        members_.begin(), members_.end(), [&](const Member& other) { return other.path < path; });
    if (member == members_.end() || member->path != path) return;
    if (!numbers.any_count && member->values.size() != numbers.values.size()) {
      refuse(member->line, fmt::format("{} has {} values and needs {}", path, member->values.size(),
                                       numbers.values.size()));
    }
    // Each item of a list is visited, and few can be so plain that the text leaves them out.
    if (numbers.largest == kMaxItems) numbers.largest = members_.size() + kMostPlainItems;
    for (const uint64_t value : member->values) {
      if (value <= numbers.largest) continue;
      refuse(member->line, fmt::format("{} is from 0 to {}", path, numbers.largest));
    }
    numbers.values = member->values;
    member->is_read = true;
  };
  return StateVisitor(read_numbers, &arena_);
}

void StateReader::check_all_read() const {
  for (const Member& member : members_) {
    if (!member.is_read) refuse(member.line, fmt::format("there is no {} here", member.path));
  }
}

void StateReader::refuse(unsigned line, std::string_view cause) const {
  fail(ErrorKind::invalid_input, "{}:{}: {}", file_, line, cause);
}

void with_file_name(std::string_view file, const std::function<void()>& function) {
  try {
    function();
  } catch (const CompileError& error) {
    if (error.kind() == ErrorKind::out_of_memory) throw;
    constexpr std::string_view kInternal = "internal error: ";
    std::string_view cause = error.what();
    if (cause.starts_with(kInternal)) cause.remove_prefix(kInternal.size());
    const bool has_line = std::isdigit(static_cast<unsigned char>(*error.what())) != 0;
    fail(error.kind() == ErrorKind::unsupported ? error.kind() : ErrorKind::invalid_input,
         "{}:{}{}", file, has_line ? "" : " ", cause);
  }
}

}  // namespace scoria
