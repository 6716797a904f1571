#include "adreno/hw/isa/syntax.h"

#include <limits>
#include <string>
#include <utility>

#include "util/bits.h"

namespace scoria::adreno::isa {
namespace {

constexpr std::string_view kComponents[] = {"x", "y", "z", "w"};
constexpr std::string_view kTypes[] = {"f16", "f32", "u16", "u32", "s16", "s32", "u8", "u8_32"};
constexpr std::string_view kAtomicTypes[] = {"?", "?", "?", "u32", "?", "s32", "u64"};
constexpr std::string_view kAliasTypes[] = {".f16.", ".f32.", ".b16.", ".b32."};
constexpr std::string_view kRoundings[] = {"", "(even)", "(pos_infinity)", "(neg_infinity)"};
constexpr std::string_view kConditions[] = {".lt", ".le", ".gt", ".ge", ".eq", ".ne"};
constexpr std::string_view kShuffles[] = {".?", ".xor", ".up",  ".down",
                                          ".?", ".?",   ".rup", ".rdown"};
constexpr std::string_view kSigns[] = {"", "(neg)", "(abs)", "(absneg)"};
constexpr std::string_view kIndexModes[] = {".imm", ".uniform", ".nonuniform"};

constexpr int64_t kLargestUndecorated = 0x1000;
constexpr int64_t kMostOffset = 1 << 20;

class Syntax {
 public:
  Syntax(Text& text, Instruction& instruction)
      : text_(text),
        instruction_(instruction),
        dialect_(dialect(text.generation)),
        opcode_(info(instruction.opcode)),
        result_(instruction.results[0]),
        sources_(instruction.sources),
        resource_(instruction.resource) {}

  void flags() {
    for (auto [set, word] : {std::pair{&instruction_.sy, "(sy)"},
                             {&instruction_.ss, "(ss)"},
                             {&instruction_.eq, "(eq)"},
                             {&instruction_.jp, "(jp)"},
                             {&instruction_.sat, "(sat)"}}) {
      *set |= text_.maybe(*set, word);
    }
    if (text_.maybe(instruction_.repeat != 0 && opcode_.format != Format::move_mask, "(rpt")) {
      number(instruction_.repeat);
      text_.word(")");
    }
    if (text_.maybe(instruction_.nops != 0 && opcode_.format != Format::varying, "(nop")) {
      number(instruction_.nops);
      text_.word(") ");
    }
    instruction_.ul |= text_.maybe(instruction_.ul, "(ul)");
  }

  void move() {
    if (address_move("mova1", kA1, Type::u16, "a1.x") ||
        address_move("mova", kA0, Type::s16, "a0.x")) {
      sources_[0].advances = text_.maybe(sources_[0].advances, "(r)");
    } else {
      if (!text_.maybe(instruction_.type != instruction_.source_type, "cov")) text_.word("mov");
      move_types();
      file_operand(result_);
      text_.word(", ");
    }
    Operand& source = sources_[0];
    source.advances |= text_.maybe(source.advances && source.kind != Kind::immediate, "(r)");
    if (!move_immediate(source)) file_operand(source);
  }

  void operands() {
    switch (opcode_.category()) {
      case Category::flow:
        return flow();
      case Category::move:
        return opcode_.format == Format::multi_move ? multi_move() : move_mask();
      case Category::texture:
        return texture();
      case Category::memory:
        return memory();
      case Category::barrier:
        return opcode_.format == Format::alias ? alias() : fence();
      default:
        return opcode_.format == Format::varying ? varying() : alu();
    }
  }

 private:
  template <typename T>
  void number(T& field) {
    const int64_t least = std::numeric_limits<T>::min();
    field = static_cast<T>(text_.number(field, least, std::numeric_limits<T>::max()));
  }

  template <typename T>
  void choice(T& field, Names names) {
    field = static_cast<T>(text_.choice(static_cast<unsigned>(field), names));
  }

  void flag(bool& field, std::string_view word) { field = text_.maybe(field, word); }

  void either(bool& field, std::string_view set, std::string_view clear) {
    flag(field, set);
    if (!field) text_.word(clear);
  }

  bool has_kind(Operand& operand, Kind kind, std::string_view word) {
    if (!text_.maybe(operand.kind == kind, word)) return false;
    operand.kind = kind;
    return true;
  }

  // Where the syntax does not show the width, though it may be typed.
  void bare_register(Operand& operand) {
    operand.half |= text_.maybe(false, "h");
    operand.kind = Kind::reg;
    operand.value = static_cast<int32_t>(visit_register(text_, operand.value));
  }

  void sized_register(Operand& operand) {
    flag(operand.half, "h");
    bare_register(operand);
  }

  bool plain_immediate(Operand& operand) {
    if (!text_.has_number(operand.kind == Kind::immediate)) return false;
    operand.kind = Kind::immediate;
    number(operand.value);
    return true;
  }

  void register_or_immediate(Operand& operand) {
    if (!plain_immediate(operand)) bare_register(operand);
  }

  // As 3.y.
  void component(Operand& operand) {
    const int64_t vec4 = text_.number(operand.value / 4, 0, kMostOffset);
    text_.word(".");
    operand.value = static_cast<int32_t>(4 * vec4 + text_.choice(operand.value % 4, kComponents));
  }

  // A register or a constant.
  void file_operand(Operand& operand) {
    flag(operand.half, "h");
    if (has_kind(operand, Kind::relative_reg, "r<a0.x") ||
        has_kind(operand, Kind::relative_constant, "c<a0.x")) {
      if (text_.maybe(operand.value != 0 || opcode_.category() == Category::ternary, " + "))
        number(operand.value);
      text_.word(">");
    } else if (has_kind(operand, Kind::constant, "c")) {
      component(operand);
    } else {
      bare_register(operand);
    }
  }

  void offset() {
    int32_t& offset = instruction_.offset;
    if (text_.maybe(offset > 0, "+") || text_.has_number(offset < 0)) number(offset);
  }

  void flow() {
    if (instruction_.opcode == Opcode::getlast) cluster_size();
    const char* separator = " ";
    for (unsigned slot = 0; opcode_.sources[slot] != 0; ++slot, separator = ", ") {
      text_.word(separator);
      flag(sources_[slot].neg, "!");
      bare_register(sources_[slot]);
    }
    if (opcode_.format != Format::branch) return;
    text_.word(separator);
    text_.word("#");
    instruction_.offset = text_.branch_target(instruction_.offset);
  }

  void cluster_size() {
    text_.word(".w");
    number(instruction_.count);
  }

  bool address_move(std::string_view name, unsigned number, Type type, std::string_view shown) {
    const bool typed = instruction_.type == type && instruction_.source_type == type;
    const bool addressed = result_.kind == Kind::reg && result_.value == static_cast<int>(number);
    if (!text_.maybe(typed && addressed, name)) return false;
    instruction_.type = instruction_.source_type = type;
    result_ = reg(number, true);
    text_.word(" ");
    choice(instruction_.rounding, kRoundings);
    text_.word(shown);
    text_.word(", ");
    return true;
  }

  void move_types() {
    text_.word(".");
    choice(instruction_.source_type, kTypes);
    choice(instruction_.type, kTypes);
    text_.word(" ");
    choice(instruction_.rounding, kRoundings);
  }

  bool move_immediate(Operand& source) {
    const Type type = instruction_.source_type;
    const bool is_immediate = source.kind == Kind::immediate;
    auto bits = static_cast<uint32_t>(source.value);
    if (is_float(type) && text_.maybe(is_immediate, is_half(type) ? "h(" : "(")) {
      bits = text_.real(bits, is_half(type));
      text_.word(")");
    } else if (text_.maybe(is_immediate && type == Type::u32 && bits > kLargestUndecorated, "0x")) {
      bits = text_.hexadecimal(bits);
    } else if (text_.has_number(is_immediate)) {
      const unsigned width = type == Type::s16 ? 16 : 32;
      const bool has_sign = type == Type::s16 || type == Type::s32;
      const int64_t value = has_sign ? sign_extend(bits, width) : bits;
      const auto most = static_cast<int64_t>(low_mask(width));
      bits = text_.number(value, -most / 2 - 1, most) & most;
    } else {
      return false;
    }
    source.kind = Kind::immediate;
    source.value = static_cast<int32_t>(bits);
    return true;
  }

  void multi_move() {
    move_types();
    for (unsigned slot = 0; slot < kMaxResults && opcode_.results[slot] != 0; ++slot) {
      if (slot != 0) text_.word(", ");
      sized_register(instruction_.results[slot]);
    }
    for (unsigned slot = 0; slot < kMaxSources && opcode_.sources[slot] != 0; ++slot) {
      text_.word(", ");
      sized_register(sources_[slot]);
    }
  }

  void move_mask() {
    constexpr std::string_view kSizes[] = {".w32", ".w64", ".w96", ".w128"};
    choice(instruction_.repeat, kSizes);
    text_.word(" ");
    bare_register(result_);
  }

  bool table_float(Operand& source) {
    for (const bool half : {false, true}) {
      int32_t index = 0;
      for (const TableFloat& entry : kFloatTable) {
        const bool present =
            source.kind == Kind::table_float && source.half == half && source.value == index;
        if (text_.maybe(present, std::string(half ? "h(" : "(") + entry.name + ")")) {
          source.kind = Kind::table_float;
          source.half = half;
          source.value = index;
          return true;
        }
        ++index;
      }
    }
    return false;
  }

  void alu_source(Operand& source) {
    const unsigned signs = text_.choice(source.neg + 2 * source.abs, kSigns);
    source.neg = (signs & 1) != 0;
    source.abs = (signs & 2) != 0;
    flag(source.advances, "(r)");
    if (opcode_.modifiers == Modifiers::float_source && table_float(source)) return;
    const bool half_immediate = source.kind == Kind::immediate && source.half;
    if (opcode_.format != Format::shift_mask && text_.maybe(half_immediate, "h(")) {
      source.kind = Kind::immediate;
      source.half = true;
      number(source.value);
      text_.word(")");
    } else if (!plain_immediate(source)) {
      file_operand(source);
    }
  }

  void alu() {
    if (opcode_.format == Format::compare) choice(instruction_.condition, kConditions);
    if (opcode_.format == Format::dot) {
      either(instruction_.mixed_signs, ".mixed", ".unsigned");
      either(instruction_.high_halves, ".high", ".low");
    }
    text_.word(" ");
    if (opcode_.category() == Category::alu) flag(instruction_.ei, "(ei)");
    sized_register(result_);
    for (unsigned slot = 0; opcode_.sources[slot] != 0; ++slot) {
      text_.word(", ");
      alu_source(sources_[slot]);
    }
  }

  // ir3-disasm shows its nops as the (r) bits that hold them.
  void varying() {
    if (instruction_.repeat != 0) return alu();
    for (unsigned slot = 0; slot < 2; ++slot)
      sources_[slot].advances = (instruction_.nops >> slot & 1) != 0;
    alu();
    for (unsigned slot = 0; slot < 2; ++slot)
      instruction_.nops |= unsigned{std::exchange(sources_[slot].advances, false)} << slot;
  }

  void base() {
    flag(resource_.bindless, ".base");
    if (resource_.bindless) number(resource_.base);
  }

  bool indirect_suffix() { return has_kind(sources_[kDescriptor], Kind::reg, ".s2en"); }

  void texture_suffixes() {
    const bool is_isam = instruction_.opcode == Opcode::isam;
    flag(resource_.three_d, ".3d");
    flag(resource_.arrayed, ".a");
    if (opcode_.sources[kData] != 0) flag(resource_.offsets, ".o");
    if (!is_isam) flag(resource_.projected, ".p");
    // The parser must not take the start of .s2en for .s.
    bool indirect = !resource_.shadow && !is_isam && indirect_suffix();
    if (!indirect) is_isam ? flag(resource_.vector, ".v") : flag(resource_.shadow, ".s");
    indirect = indirect || indirect_suffix();
    if (indirect) either(resource_.nonuniform, ".nonuniform", ".uniform");
    base();
    if (is_isam && !resource_.vector) text_.word(".1d");
  }

  void texture_descriptor() {
    Operand& descriptor = sources_[kDescriptor];
    if (descriptor.kind == Kind::reg) {
      text_.word(", ");
      sized_register(descriptor);
    } else {
      descriptor.kind = Kind::immediate;
      const bool hides_sampler = resource_.uses_a1 && dialect_.a1_holds_sampler;
      if (opcode_.format == Format::texture && text_.maybe(!hides_sampler, ", s#"))
        number(resource_.sampler);
      if (text_.maybe(!resource_.uses_a1 || hides_sampler, ", t#")) number(descriptor.value);
    }
    flag(resource_.uses_a1, ", a1.x");
  }

  void texture() {
    const bool has_descriptor = opcode_.sources[kDescriptor] != 0;
    const bool shows_type = !is_fine_derivative(instruction_.opcode);
    if (opcode_.format == Format::broadcast) cluster_size();
    if (has_descriptor) texture_suffixes();
    if (!shows_type) flag(resource_.projected, ".p");
    text_.word(" (");
    if (shows_type) {
      choice(instruction_.type, kTypes);
      text_.word(")(");
    }
    unsigned mask = 0;
    for (unsigned index = 0; index < 4; ++index)
      mask |= unsigned{text_.maybe(instruction_.write_mask >> index & 1, kComponents[index])}
              << index;
    instruction_.write_mask = static_cast<uint8_t>(mask);
    text_.word(")");
    sized_register(result_);
    if (!shows_type) instruction_.type = result_.half ? Type::f16 : Type::f32;
    for (const unsigned slot : {kAddress, kData}) {
      if (slot == kData ? !has_data(instruction_, opcode_) : opcode_.sources[slot] == 0) continue;
      text_.word(", ");
      sized_register(sources_[slot]);
    }
    if (instruction_.opcode == Opcode::isam) offset();
    if (has_descriptor) texture_descriptor();
  }

  void type_suffix() {
    text_.word(".");
    choice(instruction_.type, opcode_.is_atomic() ? Names(kAtomicTypes) : Names(kTypes));
  }

  // As g[r0.x+r1.x+4].
  void byte_index() {
    text_.word("+");
    bare_register(sources_[kIndex]);
    text_.word("+");
    number(instruction_.offset);
  }

  // As g[r0.x+(r1.x+1)<<2], or with a larger shift as g[r0.x+r1.x<<4+1<<2].
  void scaled_index() {
    text_.word("+");
    if (text_.maybe(instruction_.index_shift == 0, "(")) {
      bare_register(sources_[kIndex]);
      offset();
      text_.word(")");
    } else {
      bare_register(sources_[kIndex]);
      text_.word("<<");
      instruction_.index_shift = text_.number(instruction_.index_shift + 2, 2, 5) - 2;
      offset();
    }
    text_.word("<<2");
  }

  void address() {
    constexpr std::string_view kSpaces[] = {"", "l[", "p[", "g["};
    text_.word(kSpaces[static_cast<unsigned>(opcode_.memory)]);
    bare_register(sources_[kAddress]);
    if (opcode_.sources[kIndex] != 0) {
      dialect_.indexes_bytes ? byte_index() : scaled_index();
    } else {
      offset();
    }
    text_.word("]");
  }

  void constant_address(auto& first) {
    text_.word("c[");
    flag(instruction_.adds_a1, "a1.x");
    if (!instruction_.adds_a1 || text_.maybe(first != 0, "+")) number(first);
    text_.word("]");
  }

  void copy_to_constants() {
    type_suffix();
    text_.word(" ");
    if (opcode_.format == Format::copy_global) {
      constant_address(instruction_.first_constant);
      text_.word(", ");
      address();
    } else {
      constant_address(instruction_.offset);
      text_.word(", ");
      register_or_immediate(sources_[kData]);
    }
    text_.word(", ");
    number(instruction_.count);
  }

  // The syntax shows a half register in only some of these.
  void load_or_store() {
    type_suffix();
    text_.word(" ");
    if (opcode_.results[0] != 0) {
      instruction_.opcode == Opcode::ldl ? bare_register(result_) : sized_register(result_);
      text_.word(", ");
      address();
    } else {
      address();
      text_.word(", ");
      Operand& data = sources_[kData];
      opcode_.format == Format::store_global ? sized_register(data) : bare_register(data);
    }
    text_.word(", ");
    number(instruction_.count);
  }

  void atomic() {
    const bool local = opcode_.memory == Memory::local;
    text_.word(".untyped.1d");
    type_suffix();
    text_.word(local ? ".1.l " : ".1.g ");
    bare_register(result_);
    text_.word(", ");
    local ? address() : bare_register(sources_[kAddress]);
    text_.word(", ");
    bare_register(sources_[kData]);
  }

  void descriptor_suffixes() {
    Kind& kind = sources_[kDescriptor].kind;
    const unsigned mode =
        text_.choice(kind == Kind::reg ? 1 + resource_.nonuniform : 0, kIndexModes);
    kind = mode == 0 ? Kind::immediate : Kind::reg;
    resource_.nonuniform = mode == 2;
    base();
    text_.word(" ");
  }

  void descriptor() {
    text_.word(", ");
    Operand& index = sources_[kDescriptor];
    index.kind == Kind::reg ? bare_register(index) : number(index.value);
  }

  void uniform() {
    if (opcode_.format == Format::copy_uniform) {
      text_.word(".");
      number(instruction_.count);
      text_.word(".k");
      descriptor_suffixes();
      text_.word("c[a1.x]");
    } else {
      text_.maybe(is_shared(result_.value), ".u");
      text_.word(".offset");
      number(instruction_.offset);
      text_.word(".");
      number(instruction_.count);
      descriptor_suffixes();
      bare_register(result_);
    }
    text_.word(", ");
    register_or_immediate(sources_[kAddress]);
    descriptor();
  }

  void resource() {
    either(resource_.typed, ".typed.", ".untyped.");
    number(resource_.dimensions);
    text_.word("d");
    type_suffix();
    text_.word(".");
    number(instruction_.count);
    descriptor_suffixes();
    sized_register(opcode_.results[0] != 0 ? result_ : sources_[kData]);
    if (opcode_.is_atomic()) sources_[kData] = result_;
    if (opcode_.sources[kAddress] != 0) {
      text_.word(", ");
      bare_register(sources_[kAddress]);
      offset();
    }
    descriptor();
  }

  void shuffle() {
    choice(instruction_.shuffle, kShuffles);
    type_suffix();
    text_.word(" ");
    sized_register(result_);
    text_.word(", ");
    sized_register(sources_[kAddress]);
    text_.word(", ");
    register_or_immediate(sources_[kData]);
  }

  void memory() {
    switch (opcode_.format) {
      case Format::store_constant:
      case Format::copy_global:
      case Format::copy_shared:
        return copy_to_constants();
      case Format::atomic:
        return atomic();
      case Format::load_uniform:
      case Format::copy_uniform:
        return uniform();
      case Format::resource:
        return resource();
      case Format::shuffle:
        return shuffle();
      case Format::identify:
        type_suffix();
        text_.word(" ");
        return bare_register(result_);
      default:
        return load_or_store();
    }
  }

  bool alias_immediate(Operand& source) {
    const bool half = is_half(instruction_.type);
    if (!has_kind(source, Kind::immediate, half ? "h(" : "(")) return false;
    const auto bits = static_cast<uint32_t>(source.value);
    if (!is_float(instruction_.type)) text_.word("0x");
    source.value = static_cast<int32_t>(is_float(instruction_.type) ? text_.real(bits, half)
                                                                    : text_.hexadecimal(bits));
    text_.word(")");
    return true;
  }

  void alias() {
    choice(instruction_.type, kAliasTypes);
    instruction_.count = text_.number(instruction_.count - 1, 0, kMaxAliases - 1) + 1;
    text_.word(" ");
    if (instruction_.opcode == Opcode::alias_tex) {
      sized_register(result_);
    } else {
      has_kind(result_, Kind::reg, "rt");
      component(result_);
    }
    text_.word(", ");
    if (!alias_immediate(sources_[0])) file_operand(sources_[0]);
  }

  void fence() {
    if (instruction_.opcode != Opcode::bar && instruction_.opcode != Opcode::fence) return;
    for (auto [scope, word] : {std::pair{kFenceGlobal, ".g"},
                               {kFenceLocal, ".l"},
                               {kFenceReads, ".r"},
                               {kFenceWrites, ".w"}}) {
      if (text_.maybe((instruction_.fence & scope) != 0, word)) instruction_.fence |= scope;
    }
  }

  Text& text_;
  Instruction& instruction_;
  const Dialect& dialect_;
  const OpcodeInfo& opcode_;
  Operand& result_;
  std::array<Operand, kMaxSources>& sources_;
  Resource& resource_;
};

}  // namespace

unsigned visit_register(Text& text, unsigned number) {
  unsigned vec4 = number / 4;
  if (text.maybe(vec4 == kA0 / 4, "a0")) {
    vec4 = kA0 / 4;
  } else if (text.maybe(is_predicate(number), "p0")) {
    vec4 = kFirstPredicate / 4;
  } else {
    text.word("r");
    vec4 = text.number(vec4, 0, kNoRegister / 4);
  }
  text.word(".");
  return 4 * vec4 + text.choice(number % 4, kComponents);
}

void visit_flags(Text& text, Instruction& instruction) { Syntax(text, instruction).flags(); }
void visit_move(Text& text, Instruction& instruction) { Syntax(text, instruction).move(); }
void visit_operands(Text& text, Instruction& instruction) { Syntax(text, instruction).operands(); }

}  // namespace scoria::adreno::isa
