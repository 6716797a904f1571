#include "generated/generator.h"

#include <array>
#include <utility>

#include "generated/expressions.h"
#include "util/text.h"

namespace scoria::test {
namespace {

// Below, at and above the sizes of waves.
constexpr std::array<uint32_t, 2> kWorkgroupSizes[] = {{1, 1},  {7, 1}, {7, 1},  {5, 4},  {32, 1},
                                                       {40, 1}, {8, 8}, {24, 4}, {65, 1}, {128, 1}};
// These leave each invocation fewer registers.
constexpr std::array<uint32_t, 2> kCrowdedSizes[] = {{320, 1}, {32, 16}, {1024, 1}};
// From what strains the registers to more than any GPU has.
constexpr uint32_t kLiveValues[] = {20, 20, 40, 40, 40, 70, 110, 280};
// The last is too long to be turned into values.
constexpr unsigned kArrayLengths[] = {3, 5, 5, 8, 66};
// Enough for the 256 blocks from which the back ends spill long lives, and to fill a constant file.
constexpr uint32_t kLongStatements = 130;
constexpr unsigned kMaxNesting = 4;
constexpr unsigned kMaxLoopNesting = 2;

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
  bool all_arrive = false;  // The whole workgroup or quad runs it together.

  Place inside() const {
    Place inner = *this;
    ++inner.nesting;
    inner.all_arrive = false;
    return inner;
  }
};

class Generator {
 public:
  Generator(const Grammar& grammar, Random& random, Stage stage, TraitSet features)
      : grammar_(grammar), random_(random), stage_(stage), expressions_(grammar, random, features) {
    choose_traits();
  }

  Draft shader() {
    line("#version 460");
    if (stage_ == Stage::compute) {
      const std::array<uint32_t, 2> size =
          has("crowded") ? random_.among(kCrowdedSizes) : random_.among(kWorkgroupSizes);
      line("layout(local_size_x = {}, local_size_y = {}) in;", size[0], size[1]);
    }
    every_line("head");
    line("");
    for (uint32_t count = random_.below(3); count > 0; --count) removable([&] { function(); });
    entry_point();
    return {stage_, text_};
  }

 private:
  bool has(std::string_view name) const { return expressions_.traits & grammar_.traits(name); }
  void add(std::string_view names) { expressions_.traits |= grammar_.traits(names); }

  // A vertex shader may run twice, and a helper's stores are dropped. So neither reads what it has
  // stored, if another invocation can tell. No derivative follows a kill.
  void choose_traits() {
    if (has("float_controls")) add(random_.one_in(4) ? "preserves" : "flushes");
    if (stage_ == Stage::compute) {
      add("compute writes rereads");
      starts_together_ = random_.one_in(3);
      if (!starts_together_ && has("pressure") && random_.one_in(4)) add("crowded");
    } else if (stage_ == Stage::vertex) {
      add(random_.one_in(3) ? "vertex writes" : "vertex");
    } else {
      starts_together_ = random_.one_in(2);
      add(starts_together_ ? "fragment derivatives" : "fragment");
      if (!random_.one_in(3)) add(starts_together_ ? "writes" : "writes rereads");
      if (random_.one_in(2)) add("demotes");
      if (random_.one_in(2) && !starts_together_) add("kills");
      if (random_.one_in(8)) add("masks");
    }
  }

  template <typename... Args>
  void line(fmt::format_string<Args...> format, Args&&... arguments) {
    text_.append(size_t{2} * indent_, ' ');
    append(text_, format, std::forward<Args>(arguments)...);
    text_ += '\n';
  }
  void every_line(std::string_view pool) {
    for (const std::string_view pattern : grammar_.every(pool, expressions_.traits)) {
      line("{}", expressions_.fill(pattern));
    }
  }
  // Marks what `write` adds as a statement.
  void removable(const std::function<void()>& write) {
    std::string before = std::exchange(text_, {});
    write();
    text_ = std::move(before) + marked("", text_);
  }
  std::string new_name(std::string_view prefix) { return fmt::format("{}{}", prefix, names_++); }

  void function() {
    const Function made = {new_name("f"), &expressions_.any_type(), &expressions_.any_type()};
    line("{} {}({} a, inout uint b) {{", made.result->name, made.name, made.by_value->name);
    expressions_.forget_after(0);
    expressions_.in_scope = {{"a", made.by_value}, {"b", &kUintType}};
    result_ = made.result;
    budget_ = 2 + random_.below(5);
    block({.nesting = 1, .can_return = true}, budget_);
    line("  return {};", expressions_.value(*made.result));
    line("}}");
    functions_.push_back(made);
  }

  void entry_point() {
    line("void main() {{");
    expressions_.forget_after(0);
    expressions_.uniform = false;
    result_ = nullptr;
    ++indent_;
    every_line("start");
    for (uint32_t count = 2 + random_.below(4); count > 0; --count) {
      removable([&] { declaration(); });
    }
    if (has("pressure")) live_values();
    if (starts_together_) {
      budget_ = 3 + random_.below(10);
      statements({.all_arrive = true}, budget_);
      if (random_.one_in(2)) add("kills");
    }
    budget_ = starts_together_ ? 1 + random_.below(6)
                               : 3 + random_.below(stage_ == Stage::vertex ? 8 : 16);
    if (has("long") && random_.one_in(3)) budget_ += kLongStatements;
    statements({.can_return = true}, budget_);
    close_scope(0);
    every_line("finish");
    --indent_;
    line("}}");
  }

  // Each is made from the one before and digested after it, so no order of the code spares a
  // register.
  void live_values() {
    const std::string link = new_name("link");
    const bool is_uniform = random_.one_in(3);
    removable([&] { line("uint {} = {};", link, is_uniform ? "pushed.y" : "id"); });
    for (uint32_t count = random_.among(kLiveValues); count > 0; --count) {
      const Variable variable = {new_name("v"), &expressions_.any_type(), 0, false, is_uniform};
      const std::string word = fmt::format("({0} = ({0} ^ {1}u) * 9u)", link, count);
      removable([&] { declare(variable, expressions_.from_word(word, *variable.type)); });
    }
  }

  void statements(const Place& place, uint32_t count) {
    do removable([&] { statement(place); });
    while (--count > 0 && budget_ > 0);
  }
  void block(const Place& place, uint32_t count) {
    const size_t outer = expressions_.in_scope.size();
    ++indent_;
    statements(place, count);
    close_scope(outer);
    --indent_;
  }
  void inner_block(const Place& place) { block(place, 1 + random_.below(4)); }

  void close_scope(size_t kept) {
    for (size_t index = expressions_.in_scope.size(); index-- > kept;) {
      const Variable& variable = expressions_.in_scope[index];
      std::string element = variable.name;
      if (variable.length != 0) append(element, "[hash % {}u]", variable.length);
      removable(
          [&] { line("hash = hash * 31u + {};", expressions_.digest(element, *variable.type)); });
    }
    expressions_.forget_after(kept);
  }

  void statement(const Place& place) {
    budget_ -= budget_ > 0;
    expressions_.uniform = random_.one_in(4);
    if (place.all_arrive && random_.one_in(3)) return together(place);
    if (place.nesting < kMaxNesting && random_.below(5) < 2) return construct(place);
    switch (random_.below(9)) {
      case 0:
        return declaration();
      case 1:
      case 2:
        return statement_from("store");
      case 3:
        return functions_.empty() ? declaration() : call();
      case 4:
      case 5:
        return jump(place);
      case 6:
        return statement_from("ending");
      default:
        return assignment();
    }
  }

  void statement_from(std::string_view pool) {
    const std::string text = expressions_.from_pool(pool);
    if (text.empty()) return assignment();
    line("{}", text);
  }

  void construct(const Place& place) {
    const uint32_t choice = random_.below(7);
    if (choice == 0) return switch_statement(place);
    if (choice < 3 && place.loops < kMaxLoopNesting) return loop(place);
    const std::string keyword = expressions_.from_pool("selection_hint");
    line("{} ({}) {{", keyword, expressions_.value(kBoolType));
    inner_block(place.inside());
    if (random_.one_in(2)) {
      line("}} else {{");
      inner_block(place.inside());
    }
    line("}}");
  }

  void declare(const Variable& variable, const std::string& initial) {
    line("{}{} {} = {};", variable.type->precision, variable.type->name, variable.name, initial);
    expressions_.in_scope.push_back(variable);
  }

  void declaration() {
    Variable variable = {new_name("v"), &expressions_.any_type()};
    expressions_.uniform = variable.is_uniform = random_.one_in(4);
    const ScalarType& type = *variable.type;
    const uint32_t shape = random_.below(8);
    if (shape > 1) return declare(variable, expressions_.value(type));
    variable.is_vector = shape == 0;
    variable.length = variable.is_vector ? 2 + random_.below(3) : random_.among(kArrayLengths);
    if (variable.length > 5) {
      const std::string word = expressions_.fill("(n * 77u + $l)");
      line("{0} {1}[{2}]; for (uint n = 0u; n < {2}u; ++n) {1}[n] = {3};", type.name, variable.name,
           variable.length, expressions_.from_word(word, type));
    } else {
      std::string elements = expressions_.value(type);
      for (unsigned i = 1; i < variable.length; ++i) {
        elements += expressions_.fill(random_.one_in(2) ? ", $k" : ", $l", type);
      }
      if (variable.is_vector) {
        line("{}vec{} {} = {{{}}};", type.vector_prefix, variable.length, variable.name, elements);
      } else {
        line("{} {}[] = {{{}}};", type.name, variable.name, elements);
      }
    }
    expressions_.in_scope.push_back(variable);
  }

  void assignment() {
    const Variable variable = random_.among(expressions_.in_scope);
    if (!variable.is_writable) return declaration();
    expressions_.uniform = variable.is_uniform;
    const ScalarType& type = *variable.type;
    const bool accumulates = type.is_integer() && random_.one_in(2);
    if (variable.is_vector && random_.one_in(2)) {
      return line("{0}.yx {1} {2}vec2({0}.x, {3});", variable.name, accumulates ? "*=" : "=",
                  type.vector_prefix, expressions_.value(type));
    }
    std::string target = variable.name;
    if (variable.length != 0)
      append(target, "[{} % {}u]", expressions_.fill("$u"), variable.length);
    line("{} {} {};", target, accumulates ? "+=" : "=", expressions_.value(type));
  }

  void call() {
    const Function& callee = random_.among(functions_);
    const Variable in_out = {new_name("v"), &kUintType};
    const std::string argument = expressions_.value(*callee.by_value);
    declare(in_out, expressions_.value(kUintType));
    declare({new_name("v"), callee.result},
            fmt::format("{}({}, {})", callee.name, argument, in_out.name));
  }

  void jump(const Place& place) {
    std::vector<std::string> jumps;
    if (place.can_break) jumps.emplace_back("break;");
    if (place.can_continue) jumps.emplace_back("continue;");
    if (place.can_return && place.nesting > 0 && result_) {
      jumps.push_back(fmt::format("return {};", expressions_.value(*result_)));
    } else if (place.can_return && place.nesting > 0 && random_.one_in(3)) {
      std::string& text = jumps.emplace_back("{ ");
      for (const std::string_view last : grammar_.every("finish", expressions_.traits))
        text += last;
      text += " return; }";
    }
    if (jumps.empty()) return assignment();
    const std::string condition = expressions_.value(kBoolType);
    line("if ({}) {}", condition, random_.among(jumps));
  }

  // Every form counts its trips in a variable that the body cannot change.
  void loop(const Place& place) {
    Variable counter = {new_name("i"), &kUintType, 0, false, true, false};
    const std::string& name = counter.name;
    const std::string bound = expressions_.fill(random_.one_in(2) ? "$s % 5u" : "$u % 5u");
    const std::string_view hint = random_.among(kLoopHints);
    enum Form : uint8_t { test_last, test_inside, strided, plain };
    const uint32_t form = std::min<uint32_t>(random_.below(5), plain);
    if (form == test_last) {
      line("uint {} = 0u; {}do {{", name, hint);
    } else if (form == test_inside) {
      line("uint {0} = 0u; {1}while (true) {{ if ({0}++ >= {2}) break;", name, hint, bound);
    } else if (form == strided) {
      counter.type = &expressions_.integer_type();
      line("{}for ({}) {{", hint, strided_header(counter));
    } else {
      line("{1}for (uint {0} = 0u; {0} < {2}; ++{0}) {{", name, hint, bound);
    }
    Place inner = place.inside();
    ++inner.loops;
    inner.can_break = inner.can_continue = true;
    expressions_.in_scope.push_back(counter);
    inner_block(inner);
    // The first two forms leave the counter in scope.
    if (form >= strided) expressions_.forget_after(expressions_.in_scope.size() - 1);
    line("}}{}", form == test_last ? fmt::format(" while (++{} < {});", name, bound) : "");
  }

  // With constant ends. A signed counter may pass zero.
  std::string strided_header(const Variable& counter) {
    constexpr std::string_view kUp[] = {"<", "<=", "!="};
    constexpr std::string_view kDown[] = {">", ">=", "!="};
    const bool is_signed = counter.type->kind == ScalarType::Kind::signed_integer;
    const int first = static_cast<int>(random_.below(32)) + (is_signed ? -16 : 36);
    const int direction = random_.one_in(2) ? 1 : -1;
    const int step = direction * static_cast<int>(1 + random_.below(7));
    const int last = first + step * static_cast<int>(random_.below(5));
    return fmt::format("{0} {1} = {0}({2}); {1} {3} {0}({4}); {1} += {0}({5})", counter.type->name,
                       counter.name, first, random_.among(step > 0 ? kUp : kDown), last, step);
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

  // A barrier or a derivative, perhaps in control flow that all invocations share.
  void together(const Place& place) {
    const bool is_nested = place.loops == 0 && random_.one_in(3);
    if (is_nested) {
      line("{} {{", random_.one_in(3) ? "if (pushed.z % 3u != 1u)"
                                      : "for (uint trip = 0u; trip <= pushed.x % 3u; ++trip)");
      inner_block({.nesting = place.nesting + 1, .loops = 1, .all_arrive = true});
    }
    expressions_.uniform = false;
    removable([&] { statement_from("together"); });
    if (is_nested) line("}}");
  }

  const Grammar& grammar_;
  Random& random_;
  Stage stage_;
  Expressions expressions_;
  bool starts_together_ = false;  // The first part of main has barriers or derivatives.
  std::string text_;
  unsigned indent_ = 0;
  unsigned names_ = 0;
  uint32_t budget_ = 0;  // Statements left for the function.
  std::vector<Function> functions_;
  const ScalarType* result_ = nullptr;  // Of the function; none in main.
};

}  // namespace

Drafts generate_shaders(uint64_t seed, const Grammar& grammar, TraitSet allowed) {
  Random random(seed);
  TraitSet features = grammar.choose_features(random) & allowed;
  if (!(features & grammar.traits("exact"))) features &= ~grammar.traits("float_controls");
  if (!(features & grammar.traits("graphics"))) {
    return {Generator(grammar, random, Stage::compute, features).shader()};
  }
  // Only one stage has high pressure, which is dear to compile.
  const TraitSet light = features & ~grammar.traits("pressure");
  const bool vertex_is_light = !random.one_in(3);
  return {Generator(grammar, random, Stage::vertex, vertex_is_light ? light : features).shader(),
          Generator(grammar, random, Stage::fragment, vertex_is_light ? features : light).shader()};
}

}  // namespace scoria::test
