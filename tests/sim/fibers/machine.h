// An Adreno shader core with a little memory, which runs assembly.
#pragma once

#include <string>
#include <vector>

#include "drm/kernel.h"
#include "sim/adreno/compute.h"
#include "sim/core/options.h"

namespace scoria::sim::adreno {

// A shader finds its local id in r0.xyz, its workgroup's in r48.xyz and the address of `data` in
// c0.xy. Any other constant up to c7.w holds its number, and c504.x and c504.y hold 2016 and 2017.
// stsc finds 100 to 103.
// Bindless base 0 has these descriptors:
//
//   0       all of `data`, whose dwords start as their index
//   1       its first 8 vec4s as a uniform buffer, which is also the first that is not bindless
//   2, 17   its dwords 1 to 4
//   3       null
//   4       `data` as r32_uint: 16 by 4 texels, 2 levels, 2 layers, 64 bytes a row, 4 KiB a layer
//   5       the same as rgba8_unorm
//   6       `data` as tiled r32_uint, 64 by 32
//   7       `data` from its second dword, as a buffer of 6 texels of r16_uint
//   8, 9    samplers: nearest and repeating; linear, with a border of (1, 0, 0, 0.2)
//   10, 11  what is not simulated: UBWC, a cubic filter
//   12      descriptor 5 as a cube
//   13      its bytes 4 to 11, as a buffer of r8_uint
struct Machine {
  static constexpr uint64_t kDataAddress = 0x2'0000'0000;

  explicit Machine(uint32_t wave_size, uint32_t fibers = 0, std::string_view name = "a660");

  // Returns the report of the fault, or nothing if all went well.
  std::string run(const std::string& assembly);

  scoria::adreno::Gpu gpu;
  Dispatch dispatch;
  Options options;
  std::vector<uint32_t> data;
  std::vector<uint32_t> private_memory;  // Of the last core.
  ComputeUnit unit;
  std::string faulting_wave;  // Its code and registers.
  const drm::CodeNames* code_names = nullptr;
};

}  // namespace scoria::sim::adreno
