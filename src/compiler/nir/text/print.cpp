#include <cmath>
#include <vector>

#include "compiler/nir/image.h"
#include "compiler/nir/text/names.h"
#include "compiler/nir/text/text.h"
#include "util/bits.h"
#include "util/text.h"

namespace scoria::nir {
namespace {

constexpr unsigned kDataWordsPerLine = 8;
constexpr unsigned kMaxIndent = 40;  // Keeps the text of a deep nest linear in its size.
constexpr int64_t kLargestDecimal = 9999;

template <typename Enum>
std::string_view name_in(std::span<const std::string_view> names, Enum value) {
  return names[static_cast<size_t>(value)];
}

std::string type_suffix(Type type) {
  if (type == kWord) return "";
  if (type.components() == 1) return fmt::format(":{}", type.bits());
  return fmt::format(":{}x{}", type.bits(), type.components());
}

std::string constant_text(const Instr& constant, bool maybe_float) {
  if (constant.type == kBool) return constant.bits() ? "true" : "false";
  if (maybe_float && constant.type == kWord) {
    const auto number = std::bit_cast<float>(low_word(constant.bits()));
    const std::string text = fmt::format("{}", number);
    if (std::isfinite(number) && text.find('e') == std::string::npos) {
      return text.find('.') == std::string::npos ? text + ".0" : text;
    }
  }
  const int64_t number = sign_extend(constant.bits(), constant.type.bits());
  const bool is_small = -kLargestDecimal <= number && number <= kLargestDecimal;
  return (is_small ? fmt::format("{}", number) : fmt::format("{:#x}", constant.bits())) +
         type_suffix(constant.type);
}

std::string image_words(Op op, ImageAccess access) {
  std::string words(name_in(kDimensionNames, access.dimension));
  if (access.texel != Texel::real) append(words, " texel={}", name_in(kTexelNames, access.texel));
  if (access.atomic != Atomic::none) append(words, " op={}", name_in(kAtomicNames, access.atomic));
  if (access.components != ImageAccess().components) {
    words += " components=";
    for_each_bit(access.components, [&](unsigned index) { words += kComponentLetters[index]; });
  }
  if (access.coordinate_count != coordinate_count(op, access)) {
    append(words, " coordinates={}", +access.coordinate_count);
  }
  if (access.gradient_count) append(words, " gradients={}", +access.gradient_count);
  if (access.offset_count) append(words, " offsets={}", +access.offset_count);
  return words;
}

std::string slot_word(IoSlot slot) {
  const unsigned location = location_of(slot);
  const char component = kComponentLetters[component_of(slot)];
  if (location < kUserLocations) return fmt::format("{}.{}", location, component);
  return fmt::format("{}.{}", name_in(kLocationNames, location - kUserLocations), component);
}

class Printer {
 public:
  explicit Printer(const Shader& shader) : shader_(shader), numbers_(shader.size()) {}

  std::string run() {
    print_interface(shader_.interface);
    uint32_t count = 0;
    for_each_line([&](Value value) {
      if (shader_.type(value) != Type()) numbers_[value] = ++count;
    });
    for_each_line([&](Value value) { print_line(value); });
    return std::move(text_);
  }

 private:
  template <typename Function>
  void for_each_line(const Function& function) {
    for (const Value value : values(shader_)) {
      const Op op = shader_.op(value);
      if (info(op).is(kTraitPlaceless)) continue;
      function(value);
      if (op == Op::begin_loop) {
        for (const Value phi : shader_.construct_of(value).loop_phis) function(phi);
      } else if (op == Op::end_if || op == Op::end_loop) {
        for (const Value phi : shader_.construct_of(value).end_phis) function(phi);
      }
    }
  }

  void print_interface(const Interface& interface) {
    const auto& size = interface.workgroup_size;
    append(text_, "nir {} {}\n", kTextVersion, stage_name(interface.stage));
    if (interface.stage == Stage::compute) {
      append(text_, "workgroup_size {} {} {}\n", size[0], size[1], size[2]);
    }
    print_modes(interface);
    if (interface.shared_bytes) append(text_, "shared_bytes {}\n", interface.shared_bytes);
    if (interface.has_locations) text_ += "locations\n";
    for (const Resource& resource : interface.resources) {
      append(text_, "resource {} {} {}\n", name_in(kResourceKindNames, resource.kind), resource.set,
             resource.binding);
    }
    for (const PrivateArray& array : interface.private_arrays) {
      append(text_, "private_array {}\n", array.bytes);
    }
    for (uint32_t i = 0; i < interface.constant_data.size(); ++i) {
      if (i % kDataWordsPerLine == 0) text_ += "constant_data";
      append(text_, " {:#x}", interface.constant_data[i]);
      if ((i + 1) % kDataWordsPerLine == 0 || i + 1 == interface.constant_data.size())
        text_ += '\n';
    }
  }

  void print_modes(const Interface& interface) {
    for (const unsigned bits : {16, 32, 64}) {
      if (const Denormals mode = interface.float_mode.denormals(bits); mode != Denormals::any) {
        append(text_, "denormals {} {}\n", bits, name_in(kDenormalsNames, mode));
      }
    }
    if (interface.clip_distances || interface.cull_distances) {
      append(text_, "distances {} {}\n", interface.clip_distances, interface.cull_distances);
    }
    if (interface.early_tests) text_ += "early_tests\n";
    if (interface.per_sample) text_ += "per_sample\n";
    if (interface.depth_change != DepthChange::any) {
      append(text_, "depth_change {}\n", name_in(kDepthChangeNames, interface.depth_change));
    }
  }

  void print_line(Value value) {
    const Op op = shader_.op(value);
    if (op == Op::begin_else && is_else_empty(shader_.construct_of(value))) return;
    if (op == Op::begin_else || op == Op::end_if || op == Op::end_loop) --depth_;
    text_.append(std::min(2 * depth_, kMaxIndent), ' ');
    if (op == Op::begin_if || op == Op::begin_else || op == Op::begin_loop) ++depth_;

    if (info(op).is(kTraitMarker)) {
      print_marker(value);
    } else {
      print_instruction(value);
    }
    if (shader_.location(value)) append(text_, " @{}", shader_.location(value));
    text_ += '\n';
  }

  bool is_else_empty(const Construct& construct) const {
    for (const Value value : values_between(construct.middle, construct.end)) {
      if (!info(shader_.op(value)).is(kTraitPlaceless)) return false;
    }
    return true;
  }

  void print_marker(Value marker) {
    const Control control = shader_.construct_of(marker).control;
    const char* gap = control == Control::none ? "" : " ";
    switch (shader_.op(marker)) {
      case Op::begin_if:
        append(text_, "if {}{}{} {{", operand(marker, 0), gap, name_in(kIfControlNames, control));
        break;
      case Op::begin_loop:
        append(text_, "loop{}{} {{", gap, name_in(kLoopControlNames, control));
        break;
      case Op::break_if:
        append(text_, "break_if {}", operand(marker, 0));
        break;
      case Op::begin_else:
        text_ += "} else {";
        break;
      default:
        text_ += '}';
    }
  }

  void print_instruction(Value value) {
    const Instr& instr = shader_[value];
    if (instr.type != Type()) append(text_, "%{}{} = ", numbers_[value], type_suffix(instr.type));
    append(text_, "{}{}", instr.exact ? "exact " : "", info(instr.op).name);
    for (unsigned i = 0; i < shader_.sources(value).size(); ++i) {
      append(text_, "{} {}", i ? "," : "", operand(value, i));
    }
    if (const std::string words = immediate_words(instr); !words.empty()) {
      append(text_, " [{}]", trim(words));
    }
  }

  static std::string immediate_words(const Instr& instr) {
    const Immediate kind = info(instr.op).immediate;
    std::string words;
    if (kind == Immediate::number) append(words, "{}", instr.immediate());
    if (kind == Immediate::image) words = image_words(instr.op, instr.image());
    if (kind == Immediate::slot) words = slot_word(instr.slot());
    if (kind == Immediate::weights) words = name_in(kPlaceNames, instr.weights().place);
    if (kind == Immediate::barrier) {
      append(words, "execution={} memory={}", name_in(kScopeNames, instr.barrier().execution),
             name_in(kScopeNames, instr.barrier().memory));
    }
    if (kind == Immediate::reduction) {
      const Reduction reduction = instr.reduction();
      append(words, "op={}", info(reduction.op).name);
      if (reduction.cluster_size) append(words, " cluster={}", reduction.cluster_size);
    }
    if (kind == Immediate::access) {
      const Access access = instr.access();
      if (access.atomic != Atomic::none)
        append(words, " op={}", name_in(kAtomicNames, access.atomic));
      if (access.object) append(words, " array={}", access.object);
      if (access.alignment_log2 != Access().alignment_log2) {
        append(words, " align={}", 1 << access.alignment_log2);
      }
    }
    for (const FlagName& flag : kFlagNames) {
      if (flag.immediate == kind && (instr.immediate() & flag.bit)) append(words, " {}", flag.name);
    }
    return words;
  }

  std::string operand(Value user, unsigned index) const {
    const Value value = shader_.source(user, index);
    if (shader_.op(value) == Op::undef) return "undef" + type_suffix(shader_.type(value));
    if (!shader_.is_constant(value)) return fmt::format("%{}", numbers_[value]);
    return constant_text(shader_[value], info(shader_.op(user)).is(kTraitFloating));
  }

  const Shader& shader_;
  std::vector<uint32_t> numbers_;
  std::string text_;
  unsigned depth_ = 0;
};

}  // namespace

std::string print(const Shader& shader) { return Printer(shader).run(); }

}  // namespace scoria::nir
