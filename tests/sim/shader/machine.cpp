#include "sim/shader/machine.h"

#include "amd/hw/isa/assembly.h"
#include "sim/core/job.h"
#include "util/bits.h"

namespace scoria::sim::amd {
namespace {

constexpr uint32_t kRawFloatBuffer = 0x31016fac;
constexpr uint8_t kKeepHalfDenormalsOnly = 0xc0;

void map(AddressSpace& space, uint64_t address, std::vector<uint32_t>& words) {
  space.map({.address = address,
             .size = 4 * words.size(),
             .bytes = reinterpret_cast<std::byte*>(words.data())});
}

}  // namespace

Machine::Machine(uint32_t wave_size, uint32_t threads) : unit(*scoria::amd::find_gpu("gfx1030")) {
  const std::array<uint32_t, 3> size = {threads != 0 ? threads : wave_size, 1, 1};
  dispatch = {
      .program = {.address = kCodeAddress,
                  .wave_size = wave_size,
                  .vgprs = 16,
                  .lds_bytes = 1024,
                  .float_mode = kKeepHalfDenormalsOnly,
                  .dx10_clamp = true,
                  .user_sgpr_count = 8,
                  .user_data = {low_word(kDataAddress), high_word(kDataAddress), 4 * kPageDwords,
                                kRawFloatBuffer, low_word(kDataAddress), high_word(kDataAddress),
                                low_word(kScratchAddress), high_word(kScratchAddress)},
                  .user_data_written = 0xff,
                  .scratch_enabled = true,
                  .scratch_bytes_per_wave = 1024,
                  .scratch_waves = 4},
      .workgroup_size = size,
      .last_workgroup_size = size,
      .end_workgroup = {1, 1, 1}};
  options.budget = 1'000'000;
}

std::string Machine::run(const std::string& assembly) {
  std::vector<uint32_t> code((dispatch.program.address - kCodeAddress) / 4);
  for (const uint32_t word : scoria::amd::isa::assemble(assembly, dispatch.program.gpu->generation,
                                                        dispatch.program.wave_size))
    code.push_back(word);
  code.resize(kPageDwords,
              scoria::amd::isa::assemble("s_code_end", dispatch.program.gpu->generation,
                                         dispatch.program.wave_size)[0]);
  AddressSpace space;
  map(space, kCodeAddress, code);
  map(space, kDataAddress, data);
  map(space, kScratchAddress, scratch);
  Job job(space, options);
  job.set_code_names(code_names);
  try {
    unit.run(dispatch, job);
  } catch (const Fault& fault) {
    faulting_wave = fault.wave();
    return fault.what();
  }
  return "";
}

}  // namespace scoria::sim::amd
