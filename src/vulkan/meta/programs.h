// The driver's own shaders, compiled when a command first needs them.
#pragma once

#include <mutex>
#include <span>

#include "util/digest.h"
#include "vulkan/list.h"
#include "vulkan/program.h"

namespace scoria::vk::meta {

class SpirvWriter;

// A shader is a plain struct without padding, whose members pick a variant and whose
// `write(SpirvWriter&)` writes it.
struct Recipe {
  template <typename Variant>
  explicit Recipe(const Variant& shader)
      : variant(std::as_bytes(std::span(&shader, 1))),
        write([](const void* bytes, SpirvWriter& writer) {
          static_cast<const Variant*>(bytes)->write(writer);
        }) {
    static_assert(std::has_unique_object_representations_v<Variant>);
  }

  std::span<const std::byte> variant;
  void (*write)(const void* variant, SpirvWriter& writer);
};

// Thread-safe. A shader lives as long as the device.
class Programs {
 public:
  explicit Programs(Device& device) : device_(device) {}
  Programs(const Programs&) = delete;
  Programs& operator=(const Programs&) = delete;
  ~Programs();

  // Takes a compute shader, or a vertex and a fragment shader. They must decide the key's sets.
  VkResult find(std::span<const Recipe> stages, const PipelineKey& key, const Shader*& shader);

 private:
  struct Entry : ListLink<Entry> {
    Entry(Device& device, const Allocator& allocator) : program(device, allocator) {}
    Digest digest = {};
    Program program;
  };

  VkResult compile(std::span<const Recipe> stages, const PipelineKey& key, Program& program);

  Device& device_;
  std::mutex mutex_;
  List<Entry> entries_;
};

}  // namespace scoria::vk::meta
