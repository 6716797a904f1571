// A selected shader: its module, and what the metadata and the container say about it.
#pragma once

#include <array>

#include "compiler/dxil/llvm/module.h"
#include "compiler/dxil/shader_model.h"

namespace scoria::dxil {

// DXIL's own numbers, as are the next two.
enum class ResourceClass : uint8_t { srv, uav, cbv, sampler };

enum class Shape : uint8_t {
  unknown,
  texture1d,
  texture2d,
  texture2d_ms,
  texture3d,
  cube,
  texture1d_array,
  texture2d_array,
  texture2d_ms_array,
  cube_array,
  typed_buffer,
  raw_buffer,
  constant_buffer = 13,
  sampler,
};

enum class Component : uint8_t { none, i32 = 4, u32 = 5, f32 = 9 };

constexpr uint32_t kUnbounded = UINT32_MAX;
constexpr uint32_t kRowBytes = 16;

// A range of registers.
struct Resource {
  std::string name;
  ResourceClass resource_class;
  Shape shape = Shape::unknown;
  uint32_t id = 0;  // Counts in its class.
  uint32_t space = 0;
  uint32_t first_register = 0;
  uint32_t count = 1;  // Or kUnbounded.

  Component component = Component::none;  // Of a texture or a typed buffer.
  uint32_t rows = 0;                      // Of a constant buffer.
  bool compares = false;                  // Of a sampler.
  // Of a UAV.
  bool is_coherent = false;
  bool is_loaded = false;
  bool has_atomics = false;
  bool has_wide_atomics = false;

  uint32_t last_register() const {
    return count == kUnbounded ? count : first_register + count - 1;
  }
  bool is_typed() const { return component != Component::none; }
  // Atomics need a texel of one component.
  uint32_t component_count() const { return has_atomics ? 1 : 4; }
};

struct Program {
  explicit Program(Arena& arena) : module(arena) {}

  Module module;
  ShaderModel model = kDefaultModel;
  std::array<uint32_t, 3> workgroup_size = {};
  uint32_t wave_size = 0;  // 0 unless one is required.
  uint32_t shared_bytes = 0;
  std::vector<Resource> resources;
  bool has_wave_ops = false;
  bool has_double_fma = false;
};

}  // namespace scoria::dxil
