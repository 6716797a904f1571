// The text form of payloads. A target lists each field once, in a function that takes either of
// these classes. Each method takes the value that a field has, and returns the one that it shall
// have. A field with its `usual` value is left out; `bits` is the width of a bit-field.
#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "util/text.h"

namespace scoria::backend {

using Names = std::span<const std::string_view>;

class FieldPrinter {
 public:
  bool flag(std::string_view name, bool value) {
    if (value) append(text_, " {}", name);
    return value;
  }

  template <typename T>
  T number(std::string_view name, T value, std::type_identity_t<T> usual = 0,
           unsigned /*bits*/ = 0) {
    if (value != usual) append(text_, " {}={}", name, int64_t{value});
    return value;
  }

  template <typename Enum>
  Enum choice(std::string_view name, Enum value, Names names, Enum usual = {}) {
    if (value != usual) append(text_, " {}={}", name, names[static_cast<size_t>(value)]);
    return value;
  }

  std::string text() const { return std::string(trim(text_)); }

 private:
  std::string text_;
};

// Reads the one field that comes next, if it is among those offered.
class FieldParser {
 public:
  explicit FieldParser(Scanner& scanner) : scanner_(scanner) {}

  bool flag(std::string_view name, bool value) { return is_next(name) || value; }

  template <typename T>
  T number(std::string_view name, T value, std::type_identity_t<T> /*usual*/ = 0,
           unsigned bits = 0) {
    if (!is_next(name)) return value;
    scanner_.expect("=");
    const auto read = static_cast<int64_t>(scanner_.integer());
    if (!std::in_range<T>(read) || (bits != 0 && read >> bits != 0)) {
      scanner_.error("{} is out of range for {}", read, name);
    }
    return static_cast<T>(read);
  }

  template <typename Enum>
  Enum choice(std::string_view name, Enum value, Names names, Enum /*usual*/ = {}) {
    if (!is_next(name)) return value;
    scanner_.expect("=");
    const std::string_view word = scanner_.word();
    const auto found = std::find(names.begin(), names.end(), word);
    if (found == names.end()) scanner_.error("'{}' is no value of {}", word, name);
    return static_cast<Enum>(found - names.begin());
  }

  template <typename Function>
  void read_line(Function&& offer_fields) {
    while (!scanner_.at_end_of_line()) {
      name_ = scanner_.word();
      offer_fields();
      if (!name_.empty()) scanner_.error("there is no field '{}' here", name_);
    }
  }

 private:
  bool is_next(std::string_view name) {
    if (name_ != name) return false;
    name_ = {};
    return true;
  }

  Scanner& scanner_;
  std::string_view name_;
};

}  // namespace scoria::backend
