// Operations among the fibers of a wave. What comes out in a shared register is copied at once, as
// no shared temp may leave its block.
#include <algorithm>

#include "adreno/ir3/isel/emitter.h"
#include "compiler/nir/evaluate.h"
#include "util/error.h"

namespace scoria::ir3::isel {

using enum isa::Opcode;

namespace {

// In the order of kScanOpcodes.
constexpr Op kScanOps[] = {Op::iadd, Op::imin, Op::imax, Op::umin, Op::umax, Op::iand,
                           Op::ior,  Op::ixor, Op::fadd, Op::fmul, Op::fmin, Op::fmax};
static_assert(std::size(kScanOps) == std::size(kScanOpcodes));

constexpr uint32_t kQuadLaneMask = 3;

}  // namespace

void Emitter::emit_subgroup(const Step& step) {
  const Value value = step.result;
  const Operand tested = with_modifiers(predicate(), step.predicate ? kNeg : 0);
  Operand& location = locations_[value].operand;
  switch (shader_.op(value)) {
    case Op::lane_id:
      location = fiber_id();
      break;
    case Op::elect:
      builder_.emit(kElect, {define_temp(value)}, {});
      break;
    case Op::any_lane:
      builder_.emit(kAny, {define_temp(value)}, {tested});
      break;
    case Op::ballot:
      emit_ballot(value, step.test == Test::all_fibers ? Operand() : tested);
      break;
    case Op::read_first:
      location = read_first(step.sources[0]);
      break;
    case Op::read_lane:
      location = read_lane(step.sources[0], step.sources[1]);
      break;
    case Op::shuffle:
      location = shuffle(step);
      break;
    case Op::quad_swizzle:
      location = swizzle_quad(in_register(operand(step.sources[0])), shader_[value].immediate());
      break;
    default:
      location = scan(value, in_register(operand(step.sources[0])));
  }
}

Temp Emitter::compute(Opcode opcode, std::initializer_list<Operand> operands, uint64_t payload,
                      RegClass reg_class) {
  const Temp result = program_.new_temp(reg_class);
  builder_.emit(opcode, {result}, operands, payload);
  return result;
}

Temp Emitter::fiber_id() {
  return output_.fiber_id ? output_.fiber_id : compute(getfiberid, {}, pack(MemoryFields()));
}

// Without a predicate, of all active fibers.
void Emitter::emit_ballot(Value value, Operand tested) {
  const unsigned count = shader_.type(value).components();
  const Operand mask = tested.is_undef() ? compute(movmsk, {}, 0, shared_class(count))
                                         : compute(kBallot, {tested}, 0, shared_class(count));
  const std::span<Definition> words = program_.arena().array<Definition>(count);
  for (Definition& word : words) word = program_.new_temp(shared_class());
  builder_.emit(backend::kSplit, words, {&mask, 1});
  for (Definition& word : words) word = copy(word, false);
  locations_[value] = {collect(words), words.data()};
}

Operand Emitter::read_first(Source data) {
  if (data.is_constant() || !facts_.is_divergent(data.value)) return operand(data);
  return copy(compute(mov, {in_register(operand(data))}, move_payload(false), shared_class()),
              false);
}

Operand Emitter::read_lane(Source data, Source lane) {
  if (data.is_constant() || !facts_.is_divergent(data.value)) return operand(data);
  const Operand wanted = alu_operand(lane, info(cmps_s), info(cmps_s).sources[1], false);
  const Temp words = in_register(operand(data));
  compare(isa::Condition::eq, fiber_id(), wanted);
  return copy(compute(kReadWhere, {predicate(), words}, 0, shared_class()), false);
}

void Emitter::compare(isa::Condition condition, Operand first, Operand second) {
  builder_.emit(cmps_s, {predicate()}, {first, second}, pack(AluFields{.condition = condition}));
}

Operand Emitter::shuffle(const Step& step) {
  const auto [data, second, unused] = step.sources;
  if (data.is_constant() || !facts_.is_divergent(data.value)) return operand(data);
  if (step.exchange == Exchange::broadcast) return read_lane(data, second);
  const Temp words = in_register(operand(data));
  if (step.exchange == Exchange::any)
    return shuffle_by_distances(words, in_register(operand(second)));
  const Operand distance = second.is_constant() ? immediate(second.bits % program_.wave_size)
                                                : in_register(operand(second));
  const isa::Shuffle mode = step.exchange == Exchange::butterfly ? isa::Shuffle::butterfly
                            : step.exchange == Exchange::up      ? isa::Shuffle::rotate_up
                                                                 : isa::Shuffle::rotate_down;
  return compute(shfl, {words, distance}, pack(MemoryFields{.shuffle = mode}));
}

// A trip for each distance that occurs. No fiber leaves early, as others may still have to read it:
// one that has its result gets a negative distance instead.
Temp Emitter::shuffle_by_distances(Temp data, Temp lane) {
  const Temp difference = compute(sub_u, {lane, fiber_id()});
  const Temp first_distance = compute(and_b, {difference, immediate(program_.wave_size - 1)});
  const Temp done = copy(immediate(UINT32_MAX), false);
  const Temp distance = program_.new_temp(full_class());
  const Temp found = program_.new_temp(full_class());
  builder_.begin_loop();
  const uint32_t distance_phi = builder_.add_loop_phi(distance, first_distance);
  const uint32_t found_phi = builder_.add_loop_phi(found, data);

  compare(isa::Condition::ge, distance, immediate(0));
  const Temp served = compute(kReadWhere, {predicate(), distance}, 0, shared_class());
  const Temp moved =
      compute(shfl, {data, served}, pack(MemoryFields{.shuffle = isa::Shuffle::rotate_down}));
  const Temp is_served =
      compute(cmps_s, {distance, served}, pack(AluFields{.condition = isa::Condition::eq}));
  const Operand next_found = compute(sel_b32, {moved, is_served, found});
  const Temp next_distance = compute(sel_b32, {done, is_served, distance});
  compare(isa::Condition::lt, next_distance, immediate(0));
  builder_.break_if(builder_.branch({predicate()}, {.test = Test::all_fibers}), false);

  builder_.set_loop_phi_source(distance_phi, next_distance);
  builder_.set_loop_phi_source(found_phi, next_found);
  builder_.end_loop();
  const Temp result = program_.new_temp(full_class());
  builder_.add_exit_phi(result, {&next_found, 1});
  return result;
}

// Lowering has left the patterns that flip bits of a lane's number, and those that name one lane.
Temp Emitter::swizzle_quad(Temp data, uint32_t pattern) {
  constexpr Opcode kSwaps[] = {quad_shuffle_horiz, quad_shuffle_vert, quad_shuffle_diag};
  const uint32_t first = pattern & kQuadLaneMask;
  if (first == (pattern >> 2 & kQuadLaneMask)) {
    return compute(quad_shuffle_brcst, {data, in_register(immediate(first))}, pack(MemoryFields()));
  }
  return first == 0 ? data : compute(kSwaps[first - 1], {data}, pack(MemoryFields()));
}

// Three broadcasts scan each cluster, if the GPU has them, and a loop carries the totals from one
// to the next.
Temp Emitter::scan(Value value, Temp data) {
  const Op kind = shader_.op(value);
  const Op op = shader_[value].reduction().op;
  const auto combine = std::find(std::begin(kScanOps), std::end(kScanOps), op) - kScanOps;
  SCORIA_ASSERT(combine < std::ssize(kScanOps) && kind != Op::clustered_reduce);
  const Opcode opcode = kScanOpcodes[combine];
  const Operand identity = immediate(low_word(nir::identity_of(op, 32)));

  Temp inclusive = data;
  Temp exclusive;
  const unsigned cluster = program_.gpu->can.has_getfiberid ? kClusterFibers : 1;
  for (unsigned size = 2; size <= cluster; size *= 2) {
    const Temp lower = compute(brcst_active, {inclusive, copy(identity, false)},
                               pack(MemoryFields{.offset = static_cast<int16_t>(size)}));
    inclusive = compute(opcode, {lower, inclusive});
    if (kind == Op::exclusive_scan)
      exclusive = exclusive ? compute(opcode, {lower, exclusive}) : lower;
  }
  const Temp total = program_.new_temp(shared_class());
  const Definition carry = Definition(program_.new_temp(full_class())).clobbering_early();
  const Definition scratch = Definition(program_.new_temp(full_class())).clobbering_early();
  builder_.emit(kScanClusters, {total, carry, scratch}, {inclusive, identity},
                pack(ScanFields{static_cast<uint8_t>(combine)}));
  if (kind == Op::reduce) return copy(total, false);
  if (kind == Op::exclusive_scan && cluster == 1) return carry.temp();
  return compute(opcode, {carry.temp(), exclusive ? exclusive : inclusive});
}

}  // namespace scoria::ir3::isel
