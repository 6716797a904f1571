#include "compiler/dxil/isel/selector.h"

#include "util/bits.h"

namespace scoria::dxil {

using nir::Op;

namespace {

// Whether the shader computes with 64 bits, and only ever as doubles.
bool has_only_doubles(const nir::Shader& shader) {
  constexpr nir::OpSet kOnlyMoving = {Op::select, Op::join_words, Op::vec, Op::extract};
  bool has_doubles = false;
  for (const nir::Value value : values(shader)) {
    const Op op = shader.op(value);
    if (shader.type(value).bits() != 64 || info(op).is(nir::kTraitPlaceless)) continue;
    if (gives_real(op)) {
      has_doubles = true;
    } else if (!kOnlyMoving.contains(op)) {
      return false;
    }
  }
  return has_doubles;
}

}  // namespace

void select_instructions(const nir::Shader& shader, const Layout& layout, Program& program) {
  Selector(shader, layout, program).run();
}

Selector::Selector(const nir::Shader& shader, const Layout& layout, Program& program)
    : shader_(shader),
      layout_(layout),
      program_(program),
      module_(program.module),
      intrinsics_(module_),
      resources_(shader, layout, program, intrinsics_),
      selected_(shader.arena().array<Selected>(shader.size())) {}

void Selector::run() {
  program_.workgroup_size = shader_.interface.workgroup_size;
  if (const nir::Denormals mode = shader_.interface.float_mode.denormals(32);
      mode != nir::Denormals::any) {
    module_.denormal_mode = mode == nir::Denormals::flush ? "ftz" : "preserve";
    module_.functions[0].attributes = Attributes::denormal_mode;
  }
  choose_types();
  start();
  for (const nir::Value value : values(shader_)) {
    if (!info(shader_.op(value)).is(nir::kTraitPlaceless)) select(value);
  }
  emit(ll::kReturn, kVoid, {});
}

// A phi or a select is a float if one of its sources is. The second sweep is for back edges.
void Selector::choose_types() {
  const bool avoids_int64 = has_only_doubles(shader_);
  for (unsigned sweep = 0; sweep < 2; ++sweep) {
    for (const nir::Value value : values(shader_)) {
      const Op op = shader_.op(value);
      bool& is_real = selected_[value].is_real;
      if (op == Op::select || info(op).is(nir::kTraitPhi)) {
        is_real |= avoids_int64 && shader_.type(value).bits() == 64;
        for (const nir::Value source : shader_.sources(value)) is_real |= selected_[source].is_real;
      } else if (info(op).immediate == nir::Immediate::reduction) {
        is_real = gives_real(shader_[value].reduction().op);
      } else {
        is_real = gives_real(op) && is_native(shader_.type(value).bits());
      }
    }
  }
}

// What the whole shader uses, and so must be in the first block.
void Selector::start() {
  if (shader_.ops().contains(Op::load_private) || shader_.ops().contains(Op::store_private)) {
    const uint32_t words = div_round_up(shader_.interface.private_arrays[0].bytes, 4);
    const Type array = module_.array_of(kI32, std::max(words, 1U));
    private_cells_ = emit(ll::kAlloca, module_.pointer_to(array), {i32(1)});
  }
  if (const Resource* buffer = resources_.push_constants()) {
    push_constants_ = resources_.create_handle(*buffer, kNoValue);
  }
  if (const Resource* buffer = resources_.dispatch()) {
    dispatch_ = resources_.create_handle(*buffer, kNoValue);
  }
  if (shader_.ops().contains(Op::subgroup_id)) wave_index_ = number_waves();
}

void Selector::select(nir::Value value) {
  const nir::Instr& instr = shader_[value];
  const nir::OpInfo& op_info = info(instr.op);
  is_exact_ = instr.exact;
  if (instr.op == Op::vec || instr.op == Op::join_words) return;  // Each user takes what it needs.
  if (op_info.is(nir::kTraitAlu)) return define(value, select_alu(value));
  if (op_info.is(nir::kTraitMarker)) return select_marker(value);
  if (op_info.is(nir::kTraitImage)) return select_image(value);
  if (op_info.is(nir::kTraitSubgroup)) return select_wave_op(value);
  if (op_info.immediate == nir::Immediate::access) return select_access(value);

  const auto dispatch_word = [&](uint32_t row) {
    return member(load_row(*resources_.dispatch(), dispatch_, i32(row)), instr.immediate());
  };
  switch (instr.op) {
    case Op::extract: {
      const nir::Value vector = shader_.source(value, 0);
      return define(value, selected_[vector].structure
                               ? member_of(vector, instr.immediate())
                               : component(vector, instr.immediate(), false));
    }
    case Op::descriptor:
      return define(value, resources_.create_handle(resources_.of(value), integer(instr.words[0])));
    case Op::buffer_size:
      return define_members(value,
                            call(dx::kGetDimensions, kVoid, {integer(instr.words[0]), kNoValue}));
    case Op::barrier:
      return barrier(instr.barrier());
    case Op::local_id:
      return define(value, call(dx::kThreadIdInGroup, kI32, {i32(instr.immediate())}));
    case Op::workgroup_id: {
      const Value id = call(dx::kGroupId, kI32, {i32(instr.immediate())});
      return define(value, layout_.dispatch_base
                               ? binary(ll::kAdd, id, dispatch_word(kBaseWorkgroupRow))
                               : id);
    }
    case Op::workgroup_count:
      return define(value, dispatch_word(kWorkgroupCountRow));
    default:
      refuse(value);
  }
}

// Only nir that a person has written gets here.
void Selector::refuse(nir::Value value) const {
  fail(ErrorKind::unsupported, "the dxil target has no instruction for {}",
       info(shader_.op(value)).name);
}

bool Selector::is_native(unsigned bits) const {
  return bits != 8 && (bits != 16 || program_.model >= kWith16Bits);
}

Type Selector::type_for(unsigned bits, bool real) const {
  if (bits == 1) return kI1;
  if (bits == 64) return real ? kDouble : kI64;
  if (bits == 16 && is_native(bits)) return real ? kHalf : kI16;
  return real ? kFloat : kI32;
}

Type Selector::own_type(nir::Value value) const {
  return type_for(shader_.type(value).bits(), selected_[value].is_real);
}

Value Selector::as(nir::Value value, bool real) {
  const nir::Instr& instr = shader_[value];
  const Type type = type_for(instr.type.bits(), real);
  if (instr.op == Op::constant) return module_.constant(type, instr.bits());
  // The validator refuses arithmetic on undef, even where the result does not matter.
  if (instr.op == Op::undef) return module_.constant(type, 0);
  Held& held = selected_[value].held[real];
  if (held.value && open_regions_[held.region]) return held.value;
  const Value other = selected_[value].held[!real].value;
  held = {instr.op == Op::join_words ? join_words(value, real) : cast(other, type), region_};
  return held.value;
}

Value Selector::component(nir::Value vector, unsigned index, bool real) {
  if (shader_.op(vector) == Op::vec) return as(shader_.source(vector, index), real);
  if (!selected_[vector].structure) return as(vector, real);
  return cast(member_of(vector, index), type_for(shader_.type(vector).bits(), real));
}

Value Selector::cast(Value value, Type type) {
  SCORIA_ASSERT(value);
  return type_of(value) == type ? value : emit(ll::kBitCast, type, {value});
}

void Selector::define(nir::Value value, Value result) {
  selected_[value].held[is_real(type_of(result))] = {result, region_};
}

void Selector::define_members(nir::Value value, Value structure) {
  if (shader_.type(value).components() == 1) return define(value, member(structure, 0));
  selected_[value].structure = structure;
}

Value Selector::member_of(nir::Value vector, unsigned index) {
  constexpr unsigned kLayers = 2;
  constexpr uint32_t kCubeFaces = 6;
  const Value found = member(selected_[vector].structure, index);
  return selected_[vector].counts_faces && index == kLayers
             ? binary(ll::kUDiv, found, i32(kCubeFaces))
             : found;
}

Value Selector::member(Value structure, unsigned index) {
  const std::span<const Type> members = module_[type_of(structure)].parts;
  SCORIA_ASSERT(index < members.size());
  Instruction& instruction = module_.append(ll::kExtractValue, members[index], {&structure, 1});
  instruction.member = static_cast<uint8_t>(index);
  return instruction.result;
}

Value Selector::emit(const Opcode& opcode, Type type, std::initializer_list<Value> operands) {
  Instruction& instruction = module_.append(opcode, type, operands);
  instruction.precise = is_exact_;
  return instruction.result;
}

Value Selector::call(const Intrinsic& intrinsic, Type overload, std::span<const Value> arguments) {
  program_.has_wave_ops |= intrinsic.is_wave_op();
  program_.has_double_fma |= &intrinsic == &dx::kFma;
  const bool is_precise = is_exact_ && is_real(overload);
  if (is_precise && !module_.precise_node)
    module_.precise_node = module_.tuple({module_.number(1)});
  Instruction& instruction = intrinsics_.call(intrinsic, overload, arguments);
  instruction.precise = is_precise;
  return instruction.result;
}

}  // namespace scoria::dxil
