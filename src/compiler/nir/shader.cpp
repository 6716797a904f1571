#include "compiler/nir/shader.h"

#include "util/bits.h"

namespace scoria::nir {

const OpInfo kOpInfo[kOpCount] = {
#include "compiler/nir/op_table.inc"
};

bool OpSet::has_any_with(Traits traits) const {
  for (unsigned index = 0; index < kOpCount; ++index) {
    if (kOpInfo[index].is(traits) && contains(static_cast<Op>(index))) return true;
  }
  return false;
}

Shader::Shader(Arena& arena, const Interface& interface, uint32_t expected_size)
    : interface(interface),
      arena_(&arena),
      instrs_(arena),
      pool_(arena),
      locations_(arena),
      constructs_(arena) {
  instrs_.reserve(expected_size);
  instrs_.push_back({});
}

StateMask Shader::reads(Value value) const {
  const OpInfo& op_info = info(op(value));
  if (op(value) == Op::image_load && instrs_[value].image().read_only) return 0;
  return op_info.is(kTraitLoad) && instrs_[value].access().read_only ? 0 : op_info.reads;
}

StateMask Shader::writes(Value value) const {
  const OpInfo& op_info = info(op(value));
  if (op_info.is(kTraitLoad) && instrs_[value].access().is_volatile) return op_info.reads;
  if (op(value) == Op::image_load && instrs_[value].image().is_volatile) return op_info.reads;
  return op_info.writes;
}

Value Shader::position(Value value) const {
  if (!info(op(value)).is(kTraitPhi)) return value;
  return op(value) == Op::loop_phi ? construct_of(value).begin : construct_of(value).end;
}

ConstructId Shader::add_construct(Control control) {
  constructs_.push_back(Construct(*arena_)).control = control;
  return ConstructId{constructs_.size() - 1};
}

// The instruction is written where it will stay: copying one that was put together from its narrow
// fields stalls the processor.
Value Shader::append(const Operation& operation, bool exact, uint32_t location) {
  const OpInfo& op_info = info(operation.op);
  const auto count = static_cast<uint32_t>(operation.sources.size());
  const Value value{instrs_.size()};
  Instr& instr = instrs_.push_back({});
  instr.op = operation.op;
  instr.type = operation.type;
  instr.exact = exact && op_info.is(kTraitFloating);
  instr.words[2] = Value{operation.immediate};
  if (count <= (op_info.immediate == Immediate::none ? 3 : 2)) [[likely]] {
    instr.inline_sources = count;
    if (count > 0) instr.words[0] = operation.sources[0];
    if (count > 1) instr.words[1] = operation.sources[1];
    if (count > 2) instr.words[2] = operation.sources[2];
  } else {
    instr.inline_sources = Instr::kInPool;
    instr.words[0] = Value{pool_.size()};
    instr.words[1] = Value{count};
    pool_.append(operation.sources);
  }

  ops_.insert(operation.op);
  if (interface.has_locations) {
    locations_.resize(value);
    locations_.push_back(location);
  }
  if (op_info.immediate == Immediate::construct) enter_in_construct(value);
  return value;
}

Value Shader::append_constant(Type type, uint64_t bits) {
  Instr& instr = instrs_.push_back({});
  instr.op = Op::constant;
  instr.type = type;
  instr.words = {Value{low_word(bits)}, Value{high_word(bits)}};
  ops_.insert(Op::constant);
  if (interface.has_locations) locations_.resize(size());
  return Value{size() - 1};
}

void Shader::enter_in_construct(Value value) {
  Construct& construct = constructs_[construct_id(value)];
  switch (op(value)) {
    case Op::begin_if:
    case Op::begin_loop:
      construct.begin = value;
      break;
    case Op::begin_else:
      construct.middle = value;
      break;
    case Op::end_if:
    case Op::end_loop:
      construct.end = value;
      break;
    case Op::break_if:
      construct.breaks.push_back(value);
      break;
    case Op::loop_phi:
      construct.loop_phis.push_back(value);
      break;
    default:
      construct.end_phis.push_back(value);
  }
}

}  // namespace scoria::nir
