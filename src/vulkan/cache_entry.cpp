#include "vulkan/cache_entry.h"

#include <algorithm>

#include "compiler/vtn/module.h"
#include "util/bits.h"
#include "vulkan/structs.h"

namespace scoria::vk {
namespace {

constexpr std::array kShaderDumps = {DebugFlag::spirv,    DebugFlag::nir,      DebugFlag::passes,
                                     DebugFlag::ir,       DebugFlag::assembly, DebugFlag::stats,
                                     DebugFlag::rewrites, DebugFlag::times};
// With the dumps, the flags that cannot change code. `validate` is not among them, so that it never
// trusts an entry that was not validated.
constexpr std::array kOtherNeutralFlags = {
    DebugFlag::cmds,     DebugFlag::vs,      DebugFlag::fs,   DebugFlag::cs,   DebugFlag::internal,
    DebugFlag::flushall, DebugFlag::changed, DebugFlag::diff, DebugFlag::pass, DebugFlag::shader};

// Each of these takes its struct apart, so that a new member does not compile until it is covered.

void add(Digester& digester, const StageSource& source) {
  [[maybe_unused]] const auto& [stage, module, entry_point, specializations, dumps, text] = source;
  digester.add(stage, specializations.size(), text.form);
  digester.add_bytes(std::as_bytes(std::span(text.text)));
  digester.add_bytes(std::as_bytes(module->words));
  digester.add_bytes(std::as_bytes(std::span(entry_point)));
  for (const auto& [id, bits] : specializations) digester.add(id, bits);
}

void add(Digester& digester, const PipelineKey& key) {
  const auto& [sets, robust_buffer_access, dispatch_base, subgroup_size, graphics] = key;
  digester.add_bytes(bytes_of(graphics));
  digester.add(robust_buffer_access, dispatch_base, subgroup_size);
  for (const auto& [bindings, first_dynamic_buffer] : sets) {
    digester.add(bindings.size(), first_dynamic_buffer);
    for (const auto& [binding, kind, count, offset, stride] : bindings) {
      digester.add(binding, kind, count, offset, stride);
    }
  }
}

void add(Digester& digester, DebugFlags debug) {
  for (const DebugFlag flag : kShaderDumps) debug.clear(flag);
  for (const DebugFlag flag : kOtherNeutralFlags) debug.clear(flag);
  [[maybe_unused]] const auto& [bits, shuffle_seed, rewrite_limit, limited_pipeline, skipped_passes,
                                dumped_passes, dumped_shaders] = debug;
  digester.add(bits, shuffle_seed, rewrite_limit, limited_pipeline);
  digester.add_bytes(std::as_bytes(std::span(skipped_passes.text())));
}

}  // namespace

Digest cache_key(const CompileRequest& request) {
  [[maybe_unused]] const auto& [stages, key, debug, dumps, passes] = request;
  Digester digester;
  digester.add(stages.size());
  for (const StageSource& source : stages) add(digester, source);
  add(digester, key);
  add(digester, debug);
  for (const std::string_view pass : passes) digester.add_bytes(std::as_bytes(std::span(pass)));
  return digester.digest();
}

bool dumps_shaders(DebugFlags debug) {
  return std::any_of(kShaderDumps.begin(), kShaderDumps.end(),
                     [&](DebugFlag flag) { return debug.has(flag); });
}

size_t CacheEntry::size() const {
  return align_up(sizeof(CacheEntry) + statistic_count_ * sizeof(StoredStatistic) +
                      code_words_ * sizeof(uint32_t) + config_size_ + text_size_,
                  alignof(CacheEntry));
}

VkResult CacheEntry::write(const Digest& key, const ShaderBinary& binary, HostVec<std::byte>& out) {
  CacheEntry head;
  head.key_ = key;
  head.statistic_count_ = binary.statistics.size();
  head.code_words_ = binary.code.size();
  head.config_size_ = binary.config_size;
  head.graphics_stages_ = binary.graphics_stages;
  for (const Statistic& item : binary.statistics) {
    head.text_size_ += item.name.size() + item.description.size();
  }
  const size_t end = out.size() + head.size();
  SCORIA_TRY(out.reserve(end));
  SCORIA_TRY(out.append(bytes_of(head)));
  for (const Statistic& item : binary.statistics) {
    SCORIA_TRY(out.append(bytes_of(StoredStatistic{item.value, low_word(item.name.size()),
                                                   low_word(item.description.size())})));
  }
  SCORIA_TRY(out.append(std::as_bytes(binary.code)));
  SCORIA_TRY(out.append({binary.config.data(), binary.config_size}));
  for (const Statistic& item : binary.statistics) {
    SCORIA_TRY(out.append(std::as_bytes(std::span(item.name))));
    SCORIA_TRY(out.append(std::as_bytes(std::span(item.description))));
  }
  while (out.size() < end) out.push_reserved({});
  return VK_SUCCESS;
}

const CacheEntry* CacheEntry::parse(Bytes bytes) {
  if (bytes.size() < sizeof(CacheEntry)) return nullptr;
  const auto* entry = reinterpret_cast<const CacheEntry*>(bytes.data());
  if (entry->size() > bytes.size() || entry->code_words_ == 0 ||
      entry->config_size_ > sizeof(ShaderBinary::config)) {
    return nullptr;
  }
  const auto& [vertex, fragment] = entry->graphics_stages_;
  if (uint64_t{vertex.statistic_count} + fragment.statistic_count > entry->statistic_count_) {
    return nullptr;
  }
  uint64_t text_size = 0;
  for (const StoredStatistic& item : entry->stored_statistics()) {
    text_size += uint64_t{item.name_size} + item.description_size;
  }
  return text_size == entry->text_size_ ? entry : nullptr;
}

VkResult CacheEntry::read(ShaderBinary& binary, HostVec<Statistic>& statistics) const {
  const auto* code =
      reinterpret_cast<const uint32_t*>(stored_statistics().data() + statistic_count_);
  const auto* config = reinterpret_cast<const char*>(code + code_words_);
  const char* text = config + config_size_;
  SCORIA_TRY(statistics.reserve(statistic_count_));
  for (const StoredStatistic& item : stored_statistics()) {
    statistics.push_reserved(
        {{text, item.name_size}, {text + item.name_size, item.description_size}, item.value});
    text += item.name_size + item.description_size;
  }
  binary = {.code = {code, code_words_},
            .statistics = statistics.span(),
            .graphics_stages = graphics_stages_,
            .config_size = config_size_};
  std::memcpy(binary.config.data(), config, config_size_);
  return VK_SUCCESS;
}

}  // namespace scoria::vk
