#include "vulkan/kept_request.h"

#include "util/arena.h"
#include "util/bits.h"
#include "util/dump.h"
#include "vulkan/vendor.h"

namespace scoria::vk {

class KeptRequest::LineSink final : public DumpSink {
 public:
  bool wants(DebugFlag kind) const override { return kind == DebugFlag::assembly; }
  void write(DebugFlag, std::string_view, std::string_view, std::string_view) override {}
  void note_line(uint32_t offset, std::string_view line) override { lines[offset] = line; }

  Lines lines;
};

VkResult KeptRequest::init(const CompileRequest& request) {
  request_ = {std::span(stages_).first(request.stages.size()), request.key, request.debug};
  for (size_t i = 0; i < request.stages.size(); ++i) {
    stages_[i] = request.stages[i];
    modules_[i] = *stages_[i].module;
    stages_[i].module = &modules_[i];
  }
  const auto for_each_array = [&](const auto& visit) {
    for (SetLayout& set : request_.key.sets) visit(set.bindings);
    for (size_t i = 0; i < request.stages.size(); ++i) {
      visit(modules_[i].words);
      visit(stages_[i].specializations);
      visit(stages_[i].entry_point);
    }
  };
  const auto room_for = [](const auto& array) {
    return align_up(std::span(array).size_bytes(), alignof(Specialization));
  };
  size_t size = 0;
  for_each_array([&](const auto& array) { size += room_for(array); });
  SCORIA_TRY(bytes_.reserve(size));
  for_each_array([&](auto& array) {
    if (array.empty()) return;
    std::memcpy(bytes_.end(), array.data(), std::span(array).size_bytes());
    array = {reinterpret_cast<decltype(array.data())>(bytes_.end()), array.size()};
    bytes_.extend_reserved(room_for(array));
  });
  return VK_SUCCESS;
}

std::string_view KeptRequest::line(const Hardware& hardware, size_t stage_index, uint64_t offset) {
  if (!lines_) find_lines(hardware);
  const Lines& lines = (*lines_)[stage_index];
  const auto next = lines.upper_bound(offset);
  if (next == lines.begin()) return {};
  return std::prev(next)->second;
}

// The same request gives the same code. If memory runs out, the report goes without lines.
void KeptRequest::find_lines(const Hardware& hardware) {
  std::array<LineSink, kMaxStages> sinks;
  for (size_t i = 0; i < kMaxStages; ++i) stages_[i].dumps = &sinks[i];
  Arena arena;
  ShaderBinary binary;
  hardware.compile_pipeline(request_, arena, binary);
  lines_ = {std::move(sinks[0].lines), std::move(sinks[1].lines)};
}

}  // namespace scoria::vk
