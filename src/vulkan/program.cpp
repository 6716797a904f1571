#include "vulkan/program.h"

#include <algorithm>

#include "compiler/compile.h"
#include "compiler/stage_dump.h"
#include "util/text.h"
#include "vulkan/device.h"
#include "vulkan/disk_cache.h"
#include "vulkan/pipeline_cache.h"
#include "vulkan/shader_module.h"

namespace scoria::vk {
namespace {

bool is_compute(const ProgramSource& source) {
  return source.stages.front().stage == Stage::compute;
}

// The application's cache and the disk's behind it, as far as they are on, for one program.
class Caches {
 public:
  Caches(const Device& device, const ProgramSource& source, const Allocator& allocator)
      : bytes_(allocator) {
    // A key does not cover the files that replace shaders.
    if (device.debug().has(DebugFlag::nocache) || !debug_options().replace_directory.empty())
      return;
    application_ = source.cache;
    disk_ = device.disk_cache();
    if (!application_ && !disk_) return;
    key_ = cache_key({.stages = source.stages, .key = source.key, .debug = device.debug()});
  }

  VkResult look_up() {
    if (application_) entry_ = application_->find(key_);
    is_applications_hit_ = entry_ != nullptr;
    if (entry_ || !disk_) return VK_SUCCESS;
    entry_ = disk_->find(key_, bytes_);
    // The application may take its cache to another machine.
    return entry_ && application_ ? application_->add(*entry_) : VK_SUCCESS;
  }

  const CacheEntry* entry() const { return entry_; }
  bool is_applications_hit() const { return is_applications_hit_; }

  VkResult add(const ShaderBinary& binary) {
    if (entry_ || (!application_ && !disk_)) return VK_SUCCESS;
    bytes_.clear();
    SCORIA_TRY(CacheEntry::write(key_, binary, bytes_));
    const CacheEntry& entry = *CacheEntry::parse(bytes_.span());
    if (disk_) disk_->add(entry);
    return application_ ? application_->add(entry) : VK_SUCCESS;
  }

 private:
  PipelineCache* application_ = nullptr;
  DiskCache* disk_ = nullptr;
  Digest key_ = {};
  HostVec<std::byte> bytes_;
  const CacheEntry* entry_ = nullptr;
  bool is_applications_hit_ = false;
};

}  // namespace

Program::~Program() {
  name_.reset();
  device_.code_memory().release(code_);
}

VkResult Program::init(const ProgramSource& source) {
  const DebugFlags debug = device_.debug();
  Caches caches(device_, source, allocator_.temporary());
  // An entry holds no text. A dump must not change what the application is told, though, so only
  // the application's own wish for text makes a compile "required".
  const bool capture = source.flags & VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
  SCORIA_TRY(caches.look_up());
  const CacheEntry* entry = capture ? nullptr : caches.entry();
  ShaderBinary binary;
  if (entry && !dumps_shaders(debug)) {
    HostVec<Statistic> statistics(allocator_.temporary());
    SCORIA_TRY(entry->read(binary, statistics));
    is_from_cache_ = caches.is_applications_hit();
    return keep(source, binary);
  }
  if (!entry && (source.flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)) {
    return VK_PIPELINE_COMPILE_REQUIRED;
  }

  const ArenaPool::Loan loan(device_.arenas());
  if (!loan.arena()) return VK_ERROR_OUT_OF_HOST_MEMORY;
  SCORIA_TRY(compile(source, capture, *loan.arena(), binary));
  SCORIA_TRY(caches.add(binary));
  return keep(source, binary);
}

VkResult Program::compile(const ProgramSource& source, bool capture, Arena& arena,
                          ShaderBinary& binary) {
  std::array<StageSource, kMaxStages> stages;
  std::copy(source.stages.begin(), source.stages.end(), stages.begin());
  const CompileRequest request{.stages = std::span(stages).first(source.stages.size()),
                               .key = source.key,
                               .debug = device_.debug()};
  const std::string_view gpu = device_.description().gpu_name;
  const bool is_dumped =
      dumps_shaders(request.debug) && (!source.internal || request.debug.has(DebugFlag::internal));
  const std::string& directory = debug_options().replace_directory;

  std::array<std::optional<StageDump>, kMaxStages> dumps;
  std::array<std::optional<RepresentationCapture>, kMaxStages> captures;
  std::array<std::optional<Replacement>, kMaxStages> replacements;
  std::optional<CompileFailure> failure = run_compile([&] {
    for (size_t i = 0; i < source.stages.size(); ++i) {
      StageSource& stage = stages[i];
      if (is_dumped) stage.dumps = &dumps[i].emplace(request, i, gpu);
      if (capture) stage.dumps = &captures[i].emplace(executables_[i], stage.dumps);
      if (directory.empty()) continue;
      stage.text = replacements[i].emplace(directory, request, i, gpu).text();
    }
  });
  if (!failure) failure = device_.hardware().compile_pipeline(request, arena, binary);
  for (auto& dump : dumps) dump.reset();  // A message reads best after the dumps that led to it.
  if (failure) {
    return report_failure(device_, source.subject_type, *source.subject, source.command, *failure);
  }
  for (const auto& representations : captures) {
    if (representations) SCORIA_TRY(representations->status());
  }
  return VK_SUCCESS;
}

VkResult Program::keep(const ProgramSource& source, const ShaderBinary& binary) {
  SCORIA_TRY(config_.append({binary.config.data(), binary.config_size}));
  SCORIA_TRY(device_.code_memory().allocate(binary.code.size_bytes(), code_));
  std::memcpy(code_.host, binary.code.data(), binary.code.size_bytes());
  shader_ = {.address = code_.address,
             .config = config_.data(),
             .dynamic_buffer_count = source.dynamic_buffer_count};
  SCORIA_TRY(name_->publish({source.stages, source.key, device_.debug()}, binary, code_.address,
                            allocator_));

  stage_count_ = source.stages.size();
  std::span<const Statistic> statistics = binary.statistics;
  if (is_compute(source)) {
    return executables_[0].init(Stage::compute, device_.hardware().wave_size(shader_.config),
                                statistics);
  }
  for (size_t i = 0; i < stage_count_; ++i) {
    const GraphicsStageBinary& stage = binary.graphics_stages[i];
    SCORIA_TRY(executables_[i].init(source.stages[i].stage, stage.wave_size,
                                    statistics.first(stage.statistic_count)));
    statistics = statistics.subspan(stage.statistic_count);
  }
  return VK_SUCCESS;
}

}  // namespace scoria::vk
