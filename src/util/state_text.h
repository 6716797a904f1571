// What a dump holds besides its IR, in lines that are comments to every parser and assembler:
//
//     ;! scoria 1 gfx1030 cs lowered after sink              the title
//     ;! config wave_size=32 workgroup_size=64,1,1           members of a struct
//     ;! config.user_sgprs.1 kind=4 index=2
//
// A member that has its default value is left out. An enumerator is its number.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "util/arena.h"

namespace scoria {

// Of the title, the state, and the text of the back ends' IRs and of assembly.
constexpr unsigned kDumpVersion = 1;

template <typename T>
struct StateMembers;

// Lists the members of a struct, in namespace scoria. It does not compile if one is missing.
#define SCORIA_STATE(Type, ...)                                                       \
  template <>                                                                         \
  struct StateMembers<Type> {                                                         \
    static void visit(StateVisitor& visitor_, const std::string& path_, Type& all_) { \
      auto& [__VA_ARGS__] = all_;                                                     \
      visitor_.members(path_, #__VA_ARGS__, __VA_ARGS__);                             \
    }                                                                                 \
  }

// Takes a struct apart into lists of numbers, each with a path such as "config.vertex.parameters".
class StateVisitor {
 public:
  struct Numbers {
    std::vector<uint64_t> values;
    uint64_t largest;
    bool any_count = false;
  };
  using Function = std::function<void(const std::string& path, Numbers& numbers)>;

  // With an arena, the struct takes over what `function` changes.
  explicit StateVisitor(Function function, Arena* arena = nullptr)
      : function_(std::move(function)), arena_(arena) {}

  template <typename... Members>
  void members(const std::string& path, std::string_view names, Members&... values) {
    (visit(member_path(path, names), values), ...);
  }

  template <typename T>
  void visit(const std::string& path, T& value) {
    if constexpr (kIsStruct<T>) {
      StateMembers<T>::visit(*this, path, value);
    } else {
      visit_items(path, std::span(&value, 1));
    }
  }

  template <typename T, size_t Size>
  void visit(const std::string& path, std::array<T, Size>& items) {
    visit_items(path, std::span<T>(items));
  }

  template <typename T>
  void visit(const std::string& path, std::span<const T>& items) {
    std::vector<T> copy(items.begin(), items.end());
    if constexpr (kIsStruct<T>) {
      copy.resize(visit_size(path, copy.size()));
      visit_items(path, std::span(copy));
    } else {
      const Numbers numbers = visit_numbers(path, std::span<const T>(copy), true);
      copy.resize(numbers.values.size());
      store(numbers, std::span(copy));
    }
    if (arena_) items = arena_->copy(std::span(copy));
  }

 private:
  template <typename T>
  static constexpr bool kIsStruct = requires {
    sizeof(StateMembers<T>);
  };

  template <typename T>
  void visit_items(const std::string& path, std::span<T> items) {
    if constexpr (kIsStruct<T>) {
      for (size_t i = 0; i < items.size(); ++i) visit(item_path(path, i), items[i]);
    } else {
      store(visit_numbers(path, std::span<const T>(items), false), items);
    }
  }

  template <typename T>
  Numbers visit_numbers(const std::string& path, std::span<const T> items, bool any_count) {
    static_assert(sizeof(T) <= sizeof(uint64_t) && std::has_unique_object_representations_v<T>,
                  "this type needs a SCORIA_STATE");
    const uint64_t largest = std::is_same_v<T, bool> ? 1 : UINT64_MAX >> (64 - 8 * sizeof(T));
    Numbers numbers = {std::vector<uint64_t>(items.size()), largest, any_count};
    for (size_t i = 0; i < items.size(); ++i) std::memcpy(&numbers.values[i], &items[i], sizeof(T));
    function_(path, numbers);
    return numbers;
  }

  template <typename T>
  static void store(const Numbers& numbers, std::span<T> items) {
    for (size_t i = 0; i < items.size(); ++i) {
      std::memcpy(static_cast<void*>(&items[i]), &numbers.values[i], sizeof(T));
    }
  }

  size_t visit_size(const std::string& path, size_t size);
  // Takes the first of `names`.
  static std::string member_path(const std::string& path, std::string_view& names);
  static std::string item_path(const std::string& path, size_t index);

  Function function_;
  Arena* arena_;
};

std::string print_state(const std::function<void(StateVisitor&)>& visit_value,
                        const std::function<void(StateVisitor&)>& visit_default);

template <typename T>
std::string print_state(const std::string& name, T value) {
  T usual{};
  return print_state([&](StateVisitor& visitor) { visitor.visit(name, value); },
                     [&](StateVisitor& visitor) { visitor.visit(name, usual); });
}

// Errors are CompileErrors that read "FILE:LINE: cause".
class StateReader {
 public:
  StateReader(std::string_view file, std::string_view text, Arena& arena);

  // The words that follow the version. There are none without a title.
  const std::vector<std::string>& title() const { return title_; }
  [[noreturn]] void refuse_title(std::string_view cause) const { refuse(title_line_, cause); }
  // All other lines, as they were.
  const std::string& lines() const { return lines_; }

  template <typename T>
  void read(const std::string& name, T& value) {
    value = T{};
    reader().visit(name, value);
  }

  // Fails if the text has a member that nobody has asked for.
  void check_all_read() const;

 private:
  struct Member {
    std::string path;
    std::vector<uint64_t> values;
    unsigned line;
    bool is_read = false;
  };

  void parse(std::string_view text);
  StateVisitor reader();
  [[noreturn]] void refuse(unsigned line, std::string_view cause) const;

  std::string_view file_;
  Arena& arena_;
  std::vector<std::string> title_;
  unsigned title_line_ = 1;
  std::string lines_;
  std::vector<Member> members_;  // Sorted by path.
};

// Runs a parser whose errors read "LINE: cause", or a check whose errors have no line, and makes
// them errors of the input that name the file.
void with_file_name(std::string_view file, const std::function<void()>& function);

}  // namespace scoria
