#include "generated/generator.h"

#include <array>
#include <utility>

#include "generated/expressions.h"
#include "util/text.h"

namespace scoria::test {
namespace {

// Below, at and above the sizes of waves.
constexpr std::array<uint32_t, 2> kWorkgroupSizes[] = {{1, 1}, {7, 1},  {32, 1}, {64, 1},
                                                       {8, 8}, {24, 4}, {65, 1}, {128, 1}};
constexpr uint32_t kMaxInvocations = kGeneratedWorkgroups * 128;
constexpr unsigned kMaxNesting = 4;
constexpr unsigned kMaxLoopNesting = 2;

constexpr std::string_view kStores[] = {"own_word($u) ^= $u;",
                                        "own_word($s) += $u;",
                                        "own_half($u) = uint16_t($x);",
                                        "own_byte($u) = uint8_t($x);",
                                        "out_triples[id] = u8vec3($x, $x, $u);",
                                        "own_shared($u) = $u;",
                                        "own_shared_byte($u) += uint8_t($x);",
                                        "atomicAdd(sums[$u & 3u], $u);",
                                        "atomicXor(bits[$s & 3u], $u);",
                                        "atomicMin(least[$u & 3u], int($x));",
                                        "hash += atomicCompSwap(own_word($u), $u & 1u, $u);",
                                        "hash += atomicMax(own_shared($u), $u);"};
constexpr std::string_view kSelectionHints[] = {"", "", "[[flatten]] ", "[[dont_flatten]] "};
constexpr std::string_view kLoopHints[] = {"", "", "[[unroll]] ", "[[dont_unroll]] "};

struct Function {
  std::string name;
  const ScalarType* result;
  const ScalarType* by_value;
};

// Where a statement stands.
struct Place {
  unsigned nesting = 0;
  unsigned loops = 0;
  bool can_break = false;
  bool can_continue = false;
  bool can_return = false;
  bool all_arrive = false;  // The whole workgroup runs it together, so it may be a barrier.

  Place inside() const {
    Place inner = *this;
    ++inner.nesting;
    inner.all_arrive = false;
    return inner;
  }
};

class Generator {
 public:
  explicit Generator(uint64_t seed) : random_(seed), expressions_(random_) {}

  std::string shader(const std::string& frame) {
    const std::array<uint32_t, 2> size = random_.among(kWorkgroupSizes);
    line("#version 460");
    line("layout(local_size_x = {}, local_size_y = {}) in;", size[0], size[1]);
    text_ += frame;
    // Values reach the output through it as they go out of scope, so that little is dead.
    line("uint hash = 1u;");
    for (uint32_t count = random_.below(3); count > 0; --count) function();
    entry_point();
    return text_;
  }

 private:
  template <typename... Args>
  void line(fmt::format_string<Args...> format, Args&&... arguments) {
    text_.append(size_t{2} * indent_, ' ');
    append(text_, format, std::forward<Args>(arguments)...);
    text_ += '\n';
  }
  std::string new_name(std::string_view prefix) { return fmt::format("{}{}", prefix, names_++); }

  void function() {
    const Function made = {new_name("f"), &expressions_.any_type(), &expressions_.any_type()};
    line("{} {}({} a, inout uint b) {{", made.result->name, made.name, made.by_value->name);
    expressions_.in_scope = {{"a", made.by_value}, {"b", &kUintType}};
    result_ = made.result;
    budget_ = 2 + random_.below(6);
    block({.nesting = 1, .can_return = true}, budget_);
    line("  return {};", expressions_.value(*made.result));
    line("}}");
    functions_.push_back(made);
  }

  void entry_point() {
    line("void main() {{");
    line("  own_shared(0u) = id; own_shared(1u) = ~id;");
    line("  own_shared_byte(0u) = uint8_t(id); own_shared_byte(1u) = uint8_t(200);");
    expressions_.in_scope.clear();
    result_ = nullptr;
    const bool with_barriers = random_.one_in(3);
    // Now and then, enough live values to strain the registers.
    const uint32_t variables = random_.one_in(16) ? 40 : 2 + random_.below(5);
    ++indent_;
    for (uint32_t count = 0; count < variables; ++count) declaration();
    --indent_;
    budget_ = 4 + random_.below(20);
    block({.can_return = !with_barriers, .all_arrive = with_barriers}, budget_);
    ++indent_;
    close_scope(0);
    line("own_word(0u) += hash;");
    --indent_;
    line("}}");
  }

  void block(const Place& place, uint32_t statements) {
    const size_t outer = expressions_.in_scope.size();
    ++indent_;
    do statement(place);
    while (--statements > 0 && budget_ > 0);
    close_scope(outer);
    --indent_;
  }
  void inner_block(const Place& place) { block(place, 1 + random_.below(4)); }

  void close_scope(size_t kept) {
    std::vector<Variable>& variables = expressions_.in_scope;
    for (; variables.size() > kept; variables.pop_back()) {
      const Variable& variable = variables.back();
      const std::string element =
          variable.is_array ? fmt::format("[hash % {}u]", kArrayLength) : "";
      line("hash = hash * 31u + {};", Expressions::digest(variable.name + element, *variable.type));
    }
  }

  void statement(const Place& place) {
    budget_ -= budget_ > 0;
    expressions_.uniform = random_.one_in(4);
    if (place.all_arrive && random_.one_in(4)) return exchange(place);
    if (place.nesting < kMaxNesting && random_.below(5) < 2) return construct(place);
    switch (random_.below(8)) {
      case 0:
        return declaration();
      case 1:
        return line("{}", expressions_.fill(random_.among(kStores)));
      case 2:
        return functions_.empty() ? declaration() : call();
      case 3:
      case 4:
        return jump(place);
      default:
        return assignment();
    }
  }

  void construct(const Place& place) {
    const uint32_t choice = random_.below(7);
    if (choice == 0) return switch_statement(place);
    if (choice < 3 && place.loops < kMaxLoopNesting) return loop(place);
    const std::string_view hint = random_.among(kSelectionHints);
    line("{}if ({}) {{", hint, expressions_.value(kBoolType));
    inner_block(place.inside());
    if (random_.one_in(2)) {
      line("}} else {{");
      inner_block(place.inside());
    }
    line("}}");
  }

  void declaration() {
    const Variable variable = {new_name("v"), &expressions_.any_type(), random_.one_in(8),
                               random_.one_in(4)};
    expressions_.uniform = variable.is_uniform;
    std::string initial = expressions_.value(*variable.type);
    if (variable.is_array) {
      for (unsigned i = 1; i < kArrayLength; ++i)
        initial += expressions_.fill(", $k", *variable.type);
      line("{} {}[] = {{{}}};", variable.type->name, variable.name, initial);
    } else {
      line("{} {} = {};", variable.type->name, variable.name, initial);
    }
    expressions_.in_scope.push_back(variable);
  }

  void assignment() {
    const Variable variable = random_.among(expressions_.in_scope);
    if (!variable.is_writable) return declaration();
    expressions_.uniform = variable.is_uniform;
    const std::string element =
        variable.is_array ? expressions_.fill(fmt::format("[$u % {}u]", kArrayLength)) : "";
    const bool accumulates = variable.type->is_integer() && random_.one_in(2);
    line("{}{} {} {};", variable.name, element, accumulates ? "+=" : "=",
         expressions_.value(*variable.type));
  }

  void call() {
    const Function& callee = random_.among(functions_);
    const Variable in_out = {new_name("v"), &kUintType};
    const Variable result = {new_name("v"), callee.result};
    line("uint {} = {};", in_out.name, expressions_.value(kUintType));
    line("{} {} = {}({}, {});", result.type->name, result.name, callee.name,
         expressions_.value(*callee.by_value), in_out.name);
    expressions_.in_scope.insert(expressions_.in_scope.end(), {in_out, result});
  }

  void jump(const Place& place) {
    std::vector<std::string> jumps;
    if (place.can_break) jumps.emplace_back("break;");
    if (place.can_continue) jumps.emplace_back("continue;");
    if (place.can_return && place.nesting > 0 && (result_ || random_.one_in(3))) {
      jumps.push_back(result_ ? fmt::format("return {};", expressions_.value(*result_))
                              : "{ own_word(1u) += hash; return; }");
    }
    if (jumps.empty()) return assignment();
    const std::string condition = expressions_.value(kBoolType);
    line("if ({}) {}", condition, random_.among(jumps));
  }

  // Every form counts its trips in a variable that the body cannot change.
  void loop(const Place& place) {
    const std::string counter = new_name("i");
    const std::string bound = expressions_.fill(random_.one_in(2) ? "$s % 5u" : "$u % 5u");
    const std::string_view hint = random_.among(kLoopHints);
    const uint32_t form = random_.below(4);
    if (form == 0) {
      line("uint {} = 0u; {}do {{", counter, hint);
    } else if (form == 1) {
      line("uint {0} = 0u; {1}while (true) {{ if ({0}++ >= {2}) break;", counter, hint, bound);
    } else {
      line("{1}for (uint {0} = 0u; {0} < {2}; ++{0}) {{", counter, hint, bound);
    }
    Place inner = place.inside();
    ++inner.loops;
    inner.can_break = inner.can_continue = true;
    expressions_.in_scope.push_back({counter, &kUintType, false, true, false});
    inner_block(inner);
    // The first two forms leave the counter in scope.
    if (form > 1) expressions_.in_scope.pop_back();
    line("}}{}", form == 0 ? fmt::format(" while (++{} < {});", counter, bound) : "");
  }

  void switch_statement(const Place& place) {
    line("{}", expressions_.fill("switch ($u % 6u) {"));
    Place inner = place.inside();
    inner.can_break = true;
    const uint32_t cases = 2 + random_.below(3);
    const uint32_t default_at = random_.below(cases + 1);
    for (uint32_t index = 0; index < cases; ++index) {
      line("{}: {{", index == default_at ? "default" : fmt::format("case {}u", index));
      block(inner, 1 + random_.below(2));
      line("}}{}", random_.one_in(4) ? "" : " break;");
    }
    line("}}");
  }

  // Reads what a neighbour has in shared memory, perhaps in a loop that all invocations share.
  void exchange(const Place& place) {
    const bool repeats = place.loops == 0 && random_.one_in(3);
    if (repeats) {
      line("for (uint round = 0u; round <= pushed.x % 3u; ++round) {{");
      inner_block({.nesting = place.nesting + 1, .loops = 1, .all_arrive = true});
    }
    const uint32_t distance = random_.below(256);
    line(
        "barrier(); hash += shared_words[(local + {0}u) % (2u * kGroupSize)] + "
        "shared_bytes[(local * 3u + {0}u) % (2u * kGroupSize)]; barrier();",
        distance);
    if (repeats) line("}}");
  }

  Random random_;
  Expressions expressions_;
  std::string text_;
  unsigned indent_ = 0;
  unsigned names_ = 0;
  uint32_t budget_ = 0;  // Statements left for the function.
  std::vector<Function> functions_;
  const ScalarType* result_ = nullptr;  // Of the function; none in main.
};

}  // namespace

std::string generate_shader(uint64_t seed, const std::string& frame) {
  return Generator(seed).shader(frame);
}

GeneratedInputs generate_inputs(uint64_t seed) {
  Random random(~seed);
  const auto words = [&](uint32_t count) {
    std::vector<uint32_t> result(count);
    for (uint32_t& word : result) word = static_cast<uint32_t>(random.integer(32));
    return result;
  };
  return {words(4),
          {words(256), words(64), words(8 * kMaxInvocations), words(2 * kMaxInvocations),
           words(kMaxInvocations), words(kMaxInvocations), words(12)}};
}

}  // namespace scoria::test
