// The instructions that sample, read, write and query images.
#include "compiler/vtn/images.h"

#include <algorithm>

#include "compiler/vtn/topics.h"
#include "util/bits.h"

namespace scoria::vtn {

struct TexelPlace {
  ImageHandles handles;
  std::array<Value, 4> coordinates = {};
  Value sample = kNoValue;
};

namespace {

using nir::Dimension;
using nir::kWord;
using nir::Op;
using Vector = std::array<Value, kMaxComponents>;

constexpr uint32_t kCoordinateWord = 4;

// Fills `words` from a scalar or vector, which may have more components.
void read_words(Context& context, uint32_t id, Base base, std::span<Value> words) {
  const Operand operand = context.operand(id);
  if (as_vector(*operand.type, base).components < words.size()) {
    malformed("expected {} components but found {}", words.size(), describe(*operand.type));
  }
  for (uint32_t i = 0; i < words.size(); ++i) {
    words[i] = resize(context.builder, base == Base::real ? Op::f2f : Op::i2i, kWord, operand[i]);
  }
}

unsigned coordinate_count(Op op, ImageShape shape) {
  return coordinate_count(op,
                          nir::ImageAccess{.dimension = shape.dimension, .arrayed = shape.arrayed});
}

bool has_levels(ImageShape shape) {
  return !shape.is_storage && !shape.multisampled && shape.dimension != Dimension::buffer;
}

// The ids that follow the mask of image operands; 0 for one that is absent.
struct ImageOperands {
  uint32_t mask = 0;
  uint32_t bias = 0;
  uint32_t lod = 0;
  uint32_t ddx = 0;
  uint32_t ddy = 0;
  uint32_t offset = 0;
  uint32_t offsets = 0;
  uint32_t sample = 0;
  uint32_t min_lod = 0;

  ImageOperands(Instruction instruction, uint32_t word) {
    if (word < instruction.size()) mask = instruction[word];
    const auto next = [&] { return instruction.at(++word); };
    for_each_bit(mask, [&](unsigned bit) {
      // clang-format off
      switch (bit) {
        case spv::ImageOperandsBiasShift:         bias = next(); break;
        case spv::ImageOperandsLodShift:          lod = next(); break;
        case spv::ImageOperandsGradShift:         ddx = next(); ddy = next(); break;
        case spv::ImageOperandsConstOffsetShift:
        case spv::ImageOperandsOffsetShift:       offset = next(); break;
        case spv::ImageOperandsConstOffsetsShift:
        case spv::ImageOperandsOffsetsShift:      offsets = next(); break;
        case spv::ImageOperandsSampleShift:       sample = next(); break;
        case spv::ImageOperandsMinLodShift:       min_lod = next(); break;
        case spv::ImageOperandsMakeTexelAvailableShift:
        case spv::ImageOperandsMakeTexelVisibleShift: next(); break;
        case spv::ImageOperandsNonPrivateTexelShift:
        case spv::ImageOperandsVolatileTexelShift:
        case spv::ImageOperandsSignExtendShift:
        case spv::ImageOperandsZeroExtendShift:
        case spv::ImageOperandsNontemporalShift:  break;
        default: unsupported("the image operand {:#x} is not supported", 1U << bit);
      }
      // clang-format on
    });
  }

  void apply_flags(ImageHandles& handles) const {
    constexpr uint32_t kCoherentTexel =
        uint32_t{spv::ImageOperandsMakeTexelAvailableMask} | spv::ImageOperandsMakeTexelVisibleMask;
    Qualifiers& qualifiers = handles.image.qualifiers;
    if (mask & kCoherentTexel) qualifiers |= kCoherent;
    if (mask & spv::ImageOperandsVolatileTexelMask) qualifiers |= kVolatile;
    if (mask & spv::ImageOperandsNontemporalMask) qualifiers |= kNontemporal;
    if (handles.shape.texel == nir::Texel::real) return;
    if (mask & spv::ImageOperandsSignExtendMask) handles.shape.texel = nir::Texel::sint;
    if (mask & spv::ImageOperandsZeroExtendMask) handles.shape.texel = nir::Texel::uint;
  }
};

// How an instruction with a sampler takes its operands.
struct Sampling {
  Op op;
  bool compares = false;
  bool projects = false;
};

class ImageInstruction {
 public:
  ImageInstruction(Context& context, Instruction instruction)
      : context_(context), builder_(context.builder), instruction_(instruction) {}

  void translate() {
    constexpr Op kImplicit = Op::image_sample_implicit;
    // clang-format off
    switch (instruction_.opcode()) {
      case spv::OpImageSampleImplicitLod:         return sample({kImplicit});
      case spv::OpImageSampleExplicitLod:         return sample({Op::image_sample});
      case spv::OpImageSampleDrefImplicitLod:     return sample({kImplicit, true});
      case spv::OpImageSampleDrefExplicitLod:     return sample({Op::image_sample, true});
      case spv::OpImageSampleProjImplicitLod:     return sample({kImplicit, false, true});
      case spv::OpImageSampleProjExplicitLod:     return sample({Op::image_sample, false, true});
      case spv::OpImageSampleProjDrefImplicitLod: return sample({kImplicit, true, true});
      case spv::OpImageSampleProjDrefExplicitLod: return sample({Op::image_sample, true, true});
      case spv::OpImageGather:                    return gather(false);
      case spv::OpImageDrefGather:                return gather(true);
      case spv::OpImageFetch:
      case spv::OpImageRead:                      return read();
      case spv::OpImageWrite:                     return write();
      case spv::OpImageQuerySize:
      case spv::OpImageQuerySizeLod:              return query_size();
      case spv::OpImageQueryLod:                  return query_lod();
      case spv::OpImageQueryLevels:               return query_count(Op::image_levels);
      case spv::OpImageQuerySamples:              return query_count(Op::image_samples);
      case spv::OpSampledImage:
      case spv::OpImage: return translate_handle_instruction(context_, instruction_);
      default:                                    refuse_instruction(instruction_);
    }
    // clang-format on
  }

 private:
  const ImageShape& shape() const { return handles_.shape; }
  unsigned axes() const { return axis_count(shape().dimension); }
  Base texel_base() const { return shape().texel == nir::Texel::real ? Base::real : Base::integer; }

  // kNoValue for an operand that is absent.
  Value scalar(uint32_t id, Base base) {
    Value value = kNoValue;
    if (id != 0) read_words(context_, id, base, {&value, 1});
    return value;
  }

  void begin(Op op, uint32_t image_id) {
    const bool has_sampler = takes_sampler(op);
    handles_ = read_handles(context_, image_id,
                            has_sampler ? Type::Kind::sampled_image : Type::Kind::image);
    if (has_sampler && !has_levels(shape())) malformed("such an image cannot be sampled");
    if (info(op).is(nir::kTraitQuads)) context_.require_stage(Stage::fragment);
    operation_.op = op;
  }

  Vector emit(unsigned components) {
    Vector results = {};
    if (components != 0) operation_.type = nir::Type(32, components);
    emit_image_op(context_, handles_, operation_, results.data());
    return results;
  }

  void define(Base base, unsigned available, const Vector& words) {
    const Type& type = context_.value_type(instruction_[1]);
    const Numeric result = as_vector(type, base);
    if (result.components > available) malformed("the result cannot be {}", describe(type));
    Value* values = context_.allocate(type);
    const Op extension = shape().texel == nir::Texel::sint ? Op::i2i : Op::u2u;
    for (unsigned i = 0; i < result.components; ++i) {
      values[i] =
          resize(builder_, base == Base::real ? Op::f2f : extension, result.scalar(), words[i]);
    }
    context_.define(instruction_[2], type, values);
  }

  void read_filtering_operands(Sampling how, const ImageOperands& operands) {
    operands.apply_flags(handles_);
    const unsigned count = coordinate_count(how.op, shape());
    if (how.projects && (shape().arrayed || shape().dimension == Dimension::cube)) {
      malformed("the coordinates of such an image cannot be projected");
    }
    std::array<Value, 4>& coordinates = operation_.coordinates;
    read_words(context_, instruction_[kCoordinateWord], Base::real,
               std::span(coordinates).first(count + how.projects));
    if (how.compares)
      read_words(context_, instruction_[kCoordinateWord + 1], Base::real, {&operation_.compare, 1});
    if (operands.offset)
      read_words(context_, operands.offset, Base::integer,
                 std::span(operation_.offset).first(axes()));
    if (!how.projects) return;
    const Value factor = builder_.frcp(std::exchange(coordinates[count], kNoValue));
    for (unsigned i = 0; i < count; ++i) coordinates[i] = builder_.fmul(coordinates[i], factor);
    if (how.compares) operation_.compare = builder_.fmul(operation_.compare, factor);
  }

  void sample(Sampling how) {
    begin(how.op, instruction_[3]);
    const ImageOperands operands(instruction_, kCoordinateWord + 1 + how.compares);
    read_filtering_operands(how, operands);
    operation_.min_lod = scalar(operands.min_lod, Base::real);
    if (how.op == Op::image_sample_implicit) {
      operation_.bias = scalar(operands.bias, Base::real);
      if (handles_.is_non_uniform()) make_gradients_explicit();
    } else if (operands.lod) {
      operation_.lod = scalar(operands.lod, Base::real);
    } else {
      if (!operands.ddx) malformed("it has neither a Lod nor a Grad");
      read_words(context_, operands.ddx, Base::real, std::span(operation_.ddx).first(axes()));
      read_words(context_, operands.ddy, Base::real, std::span(operation_.ddy).first(axes()));
    }
    const unsigned components = how.compares ? 1 : kMaxComponents;
    define(texel_base(), components, emit(components));
  }

  // The loop over the descriptors would take the quads apart.
  void make_gradients_explicit() {
    const Value bias = std::exchange(operation_.bias, kNoValue);
    const Value factor = bias ? builder_.fexp2(bias) : kNoValue;
    const auto biased = [&](Value step) { return factor ? builder_.fmul(step, factor) : step; };
    for (unsigned i = 0; i < axes(); ++i) {
      operation_.ddx[i] = biased(builder_.ddx_coarse(operation_.coordinates[i]));
      operation_.ddy[i] = biased(builder_.ddy_coarse(operation_.coordinates[i]));
    }
    operation_.op = Op::image_sample;
  }

  void gather(bool compares) {
    begin(Op::image_gather, instruction_[3]);
    const ImageOperands operands(instruction_, kCoordinateWord + 2);
    if (operands.bias || operands.lod) unsupported("a gather takes no Bias or Lod");
    read_filtering_operands({Op::image_gather, compares}, operands);
    const uint32_t component =
        compares ? 0 : context_.constant_integer(instruction_[kCoordinateWord + 1]);
    if (component >= kMaxComponents) malformed("a texel has no component {}", component);
    operation_.access.components = 1U << component;
    define(texel_base(), kMaxComponents,
           operands.offsets ? gather_apart(operands.offsets) : emit(kMaxComponents));
  }

  // Each offset moves the footprint, of which the last texel has the lowest coordinates.
  Vector gather_apart(uint32_t offsets_id) {
    const Operand offsets = context_.operand(offsets_id);
    if (offsets.type->kind != Type::Kind::array || offsets.type->length != kMaxComponents ||
        axes() != 2) {
      malformed("a 2D image takes an array of 4 offsets");
    }
    require_type(*offsets.type->element, kInteger32.with(2));
    Vector texels = {};
    for (unsigned i = 0; i < kMaxComponents; ++i) {
      operation_.offset = {offsets[2 * i], offsets[2 * i + 1]};
      texels[i] = emit(kMaxComponents).back();
    }
    return texels;
  }

  void read_texel_place(uint32_t coordinate_id, const ImageOperands& operands) {
    operands.apply_flags(handles_);
    const unsigned count = coordinate_count(operation_.op, shape());
    read_words(context_, coordinate_id, Base::integer,
               std::span(operation_.coordinates).first(count));
    if (shape().multisampled != (operands.sample != 0)) {
      malformed("a multisampled image takes a Sample, and no other does");
    }
    operation_.sample = scalar(operands.sample, Base::integer);
    if (has_levels(shape())) {
      operation_.lod = operands.lod ? scalar(operands.lod, Base::integer) : builder_.u32(0);
    } else if (operands.lod && shape().is_storage) {
      unsupported("a storage image takes no Lod");
    }
    if (!operands.offset) return;
    Vector offset = {};
    read_words(context_, operands.offset, Base::integer, std::span(offset).first(axes()));
    for (unsigned i = 0; i < axes(); ++i) {
      operation_.coordinates[i] = builder_.iadd(operation_.coordinates[i], offset[i]);
    }
  }

  void read() {
    begin(Op::image_fetch, instruction_[3]);
    if (shape().is_storage) operation_.op = Op::image_load;
    read_texel_place(instruction_[kCoordinateWord],
                     ImageOperands(instruction_, kCoordinateWord + 1));
    if (shape().is_attachment) move_to_this_fragment();
    define(texel_base(), kMaxComponents, emit(kMaxComponents));
  }

  // With multiview, each view has its layer of an input attachment.
  void move_to_this_fragment() {
    context_.require_stage(Stage::fragment);
    for (const unsigned axis : {0, 1}) {
      const Value pixel = builder_.f2i(kWord, builder_.frag_coord(axis));
      operation_.coordinates[axis] = builder_.iadd(pixel, operation_.coordinates[axis]);
    }
    handles_.shape.arrayed = context_.options.graphics->view_mask != 0;
    operation_.coordinates[2] = shape().arrayed ? builder_.view_index() : kNoValue;
  }

  void write() {
    constexpr uint32_t kMaskWord = 4;
    begin(Op::image_store, instruction_[1]);
    if (!shape().is_storage) malformed("only a storage image can be written");
    read_texel_place(instruction_[2], ImageOperands(instruction_, kMaskWord));
    const Operand texel = context_.operand(instruction_[3]);
    as_vector(*texel.type, texel_base());
    const Op extension = shape().texel == nir::Texel::sint ? Op::i2i : Op::u2u;
    Vector words = {};
    for (unsigned i = 0; i < texel.size(); ++i) {
      words[i] =
          resize(builder_, texel_base() == Base::real ? Op::f2f : extension, kWord, texel[i]);
    }
    operation_.data = builder_.vec({words.data(), texel.size()});
    emit(0);
  }

  void query_size() {
    begin(Op::image_size, instruction_[3]);
    if (has_levels(shape())) {
      const bool has_lod = instruction_.opcode() == spv::OpImageQuerySizeLod;
      operation_.lod = has_lod ? context_.index(instruction_[4]) : builder_.u32(0);
    }
    const unsigned count = (shape().dimension == Dimension::cube ? 2 : axes()) + shape().arrayed;
    define(Base::integer, count, emit(count));
  }

  void query_lod() {
    begin(Op::image_query_lod, instruction_[3]);
    read_words(context_, instruction_[kCoordinateWord], Base::real,
               std::span(operation_.coordinates).first(axes()));
    define(Base::real, 2, emit(2));
  }

  void query_count(Op op) {
    begin(op, instruction_[3]);
    define(Base::integer, 1, emit(1));
  }

  Context& context_;
  Builder& builder_;
  Instruction instruction_;
  ImageHandles handles_;
  nir::ImageOperation operation_;
};

}  // namespace

void translate_image(Context& context, Instruction instruction) {
  ImageInstruction(context, instruction).translate();
}

void translate_texel_pointer(Context& context, Instruction instruction) {
  const Type& type = context.type(instruction[1]);
  if (type.kind != Type::Kind::pointer || type.is_value)
    malformed("the result is not a pointer into an image");
  TexelPlace& place = *context.arena.create<TexelPlace>();
  place.handles = handles_behind(context, context.pointer(instruction[3]));
  const ImageShape shape = place.handles.shape;
  if (!shape.is_storage) malformed("only a storage image has pointers to its texels");
  require_type(*type.element, shape.texel == nir::Texel::real ? kReal32 : kInteger32);
  read_words(context, instruction[kCoordinateWord], Base::integer,
             std::span(place.coordinates).first(coordinate_count(Op::image_atomic, shape)));
  if (shape.multisampled) place.sample = context.index(instruction[kCoordinateWord + 1]);

  Storage* storage = context.arena.create<Storage>(
      Storage{instruction[2], type.storage_class, type.element, Space::texel});
  storage->texel = &place;
  context.define(instruction[2], type,
                 *context.arena.create<Pointer>(Pointer{storage, type.element}));
}

Value access_texel(Context& context, const Pointer& pointer, nir::ImageOperation operation) {
  const auto visible = [&](Value value) { return value ? context.visible(value) : kNoValue; };
  const TexelPlace& place = *pointer.storage->texel;
  std::transform(place.coordinates.begin(), place.coordinates.end(), operation.coordinates.begin(),
                 visible);
  operation.sample = visible(place.sample);
  ImageHandles handles = place.handles;
  handles.image.qualifiers |= pointer.qualifiers;
  handles.image.non_uniform |= pointer.non_uniform && !context.constant(handles.image.element);
  Value result = kNoValue;
  emit_image_op(context, handles, operation, &result);
  return result;
}

}  // namespace scoria::vtn
