#include "vulkan/program_names.h"

#include <algorithm>

#include "compiler/stage_dump.h"
#include "compiler/vtn/source_map.h"
#include "util/bits.h"
#include "util/text.h"
#include "vulkan/device.h"
#include "vulkan/kept_request.h"

namespace scoria::vk {
namespace {

// The lines of a module say nothing about the file that may have replaced it.
bool has_lines(const CompileRequest& request) {
  return debug_options().replace_directory.empty() &&
         std::any_of(request.stages.begin(), request.stages.end(),
                     [](const StageSource& source) { return vtn::may_have_lines(*source.module); });
}

}  // namespace

ProgramName::ProgramName(Device& device, const Object* pipeline)
    : device_(device), pipeline_(pipeline) {}

ProgramName::~ProgramName() {
  if (size_ == 0) return;
  ProgramNames& names = device_.program_names();
  const std::scoped_lock lock(names.mutex_);
  names.programs_.remove(this);
}

VkResult ProgramName::publish(const CompileRequest& request, const ShaderBinary& binary,
                              uint64_t address, const Allocator& allocator) {
  if (has_lines(request)) {
    request_ = allocator.make<KeptRequest>(allocator);
    if (!request_) return VK_ERROR_OUT_OF_HOST_MEMORY;
    SCORIA_TRY(request_->init(request));
  }
  pipeline_hash_ = pipeline_hash(request, device_.description().gpu_name);
  for (const StageSource& source : request.stages) {
    const uint32_t offset = binary.graphics_stages[stage_count_].code_offset;
    stages_[stage_count_++] = {source.stage, offset, shader_hash(source)};
  }
  address_ = address;
  size_ = binary.code.size_bytes();
  ProgramNames& names = device_.program_names();
  const std::scoped_lock lock(names.mutex_);
  names.programs_.push_back(this);
  return VK_SUCCESS;
}

// A program counter lacks the bits into which a driver's address is sign-extended.
uint64_t ProgramName::offset_of(uint64_t address) const {
  constexpr unsigned kAddressBits = 48;
  return (address - address_) & low_mask(kAddressBits);
}

std::string ProgramName::describe(uint64_t offset) const {
  const size_t index = stage_count_ == kMaxStages && offset >= stages_[1].code_offset ? 1 : 0;
  const StageName& stage = stages_[index];
  std::string text = fmt::format("{} {:016x}.{}.{:08x}", pipeline_ ? "pipeline" : "internal shader",
                                 stage.hash, stage_name(stage.stage), pipeline_hash_);
  if (pipeline_ && pipeline_->name()) append(text, " \"{}\"", pipeline_->name());
  if (!request_) return text;
  const std::string_view line =
      request_->line(device_.hardware(), index, offset - stage.code_offset);
  if (!line.empty()) append(text, ", at {}", line);
  return text;
}

std::string ProgramNames::describe(uint64_t address) const {
  const std::scoped_lock lock(mutex_);
  for (const ProgramName& program : programs_) {
    const uint64_t offset = program.offset_of(address);
    if (offset < program.size_) return program.describe(offset);
  }
  return {};
}

VkResult ProgramNames::rename(Object& pipeline, const char* name) {
  const std::scoped_lock lock(mutex_);
  return pipeline.set_name(name);
}

}  // namespace scoria::vk
