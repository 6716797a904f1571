// An archive is a header and then entries, each named by a tag and a hash. An entry is JSON,
// perhaps deflated, that spells out one Vulkan create info and names others by their hashes. In a
// shader module, a NUL and the words as variable-length integers follow the JSON.
#include "capture/fossilize.h"

// RapidJSON 1.1.0 adds to the null pointer of an empty stack, only to compare the sum.
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("pointer-overflow"))), apply_to = function)
#endif
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>
#ifdef __clang__
#pragma clang attribute pop
#endif
#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "util/text.h"
#include "vulkan/format.h"
#include "vulkan/set_placement.h"

namespace scoria::capture {
namespace {

using Tag = FossilizeArchive::Tag;
using Key = FossilizeArchive::Key;

constexpr std::string_view kMagic =
    "\x81"
    "FOSSILIZEDB";
constexpr size_t kFileHeaderBytes = 16;  // Its last is the version.
constexpr uint8_t kOldestVersion = 5;
constexpr uint8_t kNewestVersion = 6;
constexpr size_t kTagDigits = 24;
constexpr size_t kHashDigits = 16;
constexpr uint32_t kStored = 1;
constexpr uint32_t kDeflated = 2;
constexpr uint64_t kBestDeflateRatio = 1032;

// Newer than the oldest Vulkan headers that Scoria builds with.
constexpr uint32_t kCreateFlags2Type = 1000470005;

template <typename... Args>
[[noreturn]] void malformed(fmt::format_string<Args...> format, Args&&... arguments) {
  throw_error(ErrorKind::invalid_input, format, fmt::make_format_args(arguments...));
}

std::optional<uint64_t> parse_hexadecimal(std::string_view text) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, 16);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::string describe(Key key) {
  constexpr std::array kNames = {"application",     "sampler",       "descriptor set layout",
                                 "pipeline layout", "shader module", "render pass"};
  const auto tag = static_cast<size_t>(key.first);
  return tag < kNames.size() ? fmt::format("{} {:016x}", kNames[tag], key.second) : "the entry";
}

// A JSON value that fails when it is not what it is taken for. It may be absent.
class Json {
 public:
  Json(const rapidjson::Value* value, const char* name) : value_(value), name_(name) {}

  explicit operator bool() const { return value_ != nullptr; }

  Json operator[](const char* name) const {
    const auto member = expect(&rapidjson::Value::IsObject, "an object").FindMember(name);
    return {member == value_->MemberEnd() ? nullptr : &member->value, name};
  }

  uint64_t wide() const { return expect(&rapidjson::Value::IsUint64, "an integer").GetUint64(); }
  uint32_t word() const { return expect(&rapidjson::Value::IsUint, "a 32-bit integer").GetUint(); }
  bool flag() const { return word() != 0; }
  float real() const { return expect(&rapidjson::Value::IsNumber, "a number").GetFloat(); }

  template <typename Enum>
  Enum as() const {
    if (word() > INT32_MAX) malformed("'{}' is no value of its enum", name_);
    return static_cast<Enum>(word());
  }

  std::string_view text() const {
    const rapidjson::Value& value = expect(&rapidjson::Value::IsString, "a string");
    return {value.GetString(), value.GetStringLength()};
  }

  uint64_t hash() const {
    const std::optional<uint64_t> value = parse_hexadecimal(text());
    if (!value) malformed("'{}' is not a hash", name_);
    return *value;
  }

  // An empty array is often left out.
  std::vector<Json> items() const {
    std::vector<Json> all;
    if (!value_) return all;
    for (const auto& item : expect(&rapidjson::Value::IsArray, "an array").GetArray()) {
      all.emplace_back(&item, name_);
    }
    return all;
  }

  Json at(uint32_t index) const {
    const rapidjson::Value& array = expect(&rapidjson::Value::IsArray, "an array");
    if (index >= array.Size()) malformed("'{}' has no element {}", name_, index);
    return {&array[index], name_};
  }

  Json chained(uint32_t type) const {
    for (const Json& link : (*this)["pNext"].items()) {
      if (link["sType"].word() == type) return link;
    }
    return {nullptr, "pNext"};
  }

 private:
  const rapidjson::Value& expect(bool (rapidjson::Value::*is_right)() const,
                                 const char* what) const {
    if (!value_) malformed("'{}' is missing", name_);
    if (!(value_->*is_right)()) malformed("'{}' is not {}", name_, what);
    return *value_;
  }

  const rapidjson::Value* value_;
  const char* name_;
};

// One entry, parsed.
class Document {
 public:
  Document(const FossilizeArchive& archive, Key key)
      : bytes_(archive.read_entry(key)), hash_(fmt::format("{:016x}", key.second)) {
    if (json_.Parse<rapidjson::kParseIterativeFlag>(bytes_.c_str()).HasParseError()) {
      malformed("{} has bad JSON at byte {}: {}", describe(key), json_.GetErrorOffset(),
                rapidjson::GetParseError_En(json_.GetParseError()));
    }
  }

  Json root() const { return {&json_, "the entry"}; }
  Json info(const char* group) const { return root()[group][hash_.c_str()]; }
  std::string_view binary() const {
    return std::string_view(bytes_).substr(
        std::min(std::strlen(bytes_.c_str()) + 1, bytes_.size()));
  }

 private:
  std::string bytes_;
  std::string hash_;
  rapidjson::Document json_;
};

std::string decode_base64(std::string_view text) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  uint32_t bits = 0;
  unsigned count = 0;
  for (const char character : text.substr(0, text.find('='))) {
    const size_t digit = kDigits.find(character);
    if (digit == std::string_view::npos) malformed("data is not in base64");
    bits = bits << 6 | digit;
    count += 6;
    if (count >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

// Seven bits to a byte, the lowest first. The top bit says that more follow.
std::vector<uint32_t> decode_varints(std::string_view bytes) {
  std::vector<uint32_t> words;
  unsigned shift = 0;
  for (const unsigned char byte : bytes) {
    if (shift >= 32) malformed("a word of a shader module has more than 32 bits");
    if (shift == 0) words.push_back(0);
    words.back() |= (byte & 0x7fU) << shift;
    shift = byte & 0x80 ? shift + 7 : 0;
  }
  return words;
}

std::string_view slice(std::string_view bytes, const Json& offset, const Json& size) {
  if (offset.wide() > bytes.size() || size.wide() > bytes.size() - offset.wide()) {
    malformed("{} bytes at {} lie outside the {} bytes of data", size.wide(), offset.wide(),
              bytes.size());
  }
  return bytes.substr(offset.wide(), size.wide());
}

std::vector<Specialization> read_specializations(const Json& info) {
  std::vector<Specialization> constants;
  const std::string data = decode_base64(info["data"].text());
  for (const Json& entry : info["mapEntries"].items()) {
    if (entry["size"].wide() == 0) continue;
    const std::string_view bytes = slice(data, entry["offset"], entry["size"]);
    Specialization& constant = constants.emplace_back(Specialization{entry["constantID"].word()});
    std::memcpy(&constant.bits, bytes.data(), std::min(bytes.size(), sizeof(constant.bits)));
  }
  return constants;
}

Stage read_stage(const Json& info) {
  const char* name = "ray tracing";
  switch (info["stage"].word()) {
    case VK_SHADER_STAGE_COMPUTE_BIT:
      return Stage::compute;
    case VK_SHADER_STAGE_VERTEX_BIT:
      return Stage::vertex;
    case VK_SHADER_STAGE_FRAGMENT_BIT:
      return Stage::fragment;
    case VK_SHADER_STAGE_GEOMETRY_BIT:
      name = "geometry";
      break;
    case VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT:
    case VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT:
      name = "tessellation";
      break;
    case VK_SHADER_STAGE_TASK_BIT_EXT:
    case VK_SHADER_STAGE_MESH_BIT_EXT:
      name = "mesh";
      break;
    default:
      break;
  }
  fail(ErrorKind::unsupported, "{} shaders are not supported", name);
}

uint64_t create_flags(const Json& info) {
  const Json wider = info.chained(kCreateFlags2Type);
  return (wider ? wider : info)["flags"].wide();
}

void read_vertex_input(const Json& state, Graphics& graphics) {
  for (const Json& item : state["attributes"].items()) {
    graphics.attributes.push_back({item["location"].word(), item["binding"].word(),
                                   item["format"].as<VkFormat>(), item["offset"].word()});
  }
  const Json divisors =
      state.chained(VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT);
  for (const Json& item : state["bindings"].items()) {
    VertexBuffer buffer = {
        {item["binding"].word(), item["stride"].word(), item["inputRate"].as<VkVertexInputRate>()}};
    if (divisors) {
      for (const Json& row : divisors["vertexBindingDivisors"].items()) {
        if (row["binding"].word() == buffer.description.binding) {
          buffer.divisor = row["divisor"].word();
        }
      }
    }
    graphics.vertex_buffers.push_back(buffer);
  }
}

std::vector<Json> color_items(const Json& array) {
  std::vector<Json> items = array.items();
  if (items.size() > kMaxColorTargets) {
    fail(ErrorKind::unsupported, "there are more than {} colour attachments", kMaxColorTargets);
  }
  return items;
}

void read_blend(const Json& state, Graphics& graphics) {
  graphics.has_logic_op = state["logicOpEnable"].flag();
  if (graphics.has_logic_op) graphics.logic_op = state["logicOp"].as<VkLogicOp>();
  auto* blend = graphics.blends.data();
  for (const Json& item : color_items(state["attachments"])) {
    *blend = {.colorWriteMask = item["colorWriteMask"].word() & 0xf};
    if (item["blendEnable"].flag()) {
      *blend = {VK_TRUE,
                item["srcColorBlendFactor"].as<VkBlendFactor>(),
                item["dstColorBlendFactor"].as<VkBlendFactor>(),
                item["colorBlendOp"].as<VkBlendOp>(),
                item["srcAlphaBlendFactor"].as<VkBlendFactor>(),
                item["dstAlphaBlendFactor"].as<VkBlendFactor>(),
                item["alphaBlendOp"].as<VkBlendOp>(),
                blend->colorWriteMask};
    }
    ++blend;
  }
}

void read_dynamic_rendering(const Json& info, Graphics& graphics) {
  graphics.view_mask = info["viewMask"].word();
  graphics.depth_format = info["depthAttachmentFormat"].as<VkFormat>();
  graphics.stencil_format = info["stencilAttachmentFormat"].as<VkFormat>();
  VkFormat* format = graphics.color_formats.data();
  for (const Json& item : color_items(info["colorAttachmentFormats"])) {
    *format++ = item.as<VkFormat>();
  }
}

void read_subpass(const Json& pass, uint32_t index, Graphics& graphics) {
  const Json subpass = pass["subpasses"].at(index);
  const auto use = [&](const Json& reference) {
    if (!reference || reference["attachment"].word() == VK_ATTACHMENT_UNUSED) {
      return VK_FORMAT_UNDEFINED;
    }
    const Json attachment = pass["attachments"].at(reference["attachment"].word());
    graphics.samples = attachment["samples"].word();
    return attachment["format"].as<VkFormat>();
  };
  VkFormat* format = graphics.color_formats.data();
  for (const Json& item : color_items(subpass["colorAttachments"])) *format++ = use(item);
  const vk::FormatInfo& depth_stencil = vk::format_info(use(subpass["depthStencilAttachment"]));
  if (depth_stencil.has_depth()) graphics.depth_format = depth_stencil.format;
  if (depth_stencil.has_stencil()) graphics.stencil_format = depth_stencil.format;

  const Json multiview = pass.chained(VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
  if (subpass["viewMask"]) {
    graphics.view_mask = subpass["viewMask"].word();
  } else if (multiview && multiview["viewMasks"]) {
    graphics.view_mask = multiview["viewMasks"].at(index).word();
  }
}

// State that cannot matter is left out of the archive.
void read_fixed_functions(const Json& info, Graphics& graphics) {
  if (const Json state = info["dynamicState"]) {
    for (const Json& item : state["dynamicState"].items()) {
      graphics.dynamic_states.push_back(item.as<VkDynamicState>());
    }
  }
  if (const Json state = info["vertexInputState"]) read_vertex_input(state, graphics);
  if (const Json state = info["inputAssemblyState"]) {
    graphics.topology = state["topology"].as<VkPrimitiveTopology>();
  }
  if (const Json state = info["rasterizationState"]) {
    graphics.polygon_mode = state["polygonMode"].as<VkPolygonMode>();
    graphics.discards = state["rasterizerDiscardEnable"].flag();
  }
  if (const Json state = info["multisampleState"]) {
    graphics.samples = state["rasterizationSamples"].word();
    if (state["sampleShadingEnable"].flag()) {
      graphics.min_sample_shading = state["minSampleShading"].real();
    }
    graphics.alpha_to_coverage = state["alphaToCoverageEnable"].flag();
    graphics.alpha_to_one = state["alphaToOneEnable"].flag();
  }
  if (const Json state = info["colorBlendState"]) read_blend(state, graphics);
}

// Follows the hashes from a pipeline to all that it is made of.
class PipelineReader {
 public:
  explicit PipelineReader(const FossilizeArchive& archive) : archive_(archive) {}

  Pipeline run(Key key) && {
    if (key.first == Tag::ray_tracing_pipeline) {
      fail(ErrorKind::unsupported, "ray tracing shaders are not supported");
    }
    const Document document(archive_, key);
    const bool is_compute = key.first == Tag::compute_pipeline;
    const Json info = document.info(is_compute ? "computePipelines" : "graphicsPipelines");
    is_compute ? read_compute(info) : read_graphics(info);
    read_layout(info["layout"].hash());
    return std::move(pipeline_);
  }

 private:
  void read_compute(const Json& info) {
    read_shader(info["stage"]);
    pipeline_.dispatch_base = create_flags(info) & VK_PIPELINE_CREATE_DISPATCH_BASE_BIT;
    if (const Json required = info["stage"].chained(
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO)) {
      pipeline_.subgroup_size = required["requiredSubgroupSize"].word();
    }
  }

  void read_graphics(const Json& info) {
    const Json libraries = info.chained(VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    if (create_flags(info) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR ||
        (libraries && !libraries["libraries"].items().empty())) {
      fail(ErrorKind::unsupported, "pipeline libraries are not supported");
    }
    for (const Json& stage : info["stages"].items()) read_shader(stage);

    if (const uint64_t hash = info["renderPass"].hash()) {
      const Document pass(archive_, {Tag::render_pass, hash});
      read_subpass(pass.info(pass.root()["renderPasses2"] ? "renderPasses2" : "renderPasses"),
                   info["subpass"].word(), pipeline_.graphics);
    } else if (const Json rendering =
                   info.chained(VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO)) {
      read_dynamic_rendering(rendering, pipeline_.graphics);
    }
    read_fixed_functions(info, pipeline_.graphics);
  }

  void read_shader(const Json& info) {
    Shader shader = {read_stage(info), std::string(info["name"].text())};
    if (const Json constants = info["specializationInfo"]) {
      shader.specializations = read_specializations(constants);
    }
    shader.words = read_module({Tag::shader_module, info["module"].hash()});
    pipeline_.shaders.push_back(std::move(shader));
  }

  std::vector<uint32_t> read_module(Key key) const {
    const Document document(archive_, key);
    const Json info = document.info("shaderModules");
    std::vector<uint32_t> words;
    if (info["varintSize"]) {
      words = decode_varints(slice(document.binary(), info["varintOffset"], info["varintSize"]));
    } else {
      const std::string bytes = decode_base64(info["code"].text());
      words.resize(bytes.size() / sizeof(uint32_t));
      bytes.copy(reinterpret_cast<char*>(words.data()), words.size() * sizeof(uint32_t));
    }
    if (words.size() * sizeof(uint32_t) != info["codeSize"].wide()) {
      malformed("{} has not the {} bytes that it claims", describe(key), info["codeSize"].wide());
    }
    return words;
  }

  void read_layout(uint64_t hash) {
    if (hash == 0) fail(ErrorKind::unsupported, "pipelines without a layout are not supported");
    const Document layout(archive_, {Tag::pipeline_layout, hash});
    uint32_t set = 0;
    for (const Json& handle : layout.info("pipelineLayouts")["setLayouts"].items()) {
      if (handle.hash() != 0) read_set_layout(set, handle.hash());
      ++set;
    }
  }

  void read_set_layout(uint32_t set, uint64_t hash) {
    const Document layout(archive_, {Tag::set_layout, hash});
    for (const Json& item : layout.info("setLayouts")["bindings"].items()) {
      pipeline_.bindings.push_back(
          {set, item["binding"].word(),
           vk::descriptor_kind(item["descriptorType"].as<VkDescriptorType>()),
           item["descriptorCount"].word()});
    }
  }

  const FossilizeArchive& archive_;
  Pipeline pipeline_;
};

}  // namespace

bool FossilizeArchive::begins(std::string_view bytes) { return bytes.starts_with(kMagic); }

FossilizeArchive::FossilizeArchive(std::string_view bytes) {
  if (bytes.size() < kFileHeaderBytes) malformed("the archive stops within its header");
  const auto version = static_cast<uint8_t>(bytes[kFileHeaderBytes - 1]);
  if (version < kOldestVersion || version > kNewestVersion) {
    fail(ErrorKind::unsupported, "the archive is of version {}, and only {} and {} are known",
         version, kOldestVersion, kNewestVersion);
  }
  std::string_view rest = bytes.substr(kFileHeaderBytes);
  while (!rest.empty() && !bad_entry_offset_) {
    if (!index_entry(rest)) bad_entry_offset_ = bytes.size() - rest.size();
  }
  find_robust_pipelines();
}

bool FossilizeArchive::index_entry(std::string_view& bytes) {
  std::array<uint32_t, 4> header = {};
  constexpr size_t kPayloadOffset = kTagDigits + kHashDigits + sizeof(header);
  if (bytes.size() < kPayloadOffset) return false;
  const std::optional<uint64_t> tag = parse_hexadecimal(bytes.substr(0, kTagDigits));
  const std::optional<uint64_t> hash = parse_hexadecimal(bytes.substr(kTagDigits, kHashDigits));
  std::memcpy(header.data(), &bytes[kTagDigits + kHashDigits], sizeof(header));
  const auto [stored_size, compression, checksum, inflated_size] = header;
  if (!tag || !hash || stored_size > bytes.size() - kPayloadOffset) return false;

  const Entry entry = {compression, checksum, inflated_size,
                       bytes.substr(kPayloadOffset, stored_size)};
  bytes.remove_prefix(kPayloadOffset + stored_size);
  if (*tag > static_cast<uint64_t>(Tag::ray_tracing_pipeline)) return true;
  const Key key = {static_cast<Tag>(*tag), *hash};
  const bool is_pipeline = key.first == Tag::graphics_pipeline ||
                           key.first == Tag::compute_pipeline ||
                           key.first == Tag::ray_tracing_pipeline;
  if (entries_.emplace(key, entry).second && is_pipeline) pipelines_.push_back(key);
  return true;
}

// Robustness is a feature of the device, and each device that recorded has an "application" entry.
// If they disagree, links tell whose a pipeline is.
void FossilizeArchive::find_robust_pipelines() {
  std::set<uint64_t> robust;
  size_t applications = 0;
  for (const auto& [key, entry] : entries_) {
    if (key.first != Tag::application) break;
    ++applications;
    const Document application(*this, key);
    const Json feature = application.root()["physicalDeviceFeatures"]["robustBufferAccess"];
    if (feature && feature.flag()) robust.insert(key.second);
  }
  if (robust.empty()) return;
  robust_pipelines_.insert(pipelines_.begin(), pipelines_.end());
  if (robust.size() == applications) return;
  std::map<Key, bool> has_robust_link;
  for (const auto& [key, entry] : entries_) {
    if (key.first != Tag::application_link) continue;
    const Document document(*this, key);
    const Json link = document.root()["link"];
    has_robust_link[{link["tag"].as<Tag>(), link["hash"].hash()}] |=
        robust.contains(link["application"].hash());
  }
  for (const auto& [key, is_robust] : has_robust_link) {
    if (!is_robust) robust_pipelines_.erase(key);
  }
}

std::vector<std::string> FossilizeArchive::pipeline_names() const {
  std::vector<std::string> names;
  for (const Key& key : pipelines_) names.push_back(fmt::format("{:016x}", key.second));
  if (bad_entry_offset_) names.emplace_back("end");
  return names;
}

Pipeline FossilizeArchive::read_pipeline(size_t index) const {
  if (index == pipelines_.size()) {
    malformed("the entry at byte {} is cut short or damaged, and nothing after it was read",
              bad_entry_offset_.value());
  }
  Pipeline pipeline = PipelineReader(*this).run(pipelines_[index]);
  pipeline.robust_buffer_access = robust_pipelines_.contains(pipelines_[index]);
  return pipeline;
}

std::string FossilizeArchive::read_entry(Key key) const {
  const auto found = entries_.find(key);
  if (found == entries_.end()) malformed("{} is not in the archive", describe(key));
  const auto& [compression, checksum, inflated_size, stored] = found->second;
  const auto* data = reinterpret_cast<const Bytef*>(stored.data());
  if (checksum != 0 && crc32_z(0, data, stored.size()) != checksum) {
    malformed("{} has a wrong checksum", describe(key));
  }
  if (compression == kStored) return std::string(stored);
  if (compression != kDeflated) {
    fail(ErrorKind::unsupported, "{} has the unknown compression {}", describe(key), compression);
  }
  uLongf size = std::min<uint64_t>(inflated_size, stored.size() * kBestDeflateRatio);
  std::string bytes(size, '\0');
  if (uncompress(reinterpret_cast<Bytef*>(bytes.data()), &size, data, stored.size()) != Z_OK ||
      size != inflated_size) {
    malformed("{} does not inflate to its {} bytes", describe(key), inflated_size);
  }
  return bytes;
}

}  // namespace scoria::capture
