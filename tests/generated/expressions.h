// Random GLSL expressions that have one value on every driver.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "generated/random.h"

namespace scoria::test {

struct ScalarType {
  enum class Kind : uint8_t { boolean, unsigned_integer, signed_integer, floating };

  std::string_view name;
  std::string_view vector_prefix;
  Kind kind;
  unsigned bits;

  bool is_integer() const { return kind == Kind::unsigned_integer || kind == Kind::signed_integer; }
};

extern const ScalarType kBoolType;
extern const ScalarType kUintType;

// A variable, or an array of kArrayLength.
struct Variable {
  std::string name;
  const ScalarType* type;
  bool is_array = false;
  bool is_uniform = false;  // Is only given values that all invocations of a workgroup share.
  bool is_writable = true;
};

constexpr unsigned kArrayLength = 5;

// Floats hold small integers, so no result depends on rounding or fusing.
class Expressions {
 public:
  // The seed decides which types and which kinds of operation a shader has.
  explicit Expressions(Random& random);

  std::vector<Variable> in_scope;
  // Keeps to operands that all invocations of a workgroup share.
  bool uniform = false;

  const ScalarType& any_type();
  const ScalarType& integer_type();
  // What may be stored in a variable of the type.
  std::string value(const ScalarType& type);
  // Fills the placeholders of `pattern`; see expressions.cpp.
  std::string fill(std::string_view pattern, const ScalarType& type = kUintType);
  // A uint that depends on all of `text`.
  static std::string digest(const std::string& text, const ScalarType& type);

 private:
  std::string expression(const ScalarType& type, unsigned depth);
  std::string expand(std::string_view pattern, const ScalarType& type, unsigned depth);
  std::string placeholder(char letter, const ScalarType& type, unsigned depth);
  std::string_view pattern_for(const ScalarType& type);
  std::string comparison(unsigned depth);
  std::string leaf(const ScalarType& type);
  std::string constant(const ScalarType& type);
  std::string input(const ScalarType& type);

  Random& random_;
  std::vector<const ScalarType*> types_;
  bool with_subgroups_;
};

}  // namespace scoria::test
