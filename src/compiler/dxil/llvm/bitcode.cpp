// Bitcode numbers values in one row: globals, functions, constants, and then instructions. All
// constants stand at module level. An instruction names a value by its distance back.
#include "compiler/dxil/llvm/bitcode.h"

#include <algorithm>

#include "compiler/dxil/llvm/bitstream.h"

namespace scoria::dxil {
namespace {

using TypeKind = TypeInfo::Kind;
using ValueKind = ValueInfo::Kind;

constexpr uint32_t kMagic = 0xdec04342;  // "BC", 0xC0DE

enum class BlockId : uint8_t {
  module = 8,
  attribute_lists = 9,
  attribute_groups = 10,
  constants = 11,
  function = 12,
  symbols = 14,
  metadata = 15,
  attachments = 16,
  types = 17,
};

// Each block numbers its records by itself.
// clang-format off
enum class Code : uint8_t {
  version = 1, triple = 2, data_layout = 3, global = 7, function = 8,
  attribute_list = 2, attribute_group = 3,
  type_count = 1, void_type = 2, float_type = 3, double_type = 4, integer_type = 7,
  pointer_type = 8, half_type = 10, array_type = 11, vector_type = 12, unnamed_structure = 18,
  structure_name = 19, named_structure = 20, function_type = 21,
  set_type = 1, null = 2, undef = 3, integer = 4, real = 6, aggregate = 7, data = 22,
  string_node = 1, value_node = 2, tuple_node = 3, node_name = 4, kind = 6, named_node = 10,
  attachment = 11,
  symbol = 1,
  block_count = 1, binary = 2, cast = 3, ret = 10, branch = 11, phi = 16, allocate = 19, load = 20,
  extract = 26, compare = 28, select = 29, call = 34, atomic = 38, element = 43, store = 44,
  compare_swap = 46,
};
// clang-format on

constexpr uint64_t kRelativeOperands = 1;  // The version of the module.
constexpr uint64_t kWholeFunction = UINT32_MAX;
constexpr uint64_t kEnumAttribute = 0;
constexpr uint64_t kStringAttribute = 4;
constexpr uint64_t kNoDuplicate = 12;
constexpr uint64_t kNoUnwind = 18;
constexpr uint64_t kReadNone = 20;
constexpr uint64_t kReadOnly = 21;
constexpr uint64_t kExternalLinkage = 0;
constexpr uint64_t kInternalLinkage = 3;
constexpr uint64_t kGlobalIsConstant = 1 << 0;
constexpr uint64_t kGlobalHasValueType = 1 << 1;
constexpr unsigned kGlobalSpaceShift = 2;
constexpr uint64_t kAllocaHasValueType = 1 << 6;
constexpr uint64_t kCallHasFunctionType = 1 << 15;
constexpr uint64_t kFastMath = 0x1f;
constexpr uint64_t kSequentiallyConsistent = 6;
constexpr uint64_t kAmongThreads = 1;
constexpr uint64_t kPreciseKindId = 16;  // Any that LLVM 3.7 has not taken.

// The sign is the lowest bit.
uint64_t signed_operand(int64_t value) {
  const auto bits = static_cast<uint64_t>(value);
  return value < 0 ? -bits << 1 | 1 : bits << 1;
}

class Writer {
 public:
  explicit Writer(const Module& module)
      : module_(module), ids_(module.values.size()), block_ids_(module.block_count()) {}

  std::vector<uint32_t> write() {
    number_values();
    stream_.fixed(kMagic, 32);
    enter(BlockId::module);
    finish(Code::version, {kRelativeOperands});
    write_attributes();
    write_types();
    write_text(Code::triple, kTriple);
    write_text(Code::data_layout, module_.data_layout);
    write_declarations();
    write_constants();
    write_metadata();
    write_symbols();
    write_body();
    stream_.end_block();
    return stream_.take();
  }

 private:
  void enter(BlockId block) { stream_.enter_block(static_cast<uint32_t>(block)); }
  void add(std::initializer_list<uint64_t> operands) { record_.insert(record_.end(), operands); }
  void add_text(std::string_view text) { record_.insert(record_.end(), text.begin(), text.end()); }

  // Writes what has been added, and then these.
  void finish(Code code, std::initializer_list<uint64_t> operands = {}) {
    add(operands);
    stream_.record(static_cast<uint32_t>(code), record_);
    record_.clear();
  }

  void write_text(Code code, std::string_view text) {
    add_text(text);
    finish(code);
  }

  void number_values() {
    uint32_t next = 0;
    for (const Global& global : module_.globals) ids_[global.value] = next++;
    for (const Function& function : module_.functions) ids_[function.value] = next++;
    for (uint32_t index = 1; index < module_.values.size(); ++index) {
      if (module_.values[index].is_constant()) constants_.push_back(Value{index});
    }
    // A type is stated once for a run of constants. Scalars so come before their structures.
    std::sort(constants_.begin(), constants_.end(), [&](Value a, Value b) {
      return std::pair(module_.type_of(a), a) < std::pair(module_.type_of(b), b);
    });
    for (const Value constant : constants_) ids_[constant] = next++;
    next_id_ = next;
    uint32_t blocks = 0;
    for (const Instruction& instruction : module_.instructions) {
      if (instruction.result) ids_[instruction.result] = next++;
      if (instruction.opcode->form == Form::label) block_ids_[instruction.blocks[0]] = blocks++;
    }
  }

  // Each of Attributes is one group, and the list of that group alone.
  void write_attributes() {
    const auto group = [&](Attributes attributes, std::initializer_list<uint64_t> rest) {
      add({static_cast<uint64_t>(attributes), kWholeFunction, kEnumAttribute, kNoUnwind});
      finish(Code::attribute_group, rest);
    };
    enter(BlockId::attribute_groups);
    group(Attributes::writes, {});
    group(Attributes::read_only, {kEnumAttribute, kReadOnly});
    group(Attributes::read_none, {kEnumAttribute, kReadNone});
    group(Attributes::no_duplicate, {kEnumAttribute, kNoDuplicate});
    Attributes last = Attributes::no_duplicate;
    if (!module_.denormal_mode.empty()) {
      last = Attributes::denormal_mode;
      add({static_cast<uint64_t>(last), kWholeFunction, kStringAttribute});
      add_text(kDenormalAttribute);
      add({0});
      add_text(module_.denormal_mode);
      finish(Code::attribute_group, {0});
    }
    stream_.end_block();
    enter(BlockId::attribute_lists);
    for (uint64_t id = 1; id <= static_cast<uint64_t>(last); ++id) {
      finish(Code::attribute_list, {id});
    }
    stream_.end_block();
  }

  void write_types() {
    enter(BlockId::types);
    finish(Code::type_count, {module_.types.size()});
    for (const TypeInfo& type : module_.types) write_type(type);
    stream_.end_block();
  }

  void write_type(const TypeInfo& type) {
    // The first operand says "not packed", or "no variable arguments".
    const auto write_parts = [&](Code code) {
      add({0});
      record_.insert(record_.end(), type.parts.begin(), type.parts.end());
      finish(code);
    };
    switch (type.kind) {
      case TypeKind::none:
        return finish(Code::void_type);
      case TypeKind::integer:
        return finish(Code::integer_type, {type.number});
      case TypeKind::real:
        if (type.number == 16) return finish(Code::half_type);
        return finish(type.number == 32 ? Code::float_type : Code::double_type);
      case TypeKind::pointer:
        return finish(Code::pointer_type, {type.parts[0], type.number});
      case TypeKind::array:
        return finish(Code::array_type, {type.number, type.parts[0]});
      case TypeKind::vector:
        return finish(Code::vector_type, {type.number, type.parts[0]});
      case TypeKind::structure:
        if (type.name.empty()) return write_parts(Code::unnamed_structure);
        write_text(Code::structure_name, type.name);
        return write_parts(Code::named_structure);
      case TypeKind::function:
        return write_parts(Code::function_type);
    }
  }

  uint64_t alignment(Type type) const { return std::bit_width(module_.alignment_of(type)); }

  void write_declarations() {
    for (const Global& global : module_.globals) {
      const Type type = module_.pointee_of(global.value);
      const uint64_t space = module_[module_.type_of(global.value)].number;
      const bool is_shared = space == kSharedAddressSpace;
      add({type,
           (is_shared ? 0 : kGlobalIsConstant) | kGlobalHasValueType | space << kGlobalSpaceShift,
           ids_[global.initializer] + 1, is_shared ? kExternalLinkage : kInternalLinkage});
      finish(Code::global, {alignment(type), /*section*/ 0});
    }
    for (const Function& function : module_.functions) {
      const bool lacks_body = function.value != module_.entry().value;
      add({module_.pointee_of(function.value), /*calling convention*/ 0, lacks_body,
           kExternalLinkage, static_cast<uint64_t>(function.attributes)});
      // No alignment, section, visibility, collector, unnamed address, prologue, storage class,
      // comdat, prefix or personality.
      finish(Code::function, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
    }
  }

  void write_constants() {
    enter(BlockId::constants);
    Type current = kVoid;
    for (const Value constant : constants_) {
      const ValueInfo& info = module_[constant];
      if (std::exchange(current, info.type) != info.type) finish(Code::set_type, {info.type});
      write_constant(info);
    }
    stream_.end_block();
  }

  void write_constant(const ValueInfo& info) {
    if (info.kind == ValueKind::undef) return finish(Code::undef);
    if (info.kind != ValueKind::scalar) {
      const bool is_data = info.kind == ValueKind::data;
      for (const uint32_t part : info.parts) add({is_data ? part : ids_[part]});
      return finish(is_data ? Code::data : Code::aggregate);
    }
    if (info.bits == 0) return finish(Code::null);
    if (is_real(info.type)) return finish(Code::real, {info.bits});
    finish(Code::integer, {signed_operand(sign_extend(info.bits, module_[info.type].number))});
  }

  // Nodes count from 0, but a tuple adds 1 to tell them from null, just as a Node does.
  void write_metadata() {
    enter(BlockId::metadata);
    for (const NodeInfo& node : std::span(module_.nodes).subspan(1)) {
      if (node.is_string) {
        write_text(Code::string_node, node.text);
      } else if (node.value) {
        finish(Code::value_node, {module_.type_of(node.value), ids_[node.value]});
      } else {
        record_.assign(node.members.begin(), node.members.end());
        finish(Code::tuple_node);
      }
    }
    for (const auto& [name, node] : module_.named_nodes) {
      write_text(Code::node_name, name);
      finish(Code::named_node, {node - 1});
    }
    stream_.end_block();
    enter(BlockId::metadata);
    add({kPreciseKindId});
    write_text(Code::kind, kPreciseKind);
    stream_.end_block();
  }

  void write_symbols() {
    const auto write_names = [&](const auto& list) {
      for (const auto& named : list) {
        add({ids_[named.value]});
        write_text(Code::symbol, named.name);
      }
    };
    enter(BlockId::symbols);
    write_names(module_.globals);
    write_names(module_.functions);
    stream_.end_block();
  }

  void write_body() {
    enter(BlockId::function);
    finish(Code::block_count, {module_.block_count()});
    std::vector<uint32_t> precise_calls;
    uint32_t count = 0;
    for (const Instruction& instruction : module_.instructions) {
      if (instruction.opcode->form == Form::label) continue;
      if (instruction.opcode->form == Form::call && instruction.precise) {
        precise_calls.push_back(count);
      }
      write_instruction(instruction);
      next_id_ += instruction.result ? 1 : 0;
      ++count;
    }
    if (!precise_calls.empty()) {
      enter(BlockId::attachments);
      for (const uint32_t call : precise_calls) {
        finish(Code::attachment, {call, kPreciseKindId, module_.precise_node - 1});
      }
      stream_.end_block();
    }
    stream_.end_block();
  }

  uint64_t distance(Value value) const { return next_id_ - ids_[value]; }

  void add_values(std::span<const Value> values) {
    for (const Value value : values) add({distance(value)});
  }

  void write_instruction(const Instruction& instruction) {
    const std::span<const Value> operands = instruction.operands;
    const Type type = module_.type_of(instruction.result);
    switch (instruction.opcode->form) {
      case Form::select:
        add_values(operands.subspan(1));
        return finish(Code::select, {distance(operands[0])});
      case Form::call:
        add({/*attributes*/ 0, kCallHasFunctionType, module_.pointee_of(operands[0])});
        add_values(operands);
        return finish(Code::call);
      case Form::phi:
        add({type});
        for (size_t i = 0; i < operands.size(); ++i) {
          const int64_t back = int64_t{next_id_} - ids_[operands[i]];
          add({signed_operand(back), block_ids_[instruction.blocks[i]]});
        }
        return finish(Code::phi);
      case Form::branch:
        for (const Block block : instruction.blocks) add({block_ids_[block]});
        add_values(operands);
        return finish(Code::branch);
      case Form::allocate: {
        const Type object = module_.pointee_of(instruction.result);
        add({object, module_.type_of(operands[0]), ids_[operands[0]]});
        return finish(Code::allocate, {alignment(object) | kAllocaHasValueType});
      }
      case Form::element:
        add({/*in bounds*/ 1, module_.pointee_of(operands[0])});
        add_values(operands);
        return finish(Code::element);
      default:
        add_values(operands);
        return finish_after_operands(instruction, type);
    }
  }

  void finish_after_operands(const Instruction& instruction, Type type) {
    constexpr uint64_t kNotVolatile = 0;
    constexpr uint64_t kNotWeak = 0;
    const uint64_t code = instruction.opcode->code;
    switch (instruction.opcode->form) {
      case Form::real_binary:
        if (!instruction.precise) return finish(Code::binary, {code, kFastMath});
        [[fallthrough]];
      case Form::binary:
        return finish(Code::binary, {code});
      case Form::compare:
        return finish(Code::compare, {code});
      case Form::cast:
        return finish(Code::cast, {type, code});
      case Form::extract:
        return finish(Code::extract, {instruction.member});
      case Form::load:
        return finish(Code::load, {type, alignment(type), kNotVolatile});
      case Form::store:
        return finish(Code::store,
                      {alignment(module_.type_of(instruction.operands[1])), kNotVolatile});
      case Form::atomic:
        return finish(Code::atomic, {code, kNotVolatile, kSequentiallyConsistent, kAmongThreads});
      case Form::compare_swap:
        return finish(Code::compare_swap, {kNotVolatile, kSequentiallyConsistent, kAmongThreads,
                                           kSequentiallyConsistent, kNotWeak});
      default:
        return finish(Code::ret);
    }
  }

  const Module& module_;
  Bitstream stream_;
  std::vector<uint64_t> record_;
  std::vector<uint32_t> ids_;
  std::vector<uint32_t> block_ids_;
  std::vector<Value> constants_;
  uint32_t next_id_ = 0;  // Of the next instruction that has a result.
};

}  // namespace

std::vector<uint32_t> write_bitcode(const Module& module) { return Writer(module).write(); }

}  // namespace scoria::dxil
