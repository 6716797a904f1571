#include "util/text.h"

#include <strings.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "util/lines.h"

namespace scoria {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

bool is_word_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) || character == '_' ||
         character == '.';
}

}  // namespace

std::string_view trim(std::string_view text) {
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.empty() || strncasecmp(a.data(), b.data(), a.size()) == 0);
}

std::optional<uint64_t> parse_unsigned(std::string_view text) {
  const bool hexadecimal = equals_ignoring_case(text.substr(0, 2), "0x");
  if (hexadecimal) text.remove_prefix(2);
  uint64_t value = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value, hexadecimal ? 16 : 10);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return value;
}

std::vector<ListItem> split_list(std::string_view text) {
  std::vector<ListItem> items;
  while (!text.empty()) {
    std::string_view item = trim(cut(text, ','));
    if (item.find('=') != std::string_view::npos) {
      const std::string_view name = trim(cut(item, '='));
      items.push_back({name, trim(item)});
    } else if (!item.empty()) {
      items.push_back({item});
    }
  }
  return items;
}

Scanner::Scanner(std::string_view text) : remaining_(without_byte_order_mark(text)) {}

bool Scanner::next_line() {
  if (!line_.empty()) expected("the end of the line");
  while (line_.empty() && !remaining_.empty()) {
    std::string_view line = cut(remaining_, '\n');
    line_ = trim(cut(line, ';'));
    ++line_number_;
  }
  return !line_.empty();
}

bool Scanner::accept(std::string_view token) {
  if (!line_.starts_with(token)) return false;
  const bool word_goes_on = is_word_character(token.back()) && line_.size() > token.size() &&
                            is_word_character(line_[token.size()]);
  if (!word_goes_on) take(token.size());
  return !word_goes_on;
}

void Scanner::expect(std::string_view token) {
  if (!accept(token)) expected(fmt::format("'{}'", token));
}

std::string_view Scanner::word() {
  const size_t length =
      std::find_if_not(line_.begin(), line_.end(), is_word_character) - line_.begin();
  if (length == 0) expected("a name or number");
  return take(length);
}

uint64_t Scanner::integer() {
  const bool negative = accept("-");
  const std::string_view digits = word();
  const std::optional<uint64_t> value = parse_unsigned(digits);
  if (!value) error("'{}' is not an integer", digits);
  return negative ? -*value : *value;
}

uint32_t Scanner::integer_up_to(uint32_t largest) {
  const uint64_t value = integer();
  if (value > largest) error("{} is not from 0 to {}", static_cast<int64_t>(value), largest);
  return static_cast<uint32_t>(value);
}

std::string_view Scanner::rest_of_line() { return take(line_.size()); }

std::string_view Scanner::take(size_t length) {
  const std::string_view token = line_.substr(0, length);
  line_ = trim(line_.substr(length));
  return token;
}

void Scanner::expected(std::string_view what) const {
  if (line_.empty()) error("expected {}, but the line ends", what);
  error("expected {}, but found '{}'", what, line_);
}

}  // namespace scoria
