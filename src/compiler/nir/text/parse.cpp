#include <algorithm>
#include <charconv>
#include <map>
#include <unordered_map>
#include <vector>

#include "compiler/nir/image.h"
#include "compiler/nir/text/names.h"
#include "compiler/nir/text/text.h"
#include "compiler/nir/validate.h"
#include "util/bits.h"
#include "util/text.h"

namespace scoria::nir {
namespace {

constexpr uint32_t kMaxAlignment = 128;
// As in a module, on any target.
constexpr uint32_t kMaxInvocations = 1024;
constexpr uint32_t kMaxPrivateBytes = 1 << 21;  // With room for the padding between lowered arrays.

class Parser {
 public:
  Parser(std::string_view text, Arena& arena) : in_(text), shader_(arena, Interface(arena)) {}

  Shader run() {
    parse_header();
    while (in_.next_line()) {
      if (shader_.size() == 1 && parse_interface_line()) continue;
      if (!parse_marker()) parse_instruction();
      lines_.resize(shader_.size(), in_.line_number());
    }
    if (!open_.empty()) in_.error("the text ends inside an if or a loop");
    for (const auto& [phi, name] : next_values_) {
      const auto found = names_.find(name);
      if (found == names_.end()) error_at(phi, fmt::format("%{} is not defined", name));
      shader_.set_next(phi, found->second);
    }
    if (const auto violation = validate(shader_)) error_at(violation->value, violation->cause);
    return shader_;
  }

 private:
  [[noreturn]] void error_at(Value value, std::string_view cause) const {
    fail(ErrorKind::invalid_input, "{}: {}", value < lines_.size() ? lines_[value] : 1, cause);
  }

  uint32_t number() { return in_.integer_up_to(UINT32_MAX); }

  template <typename Enum>
  Enum one_of(std::span<const std::string_view> names) {
    std::string listed;
    for (size_t i = 0; i < names.size(); ++i) {
      if (in_.accept(names[i])) return static_cast<Enum>(i);
      append(listed, "{}{}", i ? ", " : "", names[i]);
    }
    in_.error("expected one of {}", listed);
  }

  void parse_header() {
    in_.next_line();
    in_.expect("nir");
    if (const uint32_t version = number(); version != kTextVersion) {
      in_.error("this is version {} of the text form, and only {} can be read", version,
                kTextVersion);
    }
    shader_.interface.stage = one_of<Stage>(kStageNames);
  }

  bool parse_interface_line() {
    Interface& interface = shader_.interface;
    if (in_.accept("workgroup_size")) {
      for (uint32_t& size : interface.workgroup_size) size = in_.integer_up_to(kMaxInvocations);
      if (interface.workgroup_invocations() > kMaxInvocations) {
        in_.error("a workgroup has at most {} invocations", kMaxInvocations);
      }
    } else if (in_.accept("shared_bytes")) {
      interface.shared_bytes = number();
    } else if (in_.accept("locations")) {
      interface.has_locations = true;
    } else if (in_.accept("resource")) {
      const auto kind = one_of<Resource::Kind>(kResourceKindNames);
      interface.resources.push_back({number(), number(), kind});
    } else if (in_.accept("private_array")) {
      const uint32_t bytes = in_.integer_up_to(kMaxPrivateBytes - private_bytes_);
      private_bytes_ += bytes;
      interface.private_arrays.push_back({bytes});
    } else if (in_.accept("constant_data")) {
      while (!in_.at_end_of_line()) interface.constant_data.push_back(number());
    } else {
      return parse_mode_line(interface);
    }
    return true;
  }

  bool parse_mode_line(Interface& interface) {
    if (in_.accept("denormals")) {
      const uint32_t bits = number();
      if (bits != 16 && bits != 32 && bits != 64) in_.error("no float has {} bits", bits);
      interface.float_mode.denormals(bits) = one_of<Denormals>(kDenormalsNames);
    } else if (in_.accept("distances")) {
      interface.clip_distances = in_.integer_up_to(kMaxDistances);
      interface.cull_distances = in_.integer_up_to(kMaxDistances - interface.clip_distances);
    } else if (in_.accept("early_tests")) {
      interface.early_tests = true;
    } else if (in_.accept("per_sample")) {
      interface.per_sample = true;
    } else if (in_.accept("depth_change")) {
      interface.depth_change = one_of<DepthChange>(kDepthChangeNames);
    } else {
      return false;
    }
    return true;
  }

  bool parse_marker() {
    if (in_.accept("if")) {
      const Value condition = operand();
      open_construct(kIfControlNames);
      finish({Op::begin_if, Type(), {&condition, 1}, open_.back()});
    } else if (in_.accept("loop")) {
      open_construct(kLoopControlNames);
      finish({Op::begin_loop, Type(), {}, open_.back()});
    } else if (in_.accept("break_if")) {
      if (!directly_in(Op::begin_loop)) in_.error("break_if must stand directly in a loop");
      const Value condition = operand();
      finish({Op::break_if, Type(), {&condition, 1}, open_.back()});
    } else if (in_.accept("}")) {
      close_region();
    } else {
      return false;
    }
    return true;
  }

  bool directly_in(Op begin) const {
    return !open_.empty() && shader_.op(shader_.construct(open_.back()).begin) == begin;
  }

  void open_construct(std::span<const std::string_view> control_names) {
    Control control = Control::none;
    for (const Control hint : {Control::remove, Control::keep}) {
      if (in_.accept(control_names[static_cast<size_t>(hint)])) control = hint;
    }
    in_.expect("{");
    open_.push_back(shader_.add_construct(control));
  }

  void close_region() {
    if (open_.empty()) in_.error("this brace closes nothing");
    const ConstructId construct = open_.back();
    const bool is_if = directly_in(Op::begin_if);
    if (is_if && shader_.construct(construct).middle == kNoValue) {
      if (in_.accept("else")) {
        in_.expect("{");
        finish({Op::begin_else, Type(), {}, construct});
        return;
      }
      shader_.append({Op::begin_else, Type(), {}, construct}, false, 0);
    }
    open_.pop_back();
    finish({is_if ? Op::end_if : Op::end_loop, Type(), {}, construct});
  }

  void parse_instruction() {
    const std::string_view name = in_.accept("%") ? in_.word() : "";
    const Type type = name.empty() ? Type() : type_suffix();
    if (!name.empty()) in_.expect("=");
    const bool exact = in_.accept("exact");
    const Op op = op_name();

    std::vector<Value> sources;
    std::string_view next_name;
    if (!in_.at_end_of_line() && in_.peek() != '[' && in_.peek() != '@') {
      do {
        const bool is_next = op == Op::loop_phi && sources.size() == 1 && in_.accept("%");
        if (is_next) next_name = in_.word();
        sources.push_back(is_next ? sources[0] : operand());
      } while (in_.accept(","));
    }
    const Value value = finish({op, type, sources, immediate(op)}, exact);
    if (!next_name.empty()) next_values_.emplace_back(value, next_name);
    if (!name.empty() && !names_.emplace(name, value).second)
      in_.error("%{} is defined twice", name);
  }

  Value finish(const Operation& operation, bool exact = false) {
    const Value value = shader_.append(operation, exact, in_.accept("@") ? number() : 0);
    if (!info(operation.op).is(kTraitPhi)) last_placed_ = value;
    return value;
  }

  Op op_name() {
    const std::string_view name = in_.word();
    for (unsigned index = 0; index < kOpCount; ++index) {
      const OpInfo& op_info = kOpInfo[index];
      const bool has_line = op_info.is(kTraitPhi) || !op_info.is(kTraitMarker | kTraitPlaceless);
      if (has_line && op_info.name == name) return static_cast<Op>(index);
    }
    in_.error("there is no op '{}'", name);
  }

  Type type_suffix() {
    if (!in_.accept(":")) return kWord;
    const std::string_view text = in_.word();
    const size_t times = text.find('x');
    const uint64_t bits = parse_unsigned(text.substr(0, times)).value_or(0);
    const uint64_t components =
        times == std::string_view::npos ? 1 : parse_unsigned(text.substr(times + 1)).value_or(0);
    const bool is_size = bits == 1 || (std::has_single_bit(bits) && bits >= 8 && bits <= 64);
    if (!is_size || components == 0 || components > Type::kMaxComponents) {
      in_.error("'{}' is not a type", text);
    }
    return Type(low_word(bits), low_word(components));
  }

  Value operand() {
    if (in_.accept("%")) {
      const std::string_view name = in_.word();
      const auto found = names_.find(name);
      if (found == names_.end()) in_.error("%{} is not defined", name);
      return found->second;
    }
    if (in_.accept("undef")) return shader_.append({Op::undef, type_suffix()}, false, 0);
    if (in_.accept("true")) return constant(kBool, 1);
    if (in_.accept("false")) return constant(kBool, 0);
    return literal();
  }

  Value literal() {
    const bool negative = in_.accept("-");
    const std::string_view digits = in_.word();
    if (const std::optional<uint64_t> integer = parse_unsigned(digits)) {
      const Type type = type_suffix();
      if (*integer > low_mask(type.bits()))
        in_.error("{} does not fit {} bits", digits, type.bits());
      return constant(type, (negative ? -*integer : *integer) & low_mask(type.bits()));
    }
    float real = 0;
    const char* end = digits.data() + digits.size();
    const auto result = std::from_chars(digits.data(), end, real);
    if (result.ec != std::errc() || result.ptr != end) in_.error("'{}' is not a value", digits);
    return constant(kWord, std::bit_cast<uint32_t>(negative ? -real : real));
  }

  Value constant(Type type, uint64_t bits) {
    Value& value = constants_[{std::bit_cast<uint8_t>(type), bits}];
    if (value == kNoValue) value = shader_.append_constant(type, bits);
    return value;
  }

  uint32_t immediate(Op op) {
    const Immediate kind = info(op).immediate;
    if (kind == Immediate::construct) return construct_of_phi(op);
    if (kind == Immediate::image) return std::bit_cast<uint32_t>(image_access(op));
    uint32_t bits = kind == Immediate::access ? std::bit_cast<uint32_t>(Access()) : 0;
    if (kind == Immediate::none || !in_.accept("[")) return bits;
    while (!in_.accept("]")) {
      if (kind == Immediate::number) {
        bits = number();
      } else if (const uint32_t flag = flag_bit(kind)) {
        bits |= flag;
      } else if (kind == Immediate::access) {
        bits = std::bit_cast<uint32_t>(access_field(std::bit_cast<Access>(bits)));
      } else if (kind == Immediate::slot) {
        bits = slot();
      } else if (kind == Immediate::weights) {
        bits |= std::bit_cast<uint32_t>(Weights{one_of<Weights::Place>(kPlaceNames)});
      } else if (kind == Immediate::reduction) {
        bits = std::bit_cast<uint32_t>(reduction_field(std::bit_cast<Reduction>(bits)));
      } else {
        bits = std::bit_cast<uint32_t>(barrier_field(std::bit_cast<Barrier>(bits)));
      }
    }
    return bits;
  }

  uint32_t flag_bit(Immediate kind) {
    for (const FlagName& flag : kFlagNames) {
      if (flag.immediate == kind && in_.accept(flag.name)) return flag.bit;
    }
    return 0;
  }

  Access access_field(Access access) {
    if (in_.accept("op=")) {
      access.atomic = one_of<Atomic>(kAtomicNames);
    } else if (in_.accept("array=")) {
      access.object = static_cast<uint16_t>(in_.integer_up_to(UINT16_MAX));
    } else if (in_.accept("align=")) {
      const uint32_t alignment = in_.integer_up_to(kMaxAlignment);
      if (!std::has_single_bit(alignment)) in_.error("{} is not a power of two", alignment);
      access.alignment_log2 = std::countr_zero(alignment);
    } else {
      in_.error("an access has no '{}'", in_.word());
    }
    return access;
  }

  ImageAccess image_access(Op op) {
    in_.expect("[");
    ImageAccess access = {.dimension = one_of<Dimension>(kDimensionNames)};
    std::optional<uint32_t> coordinates;
    while (!in_.accept("]")) {
      if (const uint32_t flag = flag_bit(Immediate::image)) {
        access = std::bit_cast<ImageAccess>(std::bit_cast<uint32_t>(access) | flag);
      } else if (in_.accept("texel=")) {
        access.texel = one_of<Texel>(kTexelNames);
      } else if (in_.accept("op=")) {
        access.atomic = one_of<Atomic>(kAtomicNames);
      } else if (in_.accept("components=")) {
        access.components = 0;
        for (const char letter : in_.word()) access.components |= 1 << component(letter);
      } else if (in_.accept("coordinates=")) {
        coordinates = in_.integer_up_to(4);
      } else if (in_.accept("gradients=")) {
        access.gradient_count = in_.integer_up_to(3);
      } else if (in_.accept("offsets=")) {
        access.offset_count = in_.integer_up_to(3);
      } else {
        in_.error("an image op has no '{}'", in_.word());
      }
    }
    access.coordinate_count = coordinates.value_or(coordinate_count(op, access));
    return access;
  }

  unsigned component(char letter) const {
    const size_t index = kComponentLetters.find(letter);
    if (index == std::string_view::npos) in_.error("'{}' is not a component", letter);
    return static_cast<unsigned>(index);
  }

  IoSlot slot() {
    const std::string_view word = in_.word();
    const std::string_view name = word.substr(0, word.find('.'));
    const auto* named = std::find(std::begin(kLocationNames), std::end(kLocationNames), name);
    const uint64_t location =
        parse_unsigned(name).value_or(kUserLocations + (named - std::begin(kLocationNames)));
    if (location >= kLocationCount || word.size() != name.size() + 2) {
      in_.error("'{}' is not a slot", word);
    }
    return io_slot(low_word(location), component(word.back()));
  }

  Reduction reduction_field(Reduction reduction) {
    if (in_.accept("op=")) {
      reduction.op = op_name();
    } else if (in_.accept("cluster=")) {
      reduction.cluster_size = static_cast<uint16_t>(in_.integer_up_to(UINT16_MAX));
    } else {
      in_.error("a reduction has no '{}'", in_.word());
    }
    return reduction;
  }

  Barrier barrier_field(Barrier barrier) {
    if (in_.accept("execution=")) {
      barrier.execution = one_of<Scope>(kScopeNames);
    } else if (in_.accept("memory=")) {
      barrier.memory = one_of<Scope>(kScopeNames);
    } else {
      in_.error("a barrier has no '{}'", in_.word());
    }
    return barrier;
  }

  uint32_t construct_of_phi(Op op) const {
    const Op marker =
        op == Op::phi ? Op::end_if : (op == Op::loop_phi ? Op::begin_loop : Op::end_loop);
    if (shader_.op(last_placed_) != marker) {
      in_.error("{} must follow {}", info(op).name, info(marker).name);
    }
    return shader_.construct_id(last_placed_);
  }

  Scanner in_;
  Shader shader_;
  std::vector<ConstructId> open_;
  std::vector<unsigned> lines_;
  std::unordered_map<std::string_view, Value> names_;
  std::map<std::pair<uint8_t, uint64_t>, Value> constants_;
  std::vector<std::pair<Value, std::string_view>> next_values_;
  Value last_placed_ = kNoValue;
  uint32_t private_bytes_ = 0;
};

}  // namespace

Shader parse(std::string_view text, Arena& arena) { return Parser(text, arena).run(); }

}  // namespace scoria::nir
