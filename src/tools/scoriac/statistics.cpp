// A table is CSV with bars for commas and padded cells, so one reader takes both.
#include "statistics.h"

// RapidJSON 1.1.0 adds to the null pointer of an empty stack, only to compare the sum.
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), apply_to = function)
#endif
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/prettywriter.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace scoria::scoriac {
namespace {

constexpr uint64_t kVersion = 1;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kSeparators = ",;\t|";
// A spreadsheet would run a cell that begins so as a formula, so it gets an apostrophe before it.
constexpr std::string_view kGuardedStarts = "=+-@'";

constexpr std::array<std::pair<const char*, std::string Row::*>, 4> kLabels = {
    {{"target", &Row::target},
     {"name", &Row::name},
     {"stage", &Row::stage},
     {"entry", &Row::entry}}};

using Cells = std::vector<std::string>;

// Control characters and bytes that are not UTF-8 become \xNN, alike in all formats.
std::string printable(std::string_view name) {
  std::string text;
  while (!name.empty()) {
    rapidjson::MemoryStream stream(name.data(), name.size());
    unsigned point = 0;
    const bool is_plain =
        rapidjson::UTF8<>::Decode(stream, &point) && point >= ' ' && point != 0x7f;
    text += is_plain ? std::string(name.substr(0, stream.Tell()))
                     : fmt::format("\\x{:02x}", static_cast<uint8_t>(name[0]));
    name.remove_prefix(is_plain ? stream.Tell() : 1);
  }
  return text;
}

bool is_guarded(std::string_view text) {
  return !text.empty() && kGuardedStarts.find(text[0]) != std::string_view::npos;
}

std::string to_cell(std::string_view name) {
  std::string text = (is_guarded(name) ? "'" : "") + printable(name);
  const bool is_plain = text.find_first_of(kSeparators) == std::string::npos &&
                        text.find('"') == std::string::npos && trimmed(text) == text;
  if (is_plain) return text;
  std::string quoted = "\"";
  for (const char character : text) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

std::vector<Cells> to_cells(std::span<const Row> rows) {
  const std::vector<std::string> statistics = statistic_names(rows);
  std::vector<Cells> lines = {{"version"}};
  for (const auto& [label, member] : kLabels) lines[0].emplace_back(label);
  for (const std::string& statistic : statistics) lines[0].push_back(to_cell(statistic));
  for (const Row& row : rows) {
    Cells& cells = lines.emplace_back(Cells{std::to_string(kVersion)});
    for (const auto& [label, member] : kLabels) cells.push_back(to_cell(row.*member));
    for (const std::string& statistic : statistics) {
      const uint64_t* value = row.find(statistic);
      cells.push_back(value ? std::to_string(*value) : "");
    }
  }
  return lines;
}

std::string print_cells(const std::vector<Cells>& lines, bool is_table) {
  std::vector<size_t> widths(lines[0].size());
  for (const Cells& cells : lines) {
    for (size_t i = 0; is_table && i < cells.size(); ++i) {
      widths[i] = std::max(widths[i], cells[i].size());
    }
  }
  std::string text;
  for (const Cells& cells : lines) {
    for (size_t i = 0; i < cells.size(); ++i) {
      if (i != 0) text += is_table ? " | " : ",";
      text += i <= kLabels.size() ? fmt::format("{:<{}}", cells[i], widths[i])
                                  : fmt::format("{:>{}}", cells[i], widths[i]);
    }
    text += '\n';
  }
  return text;
}

std::string print_json(std::span<const Row> rows) {
  rapidjson::StringBuffer buffer;
  rapidjson::PrettyWriter<rapidjson::StringBuffer> writer(buffer);
  writer.SetIndent(' ', 2);
  writer.StartObject();
  writer.Key("version");
  writer.Uint64(kVersion);
  writer.Key("shaders");
  writer.StartArray();
  for (const Row& row : rows) {
    writer.StartObject();
    for (const auto& [label, member] : kLabels) {
      writer.Key(label);
      writer.String(printable(row.*member).c_str());
    }
    writer.Key("statistics");
    writer.StartObject();
    for (const auto& [statistic, value] : row.values) {
      writer.Key(statistic.c_str());
      writer.Uint64(value);
    }
    writer.EndObject();
    writer.EndObject();
  }
  writer.EndArray();
  writer.EndObject();
  return fmt::format("{}\n", buffer.GetString());
}

// A file's text, in which an offset tells the line.
struct Source {
  std::string_view file;
  std::string_view text;

  [[noreturn]] void fail(size_t offset, const std::string& cause) const {
    size_t line = 1;
    for (size_t i = 0; i < std::min(offset, text.size()); ++i) {
      line += text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n");
    }
    fail_at(fmt::format("{}:{}", file, line), cause);
  }

  void check_version(size_t offset, uint64_t version) const {
    if (version == kVersion) return;
    fail(offset, fmt::format("the statistics are of version {}, and this release reads version {}",
                             version, kVersion));
  }

  void add_value(size_t offset, Row& row, std::string_view statistic, uint64_t value) const {
    if (row.find(statistic)) fail(offset, fmt::format("'{}' is there twice", statistic));
    row.values.emplace_back(statistic, value);
  }
};

class CellReader {
 public:
  explicit CellReader(const Source& source) : source_(source) {}

  std::vector<Row> run() {
    find_header();
    std::vector<Row> rows;
    while (next_line()) {
      const Cells cells = split();
      const auto is_empty = [](const std::string& cell) { return cell.empty(); };
      if (std::all_of(cells.begin(), cells.end(), is_empty) || cells == header_) continue;
      rows.push_back(read_row(cells));
    }
    return rows;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { source_.fail(offset_, cause); }

  bool next_line() {
    offset_ = next_offset_;
    if (offset_ >= source_.text.size()) return false;
    const std::string_view rest = source_.text.substr(offset_);
    line_ = rest.substr(0, rest.find_first_of("\r\n"));
    next_offset_ = offset_ + line_.size() + 1;
    return true;
  }

  // Lines above the header, such as a title, are passed over.
  void find_header() {
    while (next_line()) {
      for (const char separator : kSeparators) {
        separator_ = separator;
        if (!try_split(header_)) continue;
        if (has_column("version") && has_column("name") && has_column("stage")) return;
      }
    }
    source_.fail(0,
                 "no line is a header with the columns version, name and stage; write the file "
                 "with --emit table, csv or json");
  }

  bool has_column(std::string_view name) const {
    return std::any_of(header_.begin(), header_.end(),
                       [&](const std::string& cell) { return same_name(cell, name); });
  }

  bool try_split(Cells& cells) const {
    cells.clear();
    for (size_t start = 0; start <= line_.size();) {
      size_t end = start;
      bool is_quoted = false;
      for (; end < line_.size() && (is_quoted || line_[end] != separator_); ++end) {
        is_quoted ^= line_[end] == '"';
      }
      if (is_quoted) return false;
      cells.push_back(from_cell(trimmed(line_.substr(start, end - start))));
      start = end + 1;
    }
    return true;
  }

  Cells split() const {
    Cells cells;
    if (!try_split(cells)) fail("a quotation mark is not closed");
    return cells;
  }

  static std::string from_cell(std::string_view cell) {
    std::string text;
    const bool is_quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
    for (size_t i = is_quoted; i < cell.size() - is_quoted; ++i) {
      text += cell[i];
      i += is_quoted && cell[i] == '"';
    }
    return text.starts_with('\'') && is_guarded(std::string_view(text).substr(1)) ? text.substr(1)
                                                                                  : text;
  }

  Row read_row(const Cells& cells) const {
    Row row;
    for (size_t i = 0; i < std::max(cells.size(), header_.size()); ++i) {
      const std::string_view column = i < header_.size() ? std::string_view(header_[i]) : "";
      if (column.empty() && (i >= cells.size() || cells[i].empty())) continue;
      if (i >= cells.size()) fail(fmt::format("the row ends before the column '{}'", column));
      if (column.empty()) fail(fmt::format("'{}' is in a column without a name", cells[i]));
      const auto* label = std::find_if(kLabels.begin(), kLabels.end(), [&](const auto& entry) {
        return same_name(entry.first, column);
      });
      if (label != kLabels.end()) {
        row.*label->second = cells[i];
      } else if (same_name(column, "version")) {
        source_.check_version(offset_, read_number(column, cells[i]));
      } else if (!cells[i].empty()) {
        source_.add_value(offset_, row, column, read_number(column, cells[i]));
      }
    }
    return row;
  }

  // 1,234 and 1.234 mean different numbers in different countries, so neither is taken.
  uint64_t read_number(std::string_view column, std::string_view cell) const {
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
    const std::string_view rest(end, cell.end());
    if (error != std::errc() || !(rest.empty() || rest == ".0" || rest == ".00")) {
      fail(fmt::format("{}: '{}' is not a whole number in plain digits", column, cell));
    }
    return value;
  }

  const Source& source_;
  size_t offset_ = 0;
  size_t next_offset_ = 0;
  std::string_view line_;
  char separator_ = ',';
  Cells header_;
};

// It parses in place, so that a member's name tells where in the text the member is.
class JsonReader {
 public:
  explicit JsonReader(const Source& source) : source_(source), buffer_(source.text) {}

  std::vector<Row> run() {
    rapidjson::Document root;
    if (root.ParseInsitu<rapidjson::kParseIterativeFlag>(buffer_.data()).HasParseError()) {
      source_.fail(root.GetErrorOffset(), rapidjson::GetParseError_En(root.GetParseError()));
    }
    const uint64_t version = number(member(root, "version"));
    source_.check_version(offset_, version);
    const Member& shaders = member(root, "shaders");
    expect(shaders, shaders.value.IsArray(), "an array");
    std::vector<Row> rows;
    for (const rapidjson::Value& shader : shaders.value.GetArray())
      rows.push_back(read_row(shader));
    return rows;
  }

 private:
  using Member = rapidjson::Value::Member;

  void enter(const Member& member) { offset_ = member.name.GetString() - buffer_.data(); }

  const Member& member(const rapidjson::Value& object, const char* name) {
    if (!object.IsObject())
      source_.fail(offset_, fmt::format("expected an object with '{}'", name));
    if (!object.ObjectEmpty()) enter(*object.MemberBegin());
    const auto found = object.FindMember(name);
    if (found == object.MemberEnd()) source_.fail(offset_, fmt::format("'{}' is missing", name));
    return *found;
  }

  void expect(const Member& member, bool is_right, std::string_view what) {
    enter(member);
    if (!is_right)
      source_.fail(offset_, fmt::format("'{}' is not {}", member.name.GetString(), what));
  }

  // Some tools write every number as a float.
  uint64_t number(const Member& member) {
    constexpr double kLargestExact = 0x1p53;
    const double real = member.value.IsNumber() ? member.value.GetDouble() : -1;
    const bool is_whole = real >= 0 && real <= kLargestExact && std::trunc(real) == real;
    expect(member, member.value.IsUint64() || is_whole, "a whole number");
    return member.value.IsUint64() ? member.value.GetUint64() : static_cast<uint64_t>(real);
  }

  Row read_row(const rapidjson::Value& shader) {
    Row row;
    for (const auto& [label, field] : kLabels) {
      const Member& text = member(shader, label);
      expect(text, text.value.IsString(), "a string");
      row.*field = text.value.GetString();
    }
    const Member& statistics = member(shader, "statistics");
    expect(statistics, statistics.value.IsObject(), "an object");
    for (const Member& statistic : statistics.value.GetObject()) {
      const uint64_t value = number(statistic);
      source_.add_value(offset_, row, statistic.name.GetString(), value);
    }
    return row;
  }

  const Source& source_;
  std::string buffer_;
  size_t offset_ = 0;  // Of the member that was looked at last.
};

}  // namespace

const uint64_t* Row::find(std::string_view statistic) const {
  for (const auto& [key, value] : values) {
    if (same_name(key, statistic)) return &value;
  }
  return nullptr;
}

std::vector<std::string> statistic_names(std::span<const Row> rows) {
  Row all;
  std::vector<std::string> names;
  for (const Row& row : rows) {
    for (const auto& entry : row.values) {
      if (!all.find(entry.first)) names.push_back(all.values.emplace_back(entry).first);
    }
  }
  return names;
}

std::string print_statistics(std::span<const Row> rows, StatisticsFormat format) {
  if (format == StatisticsFormat::json) return print_json(rows);
  return print_cells(to_cells(rows), format == StatisticsFormat::table);
}

std::vector<Row> parse_statistics(std::string_view file, std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const Source source = {file, text};
  if (const size_t zero = text.find('\0'); zero != std::string_view::npos) {
    source.fail(zero, "the text has a zero byte, as UTF-16 does; save it as UTF-8");
  }
  const size_t first = text.find_first_not_of(" \t\r\n");
  const bool is_json = first != std::string_view::npos && text[first] == '{';
  std::vector<Row> rows = is_json ? JsonReader(source).run() : CellReader(source).run();
  for (Row& row : rows) row.stage = lower_case(std::string(trimmed(row.stage)));
  return rows;
}

}  // namespace scoria::scoriac
