// Walking through text line by line.
#pragma once

#include <algorithm>
#include <string_view>

namespace scoria {

// Returns what precedes the first `separator`, and leaves in `text` what follows it.
inline std::string_view cut(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

inline std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

}  // namespace scoria
