// The operations among the lanes of a subgroup, in terms of the few that nir has.
#include "compiler/nir/evaluate.h"
#include "compiler/vtn/lane_masks.h"
#include "compiler/vtn/topics.h"
#include "util/bits.h"

namespace scoria::vtn {
namespace {

using nir::kWord;
using nir::Op;

constexpr Numeric kBallot = kInteger32.with(4);
constexpr uint32_t kQuadSize = 4;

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
        masks_(context.builder, context.options.wide_subgroups),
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
      case spv::OpGroupNonUniformBallotFindLSB:    return give_integer(masks_.find_lowest(existing_in_mask()));
      case spv::OpGroupNonUniformBallotFindMSB:    return give_integer(masks_.find_highest(existing_in_mask()));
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

  // Combines a boolean over the active lanes that count for this one.
  Value vote(Op op, Value value, Op kind = Op::reduce) {
    if (op == Op::iand) value = builder_.inot(value);
    if (op == Op::ixor) return is_odd(builder_, masks_.count(voters(value, kind)));
    const Value any =
        kind == Op::reduce ? builder_.any_lane(value) : masks_.any(voters(value, kind));
    return op == Op::iand ? builder_.inot(any) : any;
  }

  LaneMask voters(Value value, Op kind) {
    const LaneMask mask = masks_.ballot(value);
    return kind == Op::reduce ? mask : masks_.both(mask, range_of(kind));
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
    const LaneMask mask = masks_.ballot(condition());
    for (uint32_t i = 0; i < type_.scalars; ++i) result_[i] = masks_.word(mask, i);
  }

  LaneMask mask_at(unsigned index) {
    return masks_.from_words(context_.operand(word(index), kBallot).scalars());
  }

  LaneMask existing_in_mask() {
    const LaneMask mask = mask_at(0);
    return masks_.both(mask, masks_.existing_lanes());
  }

  void test_bit(Value bit) { give(kBoolean, is_odd(builder_, masks_.word_from(mask_at(0), bit))); }

  void give_integer(Value value) {
    *result_ = resize(builder_, Op::u2u, as_scalar(type_, Base::integer).scalar(), value);
  }

  void count_bits() {
    const LaneMask mask = mask_at(1);
    give_integer(masks_.count(masks_.both(mask, range_of(reduction_kind()))));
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
        return cluster_size() >= masks_.most_lanes() ? Op::reduce : Op::clustered_reduce;
      default:
        unsupported("the operation {} is not supported",
                    enumerant_name(Enum::GroupOperation, word(0)));
    }
  }

  // The lanes that count for this one.
  LaneMask range_of(Op kind) {
    if (kind == Op::reduce) return masks_.existing_lanes();
    if (kind == Op::clustered_reduce) return masks_.this_cluster(cluster_size());
    return masks_.lower_lanes(kind == Op::inclusive_scan);
  }

  void combine(Combination how) {
    const Op kind = reduction_kind();
    const Operand operand = context_.operand(word(1), as_vector(type_, how.base));
    for (uint32_t i = 0; i < operand.size(); ++i) {
      result_[i] = how.base == Base::boolean ? vote(how.op, operand[i], kind)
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
  LaneMasks masks_;
  Instruction instruction_;
  uint32_t first_;  // The word after the scope.
  const Type& type_;
  Value* result_;
};

LaneMask subgroup_mask(LaneMasks& masks, uint32_t built_in) {
  // clang-format off
  switch (built_in) {
    case spv::BuiltInSubgroupEqMask: return masks.this_lane();
    case spv::BuiltInSubgroupGeMask: return masks.higher_lanes(true);
    case spv::BuiltInSubgroupGtMask: return masks.higher_lanes(false);
    case spv::BuiltInSubgroupLeMask: return masks.lower_lanes(true);
    default:                         return masks.lower_lanes(false);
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
  LaneMasks masks(context.builder, context.options.wide_subgroups);
  return masks.word(subgroup_mask(masks, built_in), component);
}

}  // namespace scoria::vtn
