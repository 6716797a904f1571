#include "compiler/dxil/llvm/print.h"

#include <charconv>
#include <cmath>

#include "util/bits.h"
#include "util/text.h"

namespace scoria::dxil {
namespace {

using TypeKind = TypeInfo::Kind;
using ValueKind = ValueInfo::Kind;

// By Attributes.
constexpr std::string_view kAttributeTexts[] = {"", " nounwind", " nounwind readonly",
                                                " nounwind readnone", " noduplicate nounwind"};

template <typename Items, typename Print>
std::string listed(const Items& items, const Print& print_item) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + print_item(item);
  return text;
}

// By hand for a NaN, which a conversion would make quiet.
uint64_t as_double(uint32_t bits) {
  const auto value = std::bit_cast<float>(bits);
  if (!std::isnan(value)) return std::bit_cast<uint64_t>(double{value});
  constexpr unsigned kMoreFractionBits = 29;
  return uint64_t{bits >> 31} << 63 | uint64_t{0x7ff} << 52 |
         (bits & low_mask(23)) << kMoreFractionBits;
}

// A decimal number must be exact. Floats are written as doubles.
std::string real_text(Type type, uint64_t bits) {
  if (type == kHalf) return fmt::format("0xH{:04X}", bits);
  if (type == kFloat) bits = as_double(low_word(bits));
  const auto value = std::bit_cast<double>(bits);
  const std::string decimal = fmt::format("{:e}", value);
  double read = 0;
  std::from_chars(decimal.data(), decimal.data() + decimal.size(), read);
  return std::isfinite(value) && read == value ? decimal : fmt::format("0x{:016X}", bits);
}

class Printer {
 public:
  explicit Printer(const Module& module)
      : module_(module),
        numbers_(module.values.size()),
        block_numbers_(module.block_count()),
        node_numbers_(module.nodes.size()) {}

  std::string print() {
    number_all();
    append(text_, "target datalayout = \"{}\"\ntarget triple = \"{}\"\n\n", module_.data_layout,
           kTriple);
    print_types();
    for (const Global& global : module_.globals) print_global(global);
    append(text_, "\ndefine void @{}(){} {{\n", module_.entry().name, attributes(module_.entry()));
    for (const Instruction& instruction : std::span(module_.instructions).subspan(1)) {
      print_instruction(instruction);
    }
    text_ += "}\n\n";
    for (const Function& function : std::span(module_.functions).subspan(1)) declare(function);
    print_metadata();
    return std::move(text_);
  }

 private:
  static bool is_tuple(const NodeInfo& node) { return !node.is_string && !node.value; }

  // Blocks and results count in one row.
  void number_all() {
    uint32_t next = 0;
    for (const Instruction& instruction : module_.instructions) {
      if (instruction.result) numbers_[instruction.result] = next++;
      if (instruction.opcode->form == Form::label) block_numbers_[instruction.blocks[0]] = next++;
    }
    next = 0;
    for (uint32_t node = 1; node < module_.nodes.size(); ++node) {
      if (is_tuple(module_.nodes[node])) node_numbers_[node] = next++;
    }
  }

  std::string types(std::span<const Type> list) const {
    return listed(list, [&](Type type) { return type_names_[type]; });
  }

  std::string type_name(const TypeInfo& type) const {
    switch (type.kind) {
      case TypeKind::integer:
        return fmt::format("i{}", type.number);
      case TypeKind::real:
        if (type.number == 16) return "half";
        return type.number == 32 ? "float" : "double";
      case TypeKind::pointer:
        return types(type.parts) +
               (type.number ? fmt::format(" addrspace({})*", type.number) : "*");
      case TypeKind::array:
        return fmt::format("[{} x {}]", type.number, types(type.parts));
      case TypeKind::vector:
        return fmt::format("<{} x {}>", type.number, types(type.parts));
      case TypeKind::structure:
        return type.name.empty() ? fmt::format("{{ {} }}", types(type.parts)) : "%" + type.name;
      case TypeKind::function:
        return fmt::format("{} ({})", type_names_[type.parts[0]],
                           types(std::span(type.parts).subspan(1)));
      default:
        return "void";
    }
  }

  void print_types() {
    for (const TypeInfo& type : module_.types) {
      type_names_.push_back(type_name(type));
      if (!type.name.empty()) append(text_, "%{} = type {{ {} }}\n", type.name, types(type.parts));
    }
  }

  std::string scalar(const ValueInfo& info) const {
    if (is_real(info.type)) return real_text(info.type, info.bits);
    if (info.type == kI1) return info.bits ? "true" : "false";
    return fmt::format("{}", sign_extend(info.bits, module_[info.type].number));
  }

  std::string plain(Value value) const {
    const ValueInfo& info = module_[value];
    const auto word = [](uint32_t bits) { return fmt::format("i32 {}", sign_extend(bits, 32)); };
    const auto member = [&](uint32_t part) {
      return type_names_[module_.values[part].type] + ' ' + scalar(module_.values[part]);
    };
    switch (info.kind) {
      case ValueKind::global:
        return "@" + module_.globals[info.bits].name;
      case ValueKind::function:
        return "@" + module_.functions[info.bits].name;
      case ValueKind::undef:
        return "undef";
      case ValueKind::scalar:
        return scalar(info);
      case ValueKind::data:
        return fmt::format("[{}]", listed(info.parts, word));
      case ValueKind::structure:
        return fmt::format("{{ {} }}", listed(info.parts, member));
      default:
        return fmt::format("%{}", numbers_[value]);
    }
  }

  std::string typed(Value value) const {
    return type_names_[module_.type_of(value)] + ' ' + plain(value);
  }

  std::string typed(std::span<const Value> values) const {
    return listed(values, [&](Value value) { return typed(value); });
  }

  void print_global(const Global& global) {
    const uint32_t space = module_[module_.type_of(global.value)].number;
    append(text_, "@{} = {} {}, align {}\n", global.name,
           space == kSharedAddressSpace ? "addrspace(3) global" : "internal constant",
           typed(global.initializer), module_.alignment_of(module_.pointee_of(global.value)));
  }

  std::string attributes(const Function& function) const {
    if (function.attributes == Attributes::denormal_mode) {
      return fmt::format(R"( "{}"="{}")", kDenormalAttribute, module_.denormal_mode);
    }
    return std::string(kAttributeTexts[static_cast<size_t>(function.attributes)]);
  }

  void declare(const Function& function) {
    const std::span<const Type> signature = module_[module_.pointee_of(function.value)].parts;
    append(text_, "declare {} @{}({}){}\n", type_names_[signature[0]], function.name,
           types(signature.subspan(1)), attributes(function));
  }

  void print_instruction(const Instruction& instruction) {
    if (instruction.opcode->form == Form::label) {
      return append(text_, "\n; <label>:{}\n", block_numbers_[instruction.blocks[0]]);
    }
    text_ += "  ";
    if (instruction.result) append(text_, "{} = ", plain(instruction.result));
    text_ += instruction.opcode->name;
    if (instruction.opcode->form == Form::real_binary && !instruction.precise) text_ += " fast";
    if (instruction.opcode->form != Form::ret) append(text_, " {}", operands_of(instruction));
    if (instruction.opcode->form == Form::call && instruction.precise) {
      append(text_, ", !{} {}", kPreciseKind, node(module_.precise_node));
    }
    if (!instruction.comment.empty()) append(text_, "  ; {}", instruction.comment);
    text_ += '\n';
  }

  std::string operands_of(const Instruction& instruction) const {
    const std::span<const Value> operands = instruction.operands;
    const Type type = module_.type_of(instruction.result);
    const std::string& result = type_names_[type];
    switch (instruction.opcode->form) {
      case Form::binary:
      case Form::real_binary:
      case Form::compare:
        return fmt::format("{}, {}", typed(operands[0]), plain(operands[1]));
      case Form::cast:
        return fmt::format("{} to {}", typed(operands), result);
      case Form::extract:
        return fmt::format("{}, {}", typed(operands), instruction.member);
      case Form::call:
        return fmt::format("{} {}({})", result, plain(operands[0]), typed(operands.subspan(1)));
      case Form::phi:
        return fmt::format("{} {}", result, incoming(instruction));
      case Form::branch:
        return (operands.empty() ? "" : typed(operands) + ", ") + labels(instruction.blocks);
      case Form::allocate: {
        const Type object = module_.pointee_of(instruction.result);
        return fmt::format("{}, align {}", type_names_[object], module_.alignment_of(object));
      }
      case Form::element:
        return fmt::format("{}, {}", type_names_[module_.pointee_of(operands[0])], typed(operands));
      case Form::load:
        return fmt::format("{}, {}, align {}", result, typed(operands), module_.alignment_of(type));
      case Form::store:
        return fmt::format("{}, {}, align {}", typed(operands[1]), typed(operands[0]),
                           module_.alignment_of(module_.type_of(operands[1])));
      case Form::atomic:
        return typed(operands) + " seq_cst";
      case Form::compare_swap:
        return typed(operands) + " seq_cst seq_cst";
      default:
        return typed(operands);
    }
  }

  std::string labels(std::span<const Block> blocks) const {
    return listed(blocks,
                  [&](Block block) { return fmt::format("label %{}", block_numbers_[block]); });
  }

  std::string incoming(const Instruction& phi) const {
    const Block* block = phi.blocks.data();
    return listed(phi.operands, [&](Value value) {
      return fmt::format("[ {}, %{} ]", plain(value), block_numbers_[*block++]);
    });
  }

  std::string node(Node id) const {
    if (id == kNullNode) return "null";
    const NodeInfo& info = module_.nodes[id];
    if (info.is_string) return fmt::format("!\"{}\"", info.text);
    return info.value ? typed(info.value) : fmt::format("!{}", node_numbers_[id]);
  }

  void print_metadata() {
    text_ += '\n';
    for (const auto& [name, id] : module_.named_nodes) {
      append(text_, "!{} = !{{{}}}\n", name, node(id));
    }
    text_ += '\n';
    for (uint32_t id = 1; id < module_.nodes.size(); ++id) {
      if (!is_tuple(module_.nodes[id])) continue;
      append(text_, "{} = !{{{}}}\n", node(Node{id}),
             listed(module_.nodes[id].members, [&](Node member) { return node(member); }));
    }
  }

  const Module& module_;
  std::string text_;
  std::vector<std::string> type_names_;
  std::vector<uint32_t> numbers_;
  std::vector<uint32_t> block_numbers_;
  std::vector<uint32_t> node_numbers_;
};

}  // namespace

std::string print(const Module& module) { return Printer(module).print(); }

}  // namespace scoria::dxil
