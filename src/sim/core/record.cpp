#include "sim/core/record.h"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <unordered_set>

#include "hw/tables.h"
#include "sim/core/immortal.h"
#include "util/environment.h"
#include "util/text.h"

namespace scoria::sim {
namespace {

constexpr unsigned kWidestExactField = 2;

std::FILE* open_record() {
  const std::string path(read_variable("SCORIA_SIM_RECORD"));
  if (path.empty()) return nullptr;
  std::FILE* file = std::fopen(path.c_str(), "ae");
  if (!file) {
    std::fprintf(stderr, "scoria-sim: SCORIA_SIM_RECORD: cannot write %s: %s\n", path.c_str(),
                 std::strerror(errno));
  }
  return file;
}

struct Record {
  std::FILE* file = open_record();
  std::mutex mutex;
  std::unordered_set<std::string> lines;

  // Each line is written at once, as the process may crash, and others may share the file.
  void add(const std::string& line) {
    const std::scoped_lock lock(mutex);
    if (!lines.insert(line).second) return;
    std::fprintf(file, "%s\n", line.c_str());
    std::fflush(file);
  }
};

Record& record() {
  static Immortal<Record> record;
  return record.value;
}

std::string value_class(const hw::Field& field, uint64_t value) {
  const std::string_view name = hw::value_name(field, value);
  if (!name.empty()) return std::string(name);
  return value == 0 || field.width <= kWidestExactField ? std::to_string(value) : "nonzero";
}

bool is_word_part(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) || letter == '_' || letter == '.';
}

// A number, or a register: a few letters and a number, with a component on Adreno.
std::string word_form(std::string_view word) {
  constexpr std::string_view kPrefixes[] = {"", "v", "s", "r", "hr", "c", "hc", "attr"};
  const std::string_view prefix = word.substr(0, word.find_first_of("0123456789"));
  const bool is_numbered = prefix != word && std::ranges::count(kPrefixes, prefix) != 0;
  if (!is_numbered) return std::string(word);
  const bool is_half = word.ends_with(".l") || word.ends_with(".h");
  return fmt::format("{}N{}", prefix, is_half ? word.substr(word.size() - 2) : "");
}

}  // namespace

bool is_recording() { return record().file != nullptr; }

std::string instruction_form(std::string_view text) {
  std::string form;
  while (!text.empty()) {
    const size_t length = std::ranges::find_if_not(text, is_word_part) - text.begin();
    form += length == 0 ? std::string(1, text[0]) : word_form(text.substr(0, length));
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return form;
}

void record_instruction(std::string_view text) {
  record().add("instruction " + instruction_form(text));
}

void record_fields(std::string_view kind, const hw::Layout& layout, const uint32_t* words) {
  // The registers of an array have a row each, and are recorded as one.
  const std::string_view name = layout.name.substr(0, layout.name.find('['));
  record().add(fmt::format("{} {}", kind, name));
  hw::for_each_leaf(layout, [&](const hw::Field& field, unsigned offset) {
    const uint64_t value = hw::extract(words, offset, field.width);
    record().add(fmt::format("{} {} {}={}", kind, name, field.name, value_class(field, value)));
  });
}

}  // namespace scoria::sim
