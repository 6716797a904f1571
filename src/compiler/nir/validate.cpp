// Walks the program with its own record of what is visible, trusting nothing of the builder's.
#include "compiler/nir/validate.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "compiler/nir/image.h"
#include "compiler/nir/io.h"

namespace scoria::nir {
namespace {

class Validator {
 public:
  explicit Validator(const Shader& shader) : shader_(shader), visible_(shader.size()) {}

  std::optional<Violation> run() {
    for (const uint32_t size : shader_.interface.workgroup_size) {
      require(kNoValue, size != 0, "the workgroup is empty");
    }
    for (const Value value : values(shader_)) {
      check_signature(value);
      if (violation_) return violation_;
      check_immediate(value);
      check_stage(value);
    }
    for (const Value value : values(shader_)) {
      if (violation_) return violation_;
      if (!info(shader_.op(value)).is(kTraitPlaceless)) walk(value);
    }
    require(kNoValue, regions_.empty(), "an if or a loop does not end");
    return violation_;
  }

 private:
  struct Region {
    Value marker;
    size_t first_definition;
    unsigned breaks = 0;
  };

  bool require(Value value, bool condition, std::string_view cause) {
    if (!condition && !violation_) {
      const std::string_view subject = value ? info(shader_.op(value)).name : "shader";
      violation_ = {value, fmt::format("{}: {}", subject, cause)};
    }
    return condition;
  }

  static bool fits(Size size, Type type, Type& same) {
    switch (size) {
      case Size::none:
        return type == Type();
      case Size::bit:
        return type == kBool;
      case Size::word:
        return type == kWord;
      case Size::double_word:
        return type == Type(64);
      case Size::same:
        if (same == Type()) same = type;
        return type == same && (type.components() == 1 || type == Type(16, 2));
      case Size::chosen:
        return type.components() == 1;
      default:
        return type != Type();
    }
  }

  void check_signature(Value value) {
    const OpInfo& op_info = info(shader_.op(value));
    const std::span<const Value> sources = shader_.sources(value);
    const Type type = shader_.type(value);
    const bool variadic = op_info.source_count == kVariadic;
    if (!require(value, variadic || sources.size() == op_info.source_count,
                 "the number of sources is wrong")) {
      return;
    }
    Type same;
    for (size_t i = 0; i < sources.size(); ++i) {
      const bool may_follow = shader_.op(value) == Op::loop_phi && i == 1;
      const uint32_t limit = may_follow ? shader_.size() : value;
      if (!require(value, sources[i] < limit, "a source is defined too late")) return;
      const Type source = shader_.type(sources[i]);
      if (!op_info.is(kTraitImage)) {
        require(value, variadic ? source == type.scalar() : fits(op_info.sources[i], source, same),
                "a source has the wrong type");
      }
      if (is_boolean(source)) check_boolean_source(value, i);
    }
    require(value, fits(op_info.result, type, same), "the result has the wrong type");
    check_sizes(value, same);
  }

  static bool is_boolean(Type type) { return type != Type() && type.bits() == 1; }
  static bool computes_booleans(Op op) { return info(op).is(kTraitAlu | kTraitPlaceless); }

  void check_boolean_source(Value value, size_t index) {
    const OpInfo& op_info = info(shader_.op(value));
    const bool is_named = op_info.source_count != kVariadic && op_info.sources[index] == Size::bit;
    require(value, !op_info.is(kTraitStore), "a boolean goes to memory");
    require(value, is_named || computes_booleans(shader_.op(value)), "it takes no boolean");
  }

  void check_sizes(Value value, Type same) {
    const Op op = shader_.op(value);
    const Type type = shader_.type(value);
    if (info(op).is(kTraitAlu) && !info(op).is(kTraitLogical)) {
      const bool makes_boolean = type == kBool && info(op).result != Size::bit;
      require(value, same != kBool && !makes_boolean, "it does not work on booleans");
    }
    if (info(op).is(kTraitPhi)) require(value, type.components() == 1, "it is a vector");
    if (info(op).is(kTraitLoad)) require(value, type.bits() != 1, "a boolean comes from memory");
    require(value, !is_boolean(type) || info(op).result == Size::bit || computes_booleans(op),
            "it does not give a boolean");
    if (op == Op::vec) {
      require(value, shader_.sources(value).size() == type.components(),
              "the number of sources is wrong");
    }
  }

  void check_immediate(Value value) {
    const Instr& instr = shader_[value];
    const OpInfo& op_info = info(instr.op);
    const uint32_t number = instr.immediate();
    if (op_info.immediate == Immediate::construct) {
      require(value, number < shader_.construct_count(), "its construct does not exist");
    } else if (op_info.immediate == Immediate::access) {
      const bool is_private = (op_info.reads | op_info.writes) & kStatePrivate;
      require(value, !is_private || instr.access().object < shader_.interface.private_arrays.size(),
              "its array does not exist");
      const bool is_atomic = instr.op == Op::atomic_buffer || instr.op == Op::atomic_global ||
                             instr.op == Op::atomic_shared;
      require(value, is_atomic == (instr.access().atomic != Atomic::none),
              "an atomic op must be given to an atomic, and to nothing else");
    } else if (op_info.immediate == Immediate::reduction) {
      check_reduction(value, instr.reduction());
    } else if (op_info.immediate == Immediate::image) {
      check_image(value);
    } else if (op_info.immediate == Immediate::slot) {
      require(value, has_location(instr.op, location_of(instr.slot())), "there is no such slot");
    } else if (instr.op == Op::barycentrics) {
      require(value, instr.type == Type(32, 2), "the result has the wrong type");
    } else if (instr.op == Op::load_formatted) {
      require(value, instr.type.components() <= 4, "the result has too many components");
    } else if (instr.op == Op::frag_coord || instr.op == Op::point_coord) {
      require(value, number < (instr.op == Op::frag_coord ? 4U : 2U), "there is no such component");
    } else if (instr.op == Op::descriptor) {
      require(value, number < shader_.interface.resources.size(), "its resource does not exist");
    } else if (instr.op == Op::extract) {
      const Type vector = shader_.type(shader_.source(value, 0));
      require(value, number < vector.components() && instr.type == vector.scalar(),
              "the vector has no such component");
    } else if (instr.op == Op::local_id || instr.op == Op::workgroup_id ||
               instr.op == Op::workgroup_count) {
      require(value, number < 3, "there is no such dimension");
    }
  }

  bool has_location(Op op, unsigned location) const {
    if (location < kUserLocations) return true;
    if (op == Op::load_attribute || location >= kLocationCount) return false;
    const bool leaves_a_pixel =
        op == Op::store_output && shader_.interface.stage == Stage::fragment;
    return leaves_a_pixel == (location >= kDepthLocation);
  }

  void check_image(Value value) {
    const Op op = shader_.op(value);
    const ImageAccess access = shader_[value].image();
    std::span<const Value> words = shader_.sources(value);
    if (!require(value, words.size() == source_count(op, access),
                 "the number of sources is wrong")) {
      return;
    }
    require(value, (op == Op::image_atomic) == (access.atomic != Atomic::none),
            "an atomic op must be given to an atomic, and to nothing else");
    if (access.lowered) return;
    words = words.subspan(takes_sampler(op) ? 2 : 1);
    const Type texel = shader_.type(op == Op::image_store ? words.back() : value);
    require(value, texel.bits() == 32 && texel.components() <= 4, "the texel has the wrong type");
    for (const Value source : words.first(words.size() - (op == Op::image_store))) {
      require(value, shader_.type(source) == kWord, "a source has the wrong type");
    }
    check_image_shape(value, op, access);
    check_image_operands(value, op, access);
  }

  void check_image_shape(Value value, Op op, ImageAccess access) {
    const Dimension dimension = access.dimension;
    const bool may_have_layers = dimension != Dimension::d3 && dimension != Dimension::buffer;
    require(value,
            (!access.arrayed || may_have_layers) &&
                (!access.multisampled || dimension == Dimension::d2),
            "there is no such image");
    const unsigned extents = dimension == Dimension::cube ? 2 : axis_count(dimension);
    const unsigned components = shader_.type(value).components();
    require(value,
            (op != Op::image_size || components <= extents + access.arrayed) &&
                (op != Op::image_query_lod || components <= 2),
            "the result has too many components");
  }

  void check_image_operands(Value value, Op op, ImageAccess access) {
    const unsigned axes = axis_count(access.dimension);
    const bool samples = op == Op::image_sample || op == Op::image_sample_implicit;
    const bool filters = samples || op == Op::image_gather;
    const bool names_texel = access.coordinate_count != 0 && !takes_sampler(op);
    const bool may_have_lod =
        op == Op::image_sample || op == Op::image_fetch || op == Op::image_size;
    const bool fits =
        access.coordinate_count == coordinate_count(op, access) &&
        (!access.gradient_count || (op == Op::image_sample && access.gradient_count == axes)) &&
        (!access.offset_count || (filters && access.offset_count == axes)) &&
        (!access.has_compare || filters) && (!access.has_min_lod || samples) &&
        (!access.has_bias || op == Op::image_sample_implicit) &&
        (!access.has_lod || may_have_lod) &&
        access.has_sample == (names_texel && access.multisampled);
    require(value, fits, "its operands do not suit the op or the image");
    require(value, op != Op::image_sample || access.has_lod != (access.gradient_count != 0),
            "it needs either a lod or gradients");
    require(value, op != Op::image_gather || std::has_single_bit<unsigned>(access.components),
            "it gathers one component");
  }

  void check_stage(Value value) {
    const Op op = shader_.op(value);
    const Stage stage = shader_.interface.stage;
    const bool is_vertex = op >= Op::vertex_index && op <= Op::load_attribute;
    const bool is_fragment = (op >= Op::frag_coord && op <= Op::terminate_if) ||
                             op == Op::image_sample_implicit || op == Op::image_query_lod;
    const bool is_graphics = op == Op::store_output || op == Op::view_index;
    require(value,
            (!is_vertex || stage == Stage::vertex) && (!is_fragment || stage == Stage::fragment) &&
                (!is_graphics || stage != Stage::compute),
            "this stage does not have it");
  }

  // A lowering may leave arithmetic between the stores.
  void check_output_order(Value value) {
    if (shader_.op(value) != Op::store_output) {
      const bool only_computes = !shader_.writes(value);
      require(value, next_output_ == 0 || only_computes, "it follows the store of an output");
      return;
    }
    require(value, regions_.empty(), "it stands in an if or a loop");
    require(value, shader_[value].slot() >= next_output_, "the slots are not in order");
    next_output_ = shader_[value].slot() + 1;
  }

  void check_reduction(Value value, Reduction reduction) {
    require(value,
            std::count(std::begin(kReductionOps), std::end(kReductionOps), reduction.op) != 0,
            "it cannot combine values with that op");
    require(value, shader_.type(value).bits() >= 32, "it works on 32 and 64 bits only");
    require(value,
            shader_.op(value) == Op::clustered_reduce ? std::has_single_bit(reduction.cluster_size)
                                                      : reduction.cluster_size == 0,
            "the cluster size is wrong");
  }

  void walk(Value value) {
    check_output_order(value);
    for (unsigned i = 0; i < shader_.sources(value).size(); ++i) check_visible(value, i);
    if (info(shader_.op(value)).is(kTraitMarker)) {
      walk_marker(value, shader_.construct_of(value));
    } else {
      define(value);
    }
  }

  void walk_marker(Value marker, const Construct& construct) {
    switch (shader_.op(marker)) {
      case Op::begin_if:
        regions_.push_back({marker, definitions_.size()});
        break;
      case Op::begin_else:
        close_region(marker, Op::begin_if, construct.end_phis, 0);
        regions_.push_back({marker, definitions_.size()});
        break;
      case Op::end_if:
        close_region(marker, Op::begin_else, construct.end_phis, 1);
        for (const Value phi : construct.end_phis) define(phi);
        break;
      case Op::begin_loop:
        for (const Value phi : construct.loop_phis) check_visible(phi, 0);
        regions_.push_back({marker, definitions_.size()});
        for (const Value phi : construct.loop_phis) define(phi);
        break;
      case Op::break_if:
        if (!is_directly_in(marker, Op::begin_loop)) return;
        for (const Value phi : construct.end_phis) check_visible(phi, regions_.back().breaks);
        ++regions_.back().breaks;
        break;
      default:
        close_region(marker, Op::begin_loop, construct.loop_phis, 1);
        for (const Value phi : construct.end_phis) {
          require(phi, shader_.sources(phi).size() == construct.breaks.size(),
                  "it needs one source for each break");
          define(phi);
        }
    }
  }

  bool is_directly_in(Value marker, Op opener) {
    return require(marker,
                   !regions_.empty() && shader_.op(regions_.back().marker) == opener &&
                       shader_.construct_id(regions_.back().marker) == shader_.construct_id(marker),
                   "it does not belong to the innermost construct");
  }

  void close_region(Value marker, Op opener, std::span<const Value> phis, unsigned source) {
    if (!is_directly_in(marker, opener)) return;
    for (const Value phi : phis) check_visible(phi, source);
    for (; definitions_.size() > regions_.back().first_definition; definitions_.pop_back()) {
      visible_[definitions_.back()] = false;
    }
    regions_.pop_back();
  }

  void define(Value value) {
    visible_[value] = true;
    definitions_.push_back(value);
  }

  void check_visible(Value user, unsigned index) {
    if (!require(user, index < shader_.sources(user).size(),
                 "it needs one source for each break")) {
      return;
    }
    const Value source = shader_.source(user, index);
    require(user,
            visible_[source] || shader_.is_constant(source) || shader_.op(source) == Op::undef,
            "a source is not visible here");
  }

  const Shader& shader_;
  std::vector<bool> visible_;
  std::vector<Value> definitions_;
  std::vector<Region> regions_;
  uint32_t next_output_ = 0;
  std::optional<Violation> violation_;
};

}  // namespace

std::optional<Violation> validate(const Shader& shader) { return Validator(shader).run(); }

}  // namespace scoria::nir
