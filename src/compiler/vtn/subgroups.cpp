// The operations among the lanes of a subgroup, in terms of the few that nir has.
#include "compiler/nir/evaluate.h"
#include "compiler/vtn/topics.h"
#include "util/bits.h"

namespace scoria::vtn {
namespace {

using nir::kWord;
using nir::Op;

constexpr nir::Type kMask(64);
constexpr Numeric kBallot = kInteger32.with(4);
constexpr uint32_t kMostLanes = 64;
constexpr uint32_t kQuadSize = 4;

Value existing_lanes(Builder& builder) {
  const Value size = builder.subgroup_size();
  const Value missing = builder.isub(builder.u32(kMostLanes), size);
  return builder.ushr(builder.constant(kMask, UINT64_MAX), missing);
}

Value shifted_to_this_lane(Builder& builder, uint64_t bits) {
  const Value lane = builder.lane_id();
  return builder.ishl(builder.constant(kMask, bits), lane);
}

Value lower_lanes(Builder& builder, bool with_this_one) {
  return builder.inot(shifted_to_this_lane(builder, UINT64_MAX << with_this_one));
}

Value higher_lanes(Builder& builder, bool with_this_one) {
  const Value lanes = shifted_to_this_lane(builder, UINT64_MAX << !with_this_one);
  return builder.iand(lanes, existing_lanes(builder));
}

Value ballot_component(Builder& builder, Value mask, uint32_t component) {
  if (component == 0) return builder.u2u(kWord, mask);
  return component == 1 ? builder.upper_word(mask) : builder.u32(0);
}

Value is_odd(Builder& builder, Value word) {
  const Value bit = builder.iand(word, builder.u32(1));
  return builder.ine(bit, builder.u32(0));
}

struct Combination {
  Base base;
  Op op;
};

Combination combination_of(Instruction instruction) {
  // clang-format off
  switch (instruction.opcode()) {
    case spv::OpGroupNonUniformIAdd:       return {Base::integer, Op::iadd};
    case spv::OpGroupNonUniformIMul:       return {Base::integer, Op::imul};
    case spv::OpGroupNonUniformSMin:       return {Base::integer, Op::imin};
    case spv::OpGroupNonUniformSMax:       return {Base::integer, Op::imax};
    case spv::OpGroupNonUniformUMin:       return {Base::integer, Op::umin};
    case spv::OpGroupNonUniformUMax:       return {Base::integer, Op::umax};
    case spv::OpGroupNonUniformBitwiseAnd: return {Base::integer, Op::iand};
    case spv::OpGroupNonUniformBitwiseOr:  return {Base::integer, Op::ior};
    case spv::OpGroupNonUniformBitwiseXor: return {Base::integer, Op::ixor};
    case spv::OpGroupNonUniformFAdd:       return {Base::real, Op::fadd};
    case spv::OpGroupNonUniformFMul:       return {Base::real, Op::fmul};
    case spv::OpGroupNonUniformFMin:       return {Base::real, Op::fmin};
    case spv::OpGroupNonUniformFMax:       return {Base::real, Op::fmax};
    case spv::OpGroupNonUniformLogicalAnd: return {Base::boolean, Op::iand};
    case spv::OpGroupNonUniformLogicalOr:  return {Base::boolean, Op::ior};
    case spv::OpGroupNonUniformLogicalXor: return {Base::boolean, Op::ixor};
    default:                               refuse_instruction(instruction);
  }
  // clang-format on
}

class SubgroupInstruction {
 public:
  // The instructions of the two KHR extensions have no scope.
  SubgroupInstruction(Context& context, Instruction instruction)
      : context_(context),
        builder_(context.builder),
        instruction_(instruction),
        first_(is_khr_subgroup_opcode(instruction.opcode()) ? 3 : 4),
        type_(context.value_type(instruction[1])),
        result_(context.allocate(type_)) {}

  void translate() {
    if (first_ == 4 && context_.constant_integer(instruction_.at(3)) != spv::ScopeSubgroup) {
      malformed("the scope is not Subgroup");
    }
    if (instruction_.opcode() != spv::OpGroupNonUniformElect) context_.require(kFeatureSubgroups);
    compute();
    context_.define(instruction_[2], type_, result_);
  }

 private:
  uint32_t word(unsigned index) const { return instruction_.at(first_ + index); }
  Value condition() { return context_.operand(word(0), kBoolean)[0]; }
  Value index() { return context_.index(word(1)); }

  void give(Numeric shape, Value value) {
    require_type(type_, shape);
    *result_ = value;
  }

  void compute() {
    // clang-format off
    switch (instruction_.opcode()) {
      case spv::OpGroupNonUniformElect:            return give(kBoolean, builder_.elect());
      case spv::OpSubgroupAllKHR:
      case spv::OpGroupNonUniformAll:              return give(kBoolean, vote(Op::iand, condition()));
      case spv::OpSubgroupAnyKHR:
      case spv::OpGroupNonUniformAny:              return give(kBoolean, vote(Op::ior, condition()));
      case spv::OpSubgroupAllEqualKHR:
      case spv::OpGroupNonUniformAllEqual:         return give(kBoolean, all_equal());
      case spv::OpSubgroupBallotKHR:
      case spv::OpGroupNonUniformBallot:           return ballot();
      case spv::OpGroupNonUniformInverseBallot:    return test_bit(builder_.lane_id());
      case spv::OpGroupNonUniformBallotBitExtract: return test_bit(index());
      case spv::OpGroupNonUniformBallotBitCount:   return count_bits();
      case spv::OpGroupNonUniformBallotFindLSB:    return find_bit(Op::find_lsb);
      case spv::OpGroupNonUniformBallotFindMSB:    return find_bit(Op::ufind_msb);
      case spv::OpSubgroupFirstInvocationKHR:
      case spv::OpGroupNonUniformBroadcastFirst:   return move({Op::read_first});
      case spv::OpSubgroupReadInvocationKHR:
      case spv::OpGroupNonUniformBroadcast:        return move({Op::read_lane, index()});
      case spv::OpGroupNonUniformShuffle:          return move({Op::shuffle, index()});
      case spv::OpGroupNonUniformShuffleXor:       return shuffle_relative(Op::ixor);
      case spv::OpGroupNonUniformShuffleUp:        return shuffle_relative(Op::isub);
      case spv::OpGroupNonUniformShuffleDown:      return shuffle_relative(Op::iadd);
      case spv::OpGroupNonUniformQuadBroadcast:    return quad_broadcast();
      case spv::OpGroupNonUniformQuadSwap:         return quad_swap();
      default:                                     return combine(combination_of(instruction_));
    }
    // clang-format on
  }

  // Combines a boolean over the active lanes, or over those of them that are in `range`.
  Value vote(Op op, Value value, Value range = kNoValue) {
    Value mask = builder_.ballot(op == Op::iand ? builder_.inot(value) : value);
    if (range) mask = builder_.iand(mask, range);
    if (op == Op::ixor) return is_odd(builder_, builder_.bit_count(mask));
    return builder_.emit(op == Op::iand ? Op::ieq : Op::ine, nir::kBool,
                         {mask, builder_.constant(kMask, 0)});
  }

  Operand data() {
    const Operand operand = context_.operand(word(0));
    if (operand.type->kind != Type::Kind::scalar && operand.type->kind != Type::Kind::vector) {
      malformed("expected a scalar or vector but found {}", describe(*operand.type));
    }
    return operand;
  }

  Value all_equal() {
    const ExactScope exact(builder_);
    const Operand operand = data();
    const Base base = operand.numeric().base;
    Op differs = base == Base::real ? Op::fneu : Op::ine;
    if (base == Base::boolean) differs = Op::ixor;
    Value any = kNoValue;
    for (const Value value : operand.scalars()) {
      const Value other =
          builder_.emit(differs, nir::kBool, {value, moved({Op::read_first}, value)});
      any = any ? builder_.ior(any, other) : other;
    }
    return builder_.inot(vote(Op::ior, any));
  }

  void ballot() {
    require_type(type_, kBallot);
    const Value mask = builder_.ballot(condition());
    for (uint32_t i = 0; i < type_.scalars; ++i) result_[i] = ballot_component(builder_, mask, i);
  }

  Value mask_at(unsigned index) {
    const Operand words = context_.operand(word(index), kBallot);
    return builder_.join_words(words[0], words[1]);
  }

  void test_bit(Value bit) {
    give(kBoolean, is_odd(builder_, builder_.u2u(kWord, builder_.ushr(mask_at(0), bit))));
  }

  void give_integer(Value value) {
    *result_ = resize(builder_, Op::u2u, as_scalar(type_, Base::integer).scalar(), value);
  }

  void find_bit(Op op) {
    const Value mask = mask_at(0);
    give_integer(builder_.emit(op, kWord, {builder_.iand(mask, existing_lanes(builder_))}));
  }

  void count_bits() {
    const Op kind = reduction_kind();
    const Value mask = mask_at(1);
    const Value range = kind == Op::reduce ? existing_lanes(builder_) : range_of(kind);
    give_integer(builder_.bit_count(builder_.iand(mask, range)));
  }

  // One of nir's ops that fetch a word from another lane.
  struct Move {
    Op op;
    Value lane = kNoValue;
    uint32_t immediate = 0;
  };

  Value moved(Move how, Value value) {
    const auto fetch = [&](Value word) {
      const Value sources[] = {word, how.lane};
      return builder_.emit({how.op, kWord, {sources, how.lane ? 2U : 1U}, how.immediate});
    };
    const nir::Type type = builder_.type_of(value);
    if (type == nir::kBool) {
      const Value one = builder_.u32(1);
      const Value fetched = fetch(builder_.select(value, one, builder_.u32(0)));
      return builder_.ine(fetched, builder_.u32(0));
    }
    const Value low = fetch(resize(builder_, Op::u2u, kWord, value));
    if (type.bits() == 64) return builder_.join_words(low, fetch(builder_.upper_word(value)));
    return resize(builder_, Op::u2u, type, low);
  }

  void move(Move how) {
    const Operand operand = data();
    require_type(type_, operand.numeric());
    for (uint32_t i = 0; i < operand.size(); ++i) result_[i] = moved(how, operand[i]);
  }

  void shuffle_relative(Op op) {
    move({Op::shuffle, builder_.emit(op, kWord, {builder_.lane_id(), index()})});
  }

  Value first_lane_of_cluster(uint32_t size) {
    const Value lane = builder_.lane_id();
    return builder_.iand(lane, builder_.u32(-size));
  }

  static constexpr uint32_t kEachQuadLane = 0b01'01'01'01;

  void quad_broadcast() {
    const Value lane = index();
    if (const std::optional<uint64_t> known = context_.constant(lane)) {
      return move({Op::quad_swizzle, kNoValue, low_word(*known) % kQuadSize * kEachQuadLane});
    }
    move({Op::shuffle, builder_.ior(first_lane_of_cluster(kQuadSize), lane)});
  }

  // The three directions flip the low bit of a lane's number, the high bit, and both.
  void quad_swap() {
    constexpr uint32_t kOwnLanes = 0b11'10'01'00;
    const uint32_t direction = context_.constant_integer(word(1));
    if (direction > 2) malformed("the direction {} is not 0, 1 or 2", direction);
    move({Op::quad_swizzle, kNoValue, kOwnLanes ^ (direction + 1) * kEachQuadLane});
  }

  uint32_t cluster_size() {
    const uint32_t size = context_.constant_integer(word(2));
    if (!std::has_single_bit(size)) malformed("the cluster size {} is not a power of two", size);
    return size;
  }

  Op reduction_kind() {
    switch (word(0)) {
      case spv::GroupOperationReduce:
        return Op::reduce;
      case spv::GroupOperationInclusiveScan:
        return Op::inclusive_scan;
      case spv::GroupOperationExclusiveScan:
        return Op::exclusive_scan;
      case spv::GroupOperationClusteredReduce:
        return cluster_size() >= kMostLanes ? Op::reduce : Op::clustered_reduce;
      default:
        unsupported("the operation {} is not supported",
                    enumerant_name(Enum::GroupOperation, word(0)));
    }
  }

  // The lanes that count for this one; kNoValue for all.
  Value range_of(Op kind) {
    if (kind == Op::reduce) return kNoValue;
    if (kind != Op::clustered_reduce) return lower_lanes(builder_, kind == Op::inclusive_scan);
    const Value first = first_lane_of_cluster(cluster_size());
    return builder_.ishl(builder_.constant(kMask, low_mask(cluster_size())), first);
  }

  void combine(Combination how) {
    const Op kind = reduction_kind();
    const Operand operand = context_.operand(word(1), as_vector(type_, how.base));
    for (uint32_t i = 0; i < operand.size(); ++i) {
      result_[i] = how.base == Base::boolean ? vote(how.op, operand[i], range_of(kind))
                                             : combine_numbers(kind, how, operand[i]);
    }
  }

  Value combine_numbers(Op kind, Combination how, Value value) {
    const auto cluster = static_cast<uint16_t>(kind == Op::clustered_reduce ? cluster_size() : 0);
    if (cluster == 1) return value;
    const auto immediate = std::bit_cast<uint32_t>(nir::Reduction{how.op, cluster});
    const nir::Type type = builder_.type_of(value);
    if (type.bits() >= 32) return builder_.emit(kind, type, {value}, immediate);

    const bool is_signed = how.op == Op::imin || how.op == Op::imax;
    const Op conversion = how.base == Base::real ? Op::f2f : is_signed ? Op::i2i : Op::u2u;
    Value wide = builder_.emit(kind, kWord, {builder_.emit(conversion, kWord, {value})}, immediate);
    if (is_signed && kind == Op::exclusive_scan) {  // The wide identity would not survive.
      const int64_t identity = sign_extend(nir::identity_of(how.op, type.bits()), type.bits());
      wide = builder_.emit(how.op, kWord, {wide, builder_.u32(static_cast<uint32_t>(identity))});
    }
    return builder_.emit(conversion, type, {wide});
  }

  Context& context_;
  Builder& builder_;
  Instruction instruction_;
  uint32_t first_;  // The word after the scope.
  const Type& type_;
  Value* result_;
};

Value subgroup_mask(Builder& builder, uint32_t built_in) {
  // clang-format off
  switch (built_in) {
    case spv::BuiltInSubgroupEqMask: return shifted_to_this_lane(builder, 1);
    case spv::BuiltInSubgroupGeMask: return higher_lanes(builder, true);
    case spv::BuiltInSubgroupGtMask: return higher_lanes(builder, false);
    case spv::BuiltInSubgroupLeMask: return lower_lanes(builder, true);
    default:                         return lower_lanes(builder, false);
  }
  // clang-format on
}

}  // namespace

bool is_khr_subgroup_opcode(spv::Op opcode) {
  return opcode == spv::OpSubgroupBallotKHR || opcode == spv::OpSubgroupFirstInvocationKHR ||
         opcode == spv::OpSubgroupAllKHR || opcode == spv::OpSubgroupAnyKHR ||
         opcode == spv::OpSubgroupAllEqualKHR || opcode == spv::OpSubgroupReadInvocationKHR;
}

void translate_subgroup(Context& context, Instruction instruction) {
  SubgroupInstruction(context, instruction).translate();
}

Value load_subgroup_mask(Context& context, uint32_t built_in, uint32_t component) {
  context.require(kFeatureSubgroups);
  return ballot_component(context.builder, subgroup_mask(context.builder, built_in), component);
}

}  // namespace scoria::vtn
