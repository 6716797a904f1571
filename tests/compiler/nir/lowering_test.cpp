// Each lowering and each float rule against the interpreter's result for the shader as it was.
#include <cmath>

#include "compiler/nir/evaluate.h"
#include "compiler/nir/interpreter.h"
#include "compiler/nir/lower/narrow_access.h"
#include "compiler/nir/lower/sizes.h"
#include "compiler/nir/lower/subgroups.h"
#include "compiler/nir/rewriter.h"
#include "compiler/nir/text/text.h"
#include "compiler/nir/validate.h"
#include "support/catch.h"
#include "util/bits.h"
#include "util/random.h"
#include "util/text.h"

namespace scoria::nir {
namespace {

using Memory = std::vector<uint64_t>;

constexpr uint64_t kBufferAddress = 0x12'ffff'fff0;  // Offsets carry into the upper word.

OpSet all_ops() {
  OpSet ops;
  for (unsigned op = 0; op < kOpCount; ++op) ops.insert(static_cast<Op>(op));
  return ops;
}

template <typename Function>
Shader lowered(const Shader& shader, Function function, bool optimizes = true) {
  struct Adapter final : Lowering {
    explicit Adapter(Function function) : Lowering(all_ops()), function(function) {}
    Value lower(Builder& builder, const Operation& operation) override {
      return function(builder, operation);
    }
    Function function;
  } adapter(function);
  struct Copier final : Rewriter {
    Copier(const Shader& shader, const Uses& uses, RewriteGate& gate, Lowering* lowering)
        : Rewriter(shader, uses, gate, lowering) {
      counts_uses_ = true;
    }
  };
  RewriteGate gate(optimizes ? RewriteGate::kUnlimited : 0);
  const Uses uses = analyze_uses(shader);
  const Shader result = remove_dead_code(Copier(shader, uses, gate, &adapter).run());
  if (const auto violation = validate(result)) FAIL(violation->cause);
  return result;
}

Memory run(const Shader& shader, Memory memory, uint32_t subgroup_size = 64) {
  const BoundBuffer buffer{.memory = std::as_writable_bytes(std::span(memory)),
                           .address = kBufferAddress};
  interpret(shader, {.subgroup_size = subgroup_size, .buffers = {&buffer, 1}});
  return memory;
}

std::string header(size_t lanes) {
  return fmt::format(
      "nir 1 cs\nworkgroup_size {} 1 1\nshared_bytes 256\nresource storage_buffer 0 0\n"
      "private_array 256\n%buffer = descriptor 0\n%id = local_id [0]\n",
      lanes);
}

// Each lane has a row of four numbers: three sources and the result.
constexpr unsigned kRow = 4;

std::string load_sources(std::span<const unsigned> sizes) {
  std::string text = "%row = ishl %id, 5\n%out = iadd %row, 24\n";
  for (size_t i = 0; i < sizes.size(); ++i) {
    const char name = static_cast<char>('a' + i);
    append(text, "%at_{0} = iadd %row, {1}\n", name, 8 * i);
    if (sizes[i] == 1) {
      append(text, "%word_{0} = load_buffer %buffer, %at_{0}\n%{0}:1 = ine %word_{0}, 0\n", name);
    } else {
      append(text, "%{0}:{1} = load_buffer %buffer, %at_{0} [align=8]\n", name, sizes[i]);
    }
  }
  return text;
}

std::string store_result(unsigned bits) {
  // A select would be open to rules that undo the one under test.
  if (bits == 1)
    return "store_buffer %buffer, %out, 0\nif %r {\nstore_buffer %buffer, %out, 1\n}\n";
  return "store_buffer %buffer, %out, %r [align=8]\n";
}

std::vector<uint64_t> edge_floats(unsigned bits) {
  const uint64_t infinity = from_float(INFINITY, bits);
  std::vector<uint64_t> values = {1, infinity - 1, infinity, from_float(NAN, bits)};
  // The last would round to 1 as a half, if it were rounded to a single first.
  for (const double value :
       {0.0, 0.3, 1.0, 2.5, 100.75, 0x1.8p40 + 0x1p20, 1 + 0x1p-11 + 0x1p-40}) {
    values.push_back(from_float(value, bits));
  }
  for (size_t i = values.size(); i-- > 0;) values.push_back(values[i] | uint64_t{1} << (bits - 1));
  return values;
}

std::vector<uint64_t> edge_integers(unsigned bits) {
  const uint64_t sign = uint64_t{1} << (bits - 1);
  std::vector<uint64_t> values = {0,  1,    7,        31,           32,          33,
                                  63, sign, sign - 1, ~uint64_t{0}, ~uint64_t{9}};
  // The last two are just above a tie between two singles.
  values.insert(values.end(), {0xffff'ffff, 0x1'0000'0000, 0x9e37'79b9'7f4a'7c15, 0x1234'5678'9abc,
                               0x4000'0040'0000'0001, 0x100'0001'0001});
  for (uint64_t& value : values) value &= low_mask(bits);
  return values;
}

// Every pair of the first two sources' values, with any third.
Memory rows_of(const std::vector<std::vector<uint64_t>>& values) {
  Memory rows;
  Random random(1);
  const size_t count = values[0].size() * (values.size() > 1 ? values[1].size() : 1);
  for (size_t row = 0; row < count; ++row) {
    rows.push_back(values[0][row % values[0].size()]);
    rows.push_back(values.size() > 1 ? values[1][row / values[0].size()] : 0);
    rows.push_back(values.size() > 2 ? values[2][random.next() % values[2].size()] : 0);
    rows.push_back(0);
  }
  return rows;
}

struct AluCase {
  Op op;
  unsigned bits;
  unsigned result_bits;

  bool reads_float() const { return info(op).is(kTraitFloating) && op != Op::u2f && op != Op::i2f; }
  bool gives_float() const {
    return info(op).is(kTraitFloating) && result_bits != 1 && op != Op::f2u && op != Op::f2i &&
           op != Op::frexp_exponent;
  }

  bool is_defined(const uint64_t* row) const {
    if (op >= Op::udiv && op <= Op::imod) return row[1] != 0;
    if (op != Op::f2u && op != Op::f2i) return true;
    const double limit = std::ldexp(1, static_cast<int>(result_bits) - (op == Op::f2i));
    const double value = to_float(row[0], bits);
    return value < limit && value > (op == Op::f2i ? -limit : -1);
  }
};

void check_remaining_ops(const Shader& shader) {
  for (const Value value : values(shader)) {
    const Op op = shader.op(value);
    if (!info(op).is(kTraitAlu)) continue;
    const unsigned from = shader.type(shader.source(value, sizing_source(op))).bits();
    const unsigned to = shader.type(value).bits();
    const bool is_resize = op == Op::u2u || op == Op::i2i || op == Op::f2f;
    const bool is_double = info(op).is(kTraitFloating) && std::min(from, to == 1 ? from : to) >= 32;
    const bool remains = (is_resize && (to == 32 || (from == 32 && to < 32))) || is_double ||
                         op == Op::join_words || op == Op::upper_word ||
                         (op == Op::select && to < 64);
    if (!remains && ((from != 32 && from != 1) || (to != 32 && to != 1))) FAIL(print(shader));
  }
}

bool is_all_exact(const Shader& shader) {
  bool all = true;
  for (const Value value : values(shader)) {
    all &= shader[value].exact || !info(shader.op(value)).is(kTraitFloating);
  }
  return all;
}

void check_alu(const AluCase& test) {
  const OpInfo& op_info = info(test.op);
  INFO(op_info.name << " from " << test.bits << " to " << test.result_bits << " bits");
  std::vector<unsigned> sizes;
  std::vector<std::vector<uint64_t>> edges;
  std::string line = fmt::format("%r:{} = exact {}", test.result_bits, op_info.name);
  for (unsigned i = 0; i < op_info.source_count; ++i) {
    const Size size = op_info.sources[i];
    sizes.push_back(size == Size::same ? test.bits : size == Size::bit ? 1 : 32);
    const bool is_float = size == Size::same && test.reads_float();
    edges.push_back(is_float ? edge_floats(test.bits) : edge_integers(sizes.back()));
    append(line, "{} %{}", i ? "," : "", static_cast<char>('a' + i));
  }
  const Memory rows = rows_of(edges);
  Arena arena;
  const Shader shader = parse(header(rows.size() / kRow) + load_sources(sizes) + line + "\n" +
                                  store_result(test.result_bits),
                              arena);
  const Memory expected = run(shader, rows);
  for (const bool optimizes : {true, false}) {
    const auto lower = [](Builder& builder, const Operation& operation) {
      const Value result = lower_int64(builder, operation);
      return result ? result : widen_alu(builder, operation);
    };
    const Shader result = lowered(shader, lower, optimizes);
    check_remaining_ops(result);
    if (op_info.is(kTraitFloating) && !is_all_exact(result)) FAIL(print(result));
    const Memory found = run(result, rows);
    for (size_t row = 0; row < rows.size(); row += kRow) {
      const auto is_nan = [&](const Memory& memory) {
        return test.gives_float() && std::isnan(to_float(memory[row + 3], test.result_bits));
      };
      if (!test.is_defined(&rows[row]) || (is_nan(found) && is_nan(expected))) continue;
      if (found[row + 3] == expected[row + 3]) continue;
      FAIL(fmt::format("{:#x}, {:#x}, {:#x} give {:#x} and not {:#x}", rows[row], rows[row + 1],
                       rows[row + 2], found[row + 3], expected[row + 3]));
    }
  }
}

TEST_CASE("every ALU op keeps its result at every size when it is lowered to 32 bits") {
  unsigned count = 0;
  for (unsigned index = 0; index < kOpCount; ++index) {
    const auto op = static_cast<Op>(index);
    const OpInfo& op_info = info(op);
    if (!op_info.is(kTraitAlu) || op_info.sources[sizing_source(op)] != Size::same) continue;
    for (const unsigned bits : {8, 16, 32, 64}) {
      for (const unsigned result_bits : {1, 8, 16, 32, 64}) {
        const AluCase test{op, bits, result_bits};
        const unsigned fixed = op_info.result == Size::bit ? 1 : 32;
        const bool fits = op_info.result == Size::chosen
                              ? result_bits != 1
                              : result_bits == (op_info.result == Size::same ? bits : fixed);
        const bool has_tiny_float =
            (test.reads_float() && bits == 8) || (test.gives_float() && result_bits == 8);
        if (!fits || has_tiny_float) continue;
        check_alu(test);
        ++count;
      }
    }
  }
  CHECK(count > 300);
}

struct FloatRule {
  std::string_view pattern;
  unsigned bits;
  bool exact;
};

constexpr FloatRule kFloatRules[] = {
#include "float_rules.inc"
};

// A rule's pattern as nir text. `free_bits` is every size that the pattern leaves open, and the
// float op with the number `exact_op`, counting from 1, is exact.
class PatternText {
 public:
  PatternText(const FloatRule& rule, unsigned free_bits, unsigned exact_op)
      : rest_(rule.pattern), rule_bits_(rule.bits), free_bits_(free_bits), exact_op_(exact_op) {
    node(0, false);
  }

  std::string lines;
  std::vector<unsigned> sizes;  // Of %a, %b and %c.
  unsigned result_bits = 0;
  unsigned float_ops = 0;

 private:
  static constexpr double kConstants[] = {3, -5, 2};  // #b, #c and #d.

  std::string token() {
    rest_.remove_prefix(rest_.find_first_not_of(" )"));
    const size_t length = rest_[0] == '(' ? 1 : rest_.find_first_of(" )");
    return std::string(std::exchange(rest_, rest_.substr(length)).substr(0, length));
  }

  std::string leaf(const std::string& text, unsigned bits, bool is_float) {
    if (std::isalpha(text[0])) {
      const size_t index = text[0] - 'a';
      sizes.resize(std::max(sizes.size(), index + 1), 32);
      sizes[index] = bits;
      return "%" + text;
    }
    const double number = text[0] == '#' ? kConstants[text[1] - 'b'] : std::stod(text);
    const uint64_t integer = static_cast<int64_t>(number) & low_mask(bits);
    return fmt::format("{}:{}", is_float ? from_float(number, bits) : integer, bits);
  }

  // `bits` is 0 for the root.
  std::string node(unsigned bits, bool is_float) {
    if (const std::string text = token(); text != "(") return leaf(text, bits, is_float);
    const std::string name = token();
    const OpInfo& op = *std::find_if(kOpInfo, kOpInfo + kOpCount,
                                     [&](const OpInfo& other) { return other.name == name; });
    const bool is_root = bits == 0;
    const unsigned size = is_root ? rule_bits_ : op.result == Size::same ? bits : free_bits_;
    if (is_root)
      bits = result_bits = op.result == Size::same ? size : op.result == Size::bit ? 1 : free_bits_;
    const bool exact = op.is(kTraitFloating) && ++float_ops == exact_op_;
    const bool reads_float =
        name == "select" ? is_float : op.is(kTraitFloating) && name != "u2f" && name != "i2f";
    std::string line = (exact ? "exact " : "") + name;
    for (unsigned i = 0; i < op.source_count; ++i) {
      line += (i ? ", " : " ") + node(op.sources[i] == Size::bit ? 1 : size, reads_float);
    }
    std::string result = is_root ? "%r" : fmt::format("%v{}", lines.size());
    append(lines, "{}:{} = {}\n", result, bits, line);
    return result;
  }

  std::string_view rest_;
  unsigned rule_bits_;
  unsigned free_bits_;
  unsigned exact_op_;
};

// One that repeats the instruction before it does not count: they merge without any rule.
std::vector<Op> float_ops_in(const Shader& shader) {
  std::vector<Op> ops;
  for (const Value value : values(shader)) {
    const Instr& before = shader[Value{value - 1}];
    if (before.op == shader.op(value) && before.words == shader[value].words) continue;
    if (info(shader.op(value)).is(kTraitFloating)) ops.push_back(shader.op(value));
  }
  return ops;
}

// An inexact rule need only come close, and only for ordinary numbers.
bool may_replace(const FloatRule& rule, const PatternText& text, const uint64_t* row,
                 uint64_t found) {
  if (found == row[3]) return true;
  for (size_t i = 0; !rule.exact && i < text.sizes.size(); ++i) {
    const double size = text.sizes[i] == 1 ? 1 : std::abs(to_float(row[i], text.sizes[i]));
    const bool is_ordinary = size > 0x1p-4 && size < 0x1p7;
    if (!is_ordinary) return true;
  }
  if (text.result_bits == 1) return false;
  const double expected = to_float(row[3], text.result_bits);
  const double replaced = to_float(found, text.result_bits);
  if (rule.exact) return std::isnan(expected) && std::isnan(replaced);
  return std::isnan(expected) || std::abs(replaced - expected) <= std::abs(expected) * 0x1p-7;
}

// Returns whether a rule has matched.
bool check_float_rule(const FloatRule& rule, const PatternText& text, bool has_exact_op,
                      FloatMode mode = {}) {
  INFO(text.lines);
  std::vector<std::vector<uint64_t>> edges;
  for (const unsigned bits : text.sizes)
    edges.push_back(bits == 1 ? Memory{0, 1} : edge_floats(bits));
  const Memory rows = rows_of(edges);
  Arena arena;
  Shader shader = parse(header(rows.size() / kRow) + load_sources(text.sizes) + text.lines +
                            store_result(text.result_bits),
                        arena);
  shader.interface.float_mode = mode;
  const Shader result = lowered(shader, [](Builder&, const Operation&) { return kNoValue; });
  const Memory expected = run(shader, rows);
  const Memory found = run(result, rows);
  for (size_t row = 0; row < rows.size(); row += kRow) {
    if (may_replace({rule.pattern, rule.bits, rule.exact || mode.flushes_any()}, text,
                    &expected[row], found[row + 3]))
      continue;
    FAIL(fmt::format("{:#x}, {:#x}, {:#x} give {:#x} and not {:#x}", rows[row], rows[row + 1],
                     rows[row + 2], found[row + 3], expected[row + 3]));
  }
  const bool matched = float_ops_in(result) != float_ops_in(shader);
  if (has_exact_op && matched) CHECK((rule.exact && is_all_exact(result)));
  return matched;
}

TEST_CASE(
    "every float rule holds on edge values in each mode, and an inexact one matches no exact op") {
  for (const FloatRule& rule : kFloatRules) {
    INFO(rule.pattern << " at " << rule.bits << " bits");
    bool matched = false;
    for (const unsigned free_bits : {16, 32, 64}) {
      const bool compares = rule.pattern.starts_with("(select");
      if (compares && free_bits != rule.bits) continue;
      const PatternText loose(rule, free_bits, 0);
      matched |= check_float_rule(rule, loose, false);
      for (const Denormals denormals : {Denormals::flush, Denormals::preserve}) {
        check_float_rule(rule, loose, false, {{denormals, denormals, denormals}});
      }
      for (unsigned op = 1; op <= loose.float_ops; ++op) {
        check_float_rule(rule, PatternText(rule, free_bits, op), true);
      }
    }
    CHECK(matched);
  }
}

// Lanes 1, 2 and 4 to 7 of two subgroups of four.
Memory among_lanes(const std::string& line, unsigned bits, bool lowers) {
  Memory rows;
  for (uint64_t lane = 0; lane < 8; ++lane) rows.insert(rows.end(), {lane + 1, 0, 0, 0});
  const std::string text = header(8) + load_sources(std::array{bits}) +
                           "%lanes = ushr 0xf6, %id\n%bit = iand %lanes, 1\n%on:1 = ine %bit, 0\n"
                           "if %on {\n" +
                           line + "\n" + store_result(bits) + "}\n";
  Arena arena;
  const Shader shader = parse(text, arena);
  const auto lower = [](Builder& builder, const Operation& operation) {
    const bool reduces = info(operation.op).immediate == Immediate::reduction;
    return reduces ? lower_reduction(builder, operation, 4) : kNoValue;
  };
  rows = run(lowers ? lowered(shader, lower) : shader, rows, 4);
  Memory results;
  for (const size_t lane : {1, 2, 4, 5, 6, 7}) results.push_back(rows[lane * kRow + 3]);
  return results;
}

TEST_CASE("ops among lanes see only the active lanes of their own subgroup") {
  const auto check = [](const std::string& line, unsigned bits, const Memory& expected) {
    INFO(line);
    CHECK(among_lanes(line, bits, false) == expected);
    CHECK(among_lanes(line, bits, true) == expected);
  };
  check("%odd:1 = ine %a, 6:64\n%r:64 = ballot %odd", 64, {6, 6, 13, 13, 13, 13});
  check("%r = read_first %a", 32, {2, 2, 5, 5, 5, 5});
  check("%r = read_lane %a, 2", 32, {3, 3, 7, 7, 7, 7});
  check("%l = lane_id\n%other = ixor %l, 3\n%r = shuffle %a, %other", 32, {3, 2, 8, 7, 6, 5});
  check("%r = quad_swizzle %a [0x5a]", 32, {3, 2, 7, 7, 6, 6});
  for (const unsigned bits : {32, 64}) {
    const std::string r = fmt::format("%r:{} = ", bits);
    check(r + "reduce %a [op=iadd]", bits, {5, 5, 26, 26, 26, 26});
    check(r + "clustered_reduce %a [op=umax cluster=2]", bits, {2, 3, 6, 6, 8, 8});
    check(r + "inclusive_scan %a [op=imul]", bits, {2, 6, 5, 30, 210, 1680});
    check(r + "exclusive_scan %a [op=umin]", bits, {low_mask(bits), 2, low_mask(bits), 5, 5, 5});
  }
}

struct AccessCase {
  std::string space;
  Type type;
  unsigned alignment;
  unsigned first;  // The offset for lane 0.
  unsigned stride;
};

// Each lane copies from the upper half of the space to the lower, next to its neighbours. Shared
// and private memory are filled from the buffer, and go back to it.
std::string copying_shader(const AccessCase& test, unsigned lanes) {
  const bool is_buffer = test.space == "buffer" || test.space == "global";
  const std::string resource = test.space == "buffer" ? "%buffer, "
                               : is_buffer ? fmt::format("{}:64, ", kBufferAddress + test.first)
                                           : "";
  std::string fill;
  std::string drain;
  for (unsigned at = 0; at < 256 && !is_buffer; at += 64) {
    append(fill, "%in{0}:32x16 = load_buffer %buffer, {0}\nstore_{1} {0}, %in{0}\n", at,
           test.space);
    append(drain, "%out{0}:32x16 = load_{1} {0}\nstore_buffer %buffer, {0}, %out{0}\n", at,
           test.space);
  }
  return header(lanes) + fill +
         fmt::format(
             "%step = imul %id, {0}\n%to = iadd %step, {1}\n%from = iadd %to, 128\n"
             "%data:{2}x{3} = load_{4} {5}%from [align={6}]\nstore_{4} {5}%to, %data [align={6}]\n",
             test.stride, test.space == "global" ? 0 : test.first, test.type.bits(),
             test.type.components(), test.space, resource, test.alignment) +
         drain;
}

Shader without_narrow_accesses(const Shader& shader, unsigned narrowest) {
  return lowered(shader, [=](Builder& builder, const Operation& operation) {
    const bool is_access = info(operation.op).is(kTraitLoad | kTraitStore);
    return is_access ? lower_narrow_access(builder, operation, narrowest) : kNoValue;
  });
}

void check_access(const AccessCase& test, unsigned narrowest) {
  Arena arena;
  const Shader shader = parse(copying_shader(test, 4), arena);
  const Shader result = without_narrow_accesses(shader, narrowest);
  Random random(test.first);
  Memory memory(32);
  for (uint64_t& word : memory) word = random.next();
  if (run(result, memory) != run(shader, memory)) FAIL(print(shader) << print(result));
  for (const Value value : values(result)) {
    const OpInfo& op_info = info(result.op(value));
    if (op_info.immediate != Immediate::access) continue;
    const Type type = result.type(op_info.is(kTraitStore) ? result.sources(value).back() : value);
    const unsigned bytes = std::min(type.scalar().bytes(), 4U);
    const bool is_atomic = !op_info.is(kTraitLoad | kTraitStore);
    if (bytes < (is_atomic ? 4 : narrowest) ||
        bytes > 1U << result[value].access().alignment_log2) {
      FAIL(print(result));
    }
  }
}

TEST_CASE("narrow accesses of any size and alignment leave their neighbours' bytes alone") {
  for (const char* space : {"buffer", "global", "shared", "private"}) {
    for (const Type type : {Type(8), Type(8, 2), Type(8, 3), Type(8, 4), Type(8, 7), Type(16),
                            Type(16, 3), Type(16, 4), Type(32), Type(64, 2)}) {
      for (unsigned first = 0; first < 4; ++first) {
        // A stride of whole words lets the lowering know where in a word the data starts.
        for (const unsigned stride : {type.bytes(), type.bytes() + 1, align_up(type.bytes(), 4)}) {
          const unsigned alignment = 1U << std::countr_zero(first | stride | 4);
          check_access({space, type, alignment, first, stride}, 2);
          check_access({space, type, alignment, first, stride}, 4);
        }
      }
    }
  }
  SUCCEED();
}

TEST_CASE("three bytes in a word take one masked store, even where 16-bit stores exist") {
  Arena arena;
  const Shader shader = parse(header(1) + R"(%data:8x3 = vec 1:8, 2:8, 3:8
    store_buffer %buffer, 5, %data [align=1]
    store_buffer %buffer, 8, %data)",
                              arena);
  const std::string text = print(without_narrow_accesses(shader, 2));
  CHECK(text.substr(text.find("%2")) ==
        "%2 = atomic_buffer %1, 4, 255 [op=iand]\n"
        "%3 = atomic_buffer %1, 4, 0x3020100 [op=ior]\n"
        "%4 = atomic_buffer %1, 8, 0xff000000 [op=iand]\n"
        "%5 = atomic_buffer %1, 8, 0x30201 [op=ior]\n");
}

}  // namespace
}  // namespace scoria::nir
