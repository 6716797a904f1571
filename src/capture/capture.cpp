// Each line is a keyword and its fields, as NAME=VALUE. One function for each kind of line lists
// the fields, for the writer and the reader alike.
#include "capture/capture.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <set>

#include "util/text.h"
#include "vulkan/format.h"

namespace scoria::capture {
namespace {

constexpr uint64_t kVersion = 1;
constexpr size_t kWordsInLine = 10;
constexpr size_t kWordDigits = 8;

// The names of the values from 0 up.
struct Vocabulary {
  std::string_view (*name)(uint32_t value);
  uint32_t size;
  bool is_vulkans = true;  // Then the numbers are stable, and stand for values without a name.
};

template <const auto& kNames>
constexpr Vocabulary kListed = {[](uint32_t value) { return std::string_view(kNames[value]); },
                                std::size(kNames)};

constexpr const char* kInputRates[] = {"vertex", "instance"};
constexpr const char* kPolygonModes[] = {"fill", "line", "point"};
constexpr const char* kTopologies[] = {"point_list",    "line_list",      "line_strip",
                                       "triangle_list", "triangle_strip", "triangle_fan"};
constexpr const char* kBlendOps[] = {"add", "subtract", "reverse_subtract", "min", "max"};
// clang-format off
constexpr const char* kBlendFactors[] = {
    "zero", "one", "src_color", "one_minus_src_color", "dst_color", "one_minus_dst_color",
    "src_alpha", "one_minus_src_alpha", "dst_alpha", "one_minus_dst_alpha", "constant_color",
    "one_minus_constant_color", "constant_alpha", "one_minus_constant_alpha", "src_alpha_saturate",
    "src1_color", "one_minus_src1_color", "src1_alpha", "one_minus_src1_alpha"};
// clang-format on

std::string_view format_name(uint32_t format) {
  return format == VK_FORMAT_UNDEFINED ? "UNDEFINED"
                                       : vk::format_info(static_cast<VkFormat>(format)).name;
}

std::string_view descriptor_name(uint32_t kind) {
  switch (static_cast<DescriptorKind>(kind)) {
    case DescriptorKind::uniform_buffer:
      return "uniform_buffer";
    case DescriptorKind::storage_buffer:
      return "storage_buffer";
    case DescriptorKind::dynamic_uniform_buffer:
      return "uniform_buffer_dynamic";
    case DescriptorKind::dynamic_storage_buffer:
      return "storage_buffer_dynamic";
    case DescriptorKind::sampled_image:
      return "sampled_image";
    case DescriptorKind::storage_image:
      return "storage_image";
    case DescriptorKind::sampler:
      return "sampler";
    case DescriptorKind::combined_image_sampler:
      return "combined_image_sampler";
    case DescriptorKind::uniform_texel_buffer:
      return "uniform_texel_buffer";
    case DescriptorKind::storage_texel_buffer:
      return "storage_texel_buffer";
    case DescriptorKind::input_attachment:
      return "input_attachment";
    case DescriptorKind::inline_uniform_block:
      return "inline_uniform_block";
    case DescriptorKind::other:
      break;
  }
  return "other";
}

constexpr Vocabulary kFormats = {format_name, VK_FORMAT_ASTC_12x12_SRGB_BLOCK + 1};
constexpr Vocabulary kDescriptors = {descriptor_name,
                                     static_cast<uint32_t>(DescriptorKind::other) + 1, false};
constexpr Vocabulary kStages = {kListed<kStageNames>.name, std::size(kStageNames), false};

// The fields of one line, as they are written or read.
class Fields {
 public:
  template <typename Value>
  void number(std::string_view name, Value& value, uint64_t largest = UINT32_MAX) {
    value = static_cast<Value>(integer(name, static_cast<uint64_t>(value), largest));
  }
  void flag(std::string_view name, bool& value) { number(name, value, 1); }
  template <typename Value>
  void named(std::string_view name, Value& value, const Vocabulary& vocabulary) {
    value = static_cast<Value>(word(name, static_cast<uint32_t>(value), vocabulary));
  }
  virtual void real(std::string_view name, float& value) = 0;
  virtual void string(std::string_view name, std::string& value) = 0;
  // No other line with this keyword may agree with this one in the fields so far.
  virtual void unique() = 0;

 protected:
  ~Fields() = default;
  virtual uint64_t integer(std::string_view name, uint64_t value, uint64_t largest) = 0;
  virtual uint32_t word(std::string_view name, uint32_t value, const Vocabulary& vocabulary) = 0;
};

// A kind of line. `index` picks the item of a list that the line is about.
struct Line {
  std::string_view keyword;
  void (*visit)(Fields& fields, Pipeline& pipeline, uint32_t index);
};

// Reading adds an item; its index is kNew.
constexpr uint32_t kNew = UINT32_MAX;

template <typename Item>
Item& item(std::vector<Item>& items, uint32_t index) {
  return index == kNew ? items.emplace_back() : items[index];
}

void visit_features(Fields& fields, Pipeline& pipeline, uint32_t /*index*/) {
  fields.unique();
  fields.flag("robust_buffer_access", pipeline.robust_buffer_access);
}

void visit_dispatch(Fields& fields, Pipeline& pipeline, uint32_t /*index*/) {
  fields.unique();
  fields.flag("base", pipeline.dispatch_base);
  fields.number("subgroup_size", pipeline.subgroup_size);
}

void visit_descriptor(Fields& fields, Pipeline& pipeline, uint32_t index) {
  Binding& binding = item(pipeline.bindings, index);
  fields.number("set", binding.set);
  fields.number("binding", binding.binding);
  fields.unique();
  fields.named("type", binding.kind, kDescriptors);
  fields.number("count", binding.count);
}

void visit_dynamic(Fields& fields, Pipeline& pipeline, uint32_t index) {
  fields.number("state", item(pipeline.graphics.dynamic_states, index), INT32_MAX);
}

void visit_vertex_buffer(Fields& fields, Pipeline& pipeline, uint32_t index) {
  VertexBuffer& buffer = item(pipeline.graphics.vertex_buffers, index);
  fields.number("binding", buffer.description.binding);
  fields.unique();
  fields.number("stride", buffer.description.stride);
  fields.named("rate", buffer.description.inputRate, kListed<kInputRates>);
  fields.number("divisor", buffer.divisor);
}

void visit_attribute(Fields& fields, Pipeline& pipeline, uint32_t index) {
  VkVertexInputAttributeDescription& attribute = item(pipeline.graphics.attributes, index);
  fields.number("location", attribute.location);
  fields.unique();
  fields.number("binding", attribute.binding);
  fields.named("format", attribute.format, kFormats);
  fields.number("offset", attribute.offset);
}

void visit_primitives(Fields& fields, Pipeline& pipeline, uint32_t /*index*/) {
  fields.unique();
  fields.named("topology", pipeline.graphics.topology, kListed<kTopologies>);
  fields.named("polygon_mode", pipeline.graphics.polygon_mode, kListed<kPolygonModes>);
  fields.flag("discard", pipeline.graphics.discards);
}

void visit_multisample(Fields& fields, Pipeline& pipeline, uint32_t /*index*/) {
  fields.unique();
  fields.number("samples", pipeline.graphics.samples);
  fields.real("min_sample_shading", pipeline.graphics.min_sample_shading);
  fields.flag("alpha_to_coverage", pipeline.graphics.alpha_to_coverage);
  fields.flag("alpha_to_one", pipeline.graphics.alpha_to_one);
}

void visit_rendering(Fields& fields, Pipeline& pipeline, uint32_t /*index*/) {
  fields.unique();
  fields.number("view_mask", pipeline.graphics.view_mask);
  fields.named("depth", pipeline.graphics.depth_format, kFormats);
  fields.named("stencil", pipeline.graphics.stencil_format, kFormats);
}

void visit_color(Fields& fields, Pipeline& pipeline, uint32_t location) {
  constexpr uint32_t kAllComponents = 0xf;
  fields.number("location", location, kMaxColorTargets - 1);
  fields.unique();
  fields.named("format", pipeline.graphics.color_formats[location], kFormats);
  fields.number("write_mask", pipeline.graphics.blends[location].colorWriteMask, kAllComponents);
}

void visit_blend(Fields& fields, Pipeline& pipeline, uint32_t location) {
  fields.number("location", location, kMaxColorTargets - 1);
  fields.unique();
  VkPipelineColorBlendAttachmentState& blend = pipeline.graphics.blends[location];
  blend.blendEnable = VK_TRUE;
  fields.named("src_color", blend.srcColorBlendFactor, kListed<kBlendFactors>);
  fields.named("dst_color", blend.dstColorBlendFactor, kListed<kBlendFactors>);
  fields.named("color_op", blend.colorBlendOp, kListed<kBlendOps>);
  fields.named("src_alpha", blend.srcAlphaBlendFactor, kListed<kBlendFactors>);
  fields.named("dst_alpha", blend.dstAlphaBlendFactor, kListed<kBlendFactors>);
  fields.named("alpha_op", blend.alphaBlendOp, kListed<kBlendOps>);
}

void visit_logic(Fields& fields, Pipeline& pipeline, uint32_t /*index*/) {
  fields.unique();
  pipeline.graphics.has_logic_op = true;
  fields.number("op", pipeline.graphics.logic_op, VK_LOGIC_OP_SET);
}

void visit_shader(Fields& fields, Pipeline& pipeline, uint32_t index) {
  Shader& shader = item(pipeline.shaders, index);
  fields.named("stage", shader.stage, kStages);
  fields.unique();
  fields.string("entry", shader.entry_point);
}

// Of the last shader.
void visit_constant(Fields& fields, Pipeline& pipeline, uint32_t index) {
  Specialization& constant = item(pipeline.shaders.back().specializations, index);
  fields.number("id", constant.id);
  fields.number("bits", constant.bits, UINT64_MAX);
}

constexpr Line kFeatures = {"features", visit_features};
constexpr Line kDispatch = {"dispatch", visit_dispatch};
constexpr Line kDescriptor = {"descriptor", visit_descriptor};
constexpr Line kDynamic = {"dynamic", visit_dynamic};
constexpr Line kVertexBuffer = {"vertex_buffer", visit_vertex_buffer};
constexpr Line kAttribute = {"attribute", visit_attribute};
constexpr Line kPrimitives = {"primitives", visit_primitives};
constexpr Line kMultisample = {"multisample", visit_multisample};
constexpr Line kRendering = {"rendering", visit_rendering};
constexpr Line kColor = {"color", visit_color};
constexpr Line kBlend = {"blend", visit_blend};
constexpr Line kLogic = {"logic", visit_logic};
constexpr Line kShader = {"shader", visit_shader};
constexpr Line kConstant = {"constant", visit_constant};
constexpr std::array kLines = {kFeatures,  kDispatch,   kDescriptor,  kDynamic,   kVertexBuffer,
                               kAttribute, kPrimitives, kMultisample, kRendering, kColor,
                               kBlend,     kLogic,      kShader,      kConstant};

class Writer final : public Fields {
 public:
  explicit Writer(Pipeline pipeline) : pipeline_(std::move(pipeline)) {}

  std::string run() && {
    append(text_, "capture {}\n", kVersion);
    write(kFeatures);
    write_all(kDescriptor, pipeline_.bindings.size());
    pipeline_.is_compute() ? write(kDispatch) : write_graphics(pipeline_.graphics);
    for (Shader& shader : std::exchange(pipeline_.shaders, {})) write_shader(std::move(shader));
    text_ += "end\n";
    return std::move(text_);
  }

 private:
  void write(const Line& line, uint32_t index = 0) {
    text_ += line.keyword;
    line.visit(*this, pipeline_, index);
    text_ += '\n';
  }

  void write_all(const Line& line, size_t count) {
    for (size_t i = 0; i < count; ++i) write(line, i);
  }

  void write_graphics(const Graphics& graphics) {
    write_all(kDynamic, graphics.dynamic_states.size());
    write_all(kVertexBuffer, graphics.vertex_buffers.size());
    write_all(kAttribute, graphics.attributes.size());
    for (const Line& line : {kPrimitives, kMultisample, kRendering}) write(line);
    for (uint32_t location = 0; location < kMaxColorTargets; ++location) {
      if (graphics.color_formats[location] == VK_FORMAT_UNDEFINED) continue;
      write(kColor, location);
      if (graphics.blends[location].blendEnable) write(kBlend, location);
    }
    if (graphics.has_logic_op) write(kLogic);
  }

  void write_shader(Shader&& next) {
    const Shader& shader = pipeline_.shaders.emplace_back(std::move(next));
    write(kShader, pipeline_.shaders.size() - 1);
    write_all(kConstant, shader.specializations.size());
    for (size_t i = 0; i < shader.words.size(); ++i) {
      const bool ends_line = (i + 1) % kWordsInLine == 0 || i + 1 == shader.words.size();
      append(text_, "{} {:08x}{}", i % kWordsInLine == 0 ? "spirv" : "", shader.words[i],
             ends_line ? "\n" : "");
    }
  }

  uint64_t integer(std::string_view name, uint64_t value, uint64_t largest) override {
    const bool is_bit_pattern = largest == UINT64_MAX;
    is_bit_pattern ? append(text_, " {}={:#x}", name, value) : append(text_, " {}={}", name, value);
    return value;
  }

  uint32_t word(std::string_view name, uint32_t value, const Vocabulary& vocabulary) override {
    if (value >= vocabulary.size) return integer(name, value, UINT32_MAX);
    append(text_, " {}={}", name, vocabulary.name(value));
    return value;
  }

  void real(std::string_view name, float& value) override { append(text_, " {}={}", name, value); }

  void string(std::string_view name, std::string& value) override {
    append(text_, " {}=\"", name);
    for (const unsigned char byte : value) {
      const bool is_plain = byte < 0x80 && (std::isalnum(byte) || byte == '_' || byte == '.');
      is_plain ? text_.push_back(static_cast<char>(byte)) : append(text_, "%{:02x}", byte);
    }
    text_ += '"';
  }

  void unique() override {}

  Pipeline pipeline_;
  std::string text_;
};

// Removes the first word, which a space or an equals sign ends, and the spaces after it.
std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t="));
  text = trim(text.substr(word.size()));
  return word;
}

std::optional<uint32_t> parse_hexadecimal(std::string_view text, size_t digits) {
  uint32_t value = 0;
  const char* end = text.data() + text.size();
  if (text.size() != digits || std::from_chars(text.data(), end, value, 16).ptr != end) return {};
  return value;
}

class Reader final : public Fields {
 public:
  Reader(std::string_view file, std::string_view text) : file_(file), scanner_(text) {}

  std::vector<Pipeline> run() {
    std::vector<Pipeline> pipelines;
    while (next_line()) {
      read_version();
      read_body(pipelines.emplace_back());
    }
    return pipelines;
  }

 private:
  struct Field {
    std::string_view name;
    std::string_view value;
  };

  template <typename... Args>
  [[noreturn]] void error(fmt::format_string<Args...> format, Args&&... arguments) const {
    fail(ErrorKind::invalid_input, "{}:{}: {}", file_, scanner_.line_number(),
         fmt::vformat(format, fmt::make_format_args(arguments...)));
  }

  bool next_line() {
    if (!scanner_.next_line()) return false;
    rest_ = scanner_.rest_of_line();
    keyword_ = take_word(rest_);
    return true;
  }

  bool is(std::string_view keyword) const { return equals_ignoring_case(keyword_, keyword); }

  void read_version() const {
    const std::optional<uint64_t> version = parse_unsigned(rest_);
    if (!is("capture") || !version || *version == 0) error("expected 'capture' and its version");
    if (*version > kVersion) {
      error("the capture is of version {}, and this release reads those up to {}", *version,
            kVersion);
    }
  }

  void read_body(Pipeline& pipeline) {
    identities_.clear();
    while (true) {
      if (!next_line()) error("the file stops before the capture's 'end'");
      if (is("end")) break;
      if ((is("spirv") || is(kConstant.keyword)) && pipeline.shaders.empty()) {
        error("'{}' must follow its 'shader'", keyword_);
      }
      is("spirv") ? read_words(pipeline.shaders.back().words) : read_line(pipeline);
    }
    if (!rest_.empty()) error("expected nothing after 'end', but found '{}'", rest_);
    if (pipeline.shaders.empty()) error("the capture has no shader");
  }

  void read_words(std::vector<uint32_t>& words) {
    while (!rest_.empty()) {
      const std::string_view digits = take_word(rest_);
      const std::optional<uint32_t> value = parse_hexadecimal(digits, kWordDigits);
      if (!value) error("'{}' is not a word of {} hexadecimal digits", digits, kWordDigits);
      words.push_back(*value);
    }
  }

  void read_line(Pipeline& pipeline) {
    const auto* line = std::find_if(kLines.begin(), kLines.end(),
                                    [&](const Line& row) { return is(row.keyword); });
    if (line == kLines.end()) error("no line of a capture begins with '{}'", keyword_);
    while (!rest_.empty()) {
      const std::string_view name = take_word(rest_);
      if (!rest_.starts_with('=')) error("expected '=' and a value after '{}'", name);
      rest_ = trim(rest_.substr(1));
      fields_.push_back({name, take_word(rest_)});
    }
    identity_ = line->keyword;
    line->visit(*this, pipeline, kNew);
    if (!fields_.empty()) error("the field '{}' is unknown or repeated", fields_[0].name);
  }

  std::string_view take(std::string_view name) {
    const auto field = std::find_if(fields_.begin(), fields_.end(), [&](const Field& row) {
      return equals_ignoring_case(row.name, name);
    });
    if (field == fields_.end()) error("'{}' lacks the field '{}'", keyword_, name);
    const std::string_view value = field->value;
    fields_.erase(field);
    return value;
  }

  uint64_t integer(std::string_view name, uint64_t /*value*/, uint64_t largest) override {
    const std::string_view text = take(name);
    const std::optional<uint64_t> value = parse_unsigned(text);
    if (!value || *value > largest) {
      error("{}: '{}' is not an integer from 0 to {}", name, text, largest);
    }
    append(identity_, " {}={}", name, *value);
    return *value;
  }

  uint32_t word(std::string_view name, uint32_t /*value*/, const Vocabulary& vocabulary) override {
    const std::string_view text = take(name);
    const std::optional<uint64_t> number = parse_unsigned(text);
    if (vocabulary.is_vulkans && number && *number <= INT32_MAX) return *number;
    std::string valid;
    for (uint32_t value = 0; value < vocabulary.size; ++value) {
      if (equals_ignoring_case(vocabulary.name(value), text)) {
        append(identity_, " {}={}", name, vocabulary.name(value));
        return value;
      }
      append(valid, "{}{}", value == 0 ? "" : ", ", vocabulary.name(value));
    }
    error("{}: unknown name '{}'; the valid ones are {}", name, text,
          &vocabulary == &kFormats ? "those of VkFormat without VK_FORMAT_" : valid);
  }

  void real(std::string_view name, float& value) override {
    const std::string_view text = take(name);
    const auto [end, problem] = std::from_chars(text.begin(), text.end(), value);
    if (problem != std::errc() || end != text.end()) error("{}: '{}' is no number", name, text);
  }

  void string(std::string_view name, std::string& value) override {
    std::string_view text = take(name);
    if (text.size() >= 2 && text.front() == '"' && text.back() == '"') {
      text = text.substr(1, text.size() - 2);
    }
    for (size_t i = 0; i < text.size(); ++i) {
      if (text[i] != '%') {
        value += text[i];
        continue;
      }
      const std::optional<uint32_t> byte = parse_hexadecimal(text.substr(i + 1, 2), 2);
      if (!byte) error("{}: '%' needs two hexadecimal digits", name);
      value += static_cast<char>(*byte);
      i += 2;
    }
  }

  void unique() override {
    if (!identities_.insert(identity_).second) error("'{}' is there twice", identity_);
  }

  std::string_view file_;
  Scanner scanner_;
  std::string_view keyword_;
  std::string_view rest_;
  std::vector<Field> fields_;  // Those of the line that are not taken yet.
  std::string identity_;
  std::set<std::string> identities_;
};

}  // namespace

std::string print_capture(Pipeline pipeline) { return Writer(std::move(pipeline)).run(); }

bool is_capture(std::string_view text) {
  Scanner scanner(text);
  std::string_view line = scanner.next_line() ? scanner.rest_of_line() : "";
  return equals_ignoring_case(take_word(line), "capture");
}

std::vector<Pipeline> parse_captures(std::string_view file, std::string_view text) {
  return Reader(file, text).run();
}

}  // namespace scoria::capture
