#include "sim/shader/machine.h"

#include "amd/hw/isa/assembly.h"
#include "sim/amd/shader/runner.h"
#include "sim/core/job.h"
#include "util/bits.h"

namespace scoria::sim::amd {
namespace {

// By generation.
constexpr uint32_t kRawFloatBuffers[] = {0x31016fac, 0x00027fac, 0x30016fac};
constexpr uint32_t kCodeEnd = 0xbf9f0000;  // gfx9 has no such instruction.
constexpr uint8_t kKeepHalfDenormalsOnly = 0xc0;

void map(AddressSpace& space, uint64_t address, std::vector<uint32_t>& words) {
  space.map({.address = address,
             .size = 4 * words.size(),
             .bytes = reinterpret_cast<std::byte*>(words.data())});
}

void run_graphics_wave(const Program& program, GraphicsPort::Stage stage, Job& job) {
  Attribute attribute;
  attribute.fill(std::bit_cast<std::array<uint32_t, 3>>(std::array{2.0F, 4.0F, 1.0F}));
  const auto port = std::make_unique<GraphicsPort>();
  port->reset(stage);
  port->allocation = {3, 1};
  port->attribute_count = 1;
  port->attributes.fill(&attribute);
  CodeCaches code;
  code.begin_launch();
  WaveRunner runner(program, job, code);
  Workgroup workgroup;
  std::vector<Wave> waves(1);
  runner.launch(workgroup, waves);
  Wave& wave = waves[0];
  wave.origin = {job.options(), {{}, {wave.size, 1, 1}, {wave.size, 1, 1}}, 0, wave.size};
  wave.graphics = port.get();
  runner.load_user_data(wave, 0);
  wave.set_scalar({isa::kM0, 1}, port->primitive_mask);
  wave.set_exec(low_mask(wave.size));
  runner.run_to_end(wave);
}

}  // namespace

Machine::Machine(uint32_t wave_size, uint32_t threads, std::string_view gpu)
    : unit(*scoria::amd::find_gpu(gpu)) {
  const scoria::amd::Gpu* chip = scoria::amd::find_gpu(gpu);
  const uint32_t raw_buffer = kRawFloatBuffers[static_cast<unsigned>(chip->generation)];
  const std::array<uint32_t, 3> size = {threads != 0 ? threads : wave_size, 1, 1};
  dispatch = {
      .program = {.gpu = chip,
                  .address = kCodeAddress,
                  .wave_size = wave_size,
                  .vgprs = 16,
                  .sgprs = chip->can.allocates_sgprs ? 112U : 0,
                  .lds_bytes = 1024,
                  .float_mode = kKeepHalfDenormalsOnly,
                  .dx10_clamp = true,
                  .user_sgpr_count = 8,
                  .user_data = {low_word(kDataAddress), high_word(kDataAddress), 4 * kPageDwords,
                                raw_buffer, low_word(kDataAddress), high_word(kDataAddress),
                                low_word(kScratchAddress), high_word(kScratchAddress)},
                  .user_data_written = 0xff,
                  .scratch_enabled = true,
                  .scratch_bytes_per_wave = 1024,
                  .scratch_waves = 4,
                  .scratch_base = kScratchAddress},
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
  code.resize(kPageDwords, kCodeEnd);
  AddressSpace space;
  map(space, kCodeAddress, code);
  map(space, kDataAddress, data);
  map(space, kScratchAddress, scratch);
  Job job(space, options);
  job.set_code_names(code_names);
  try {
    stage ? run_graphics_wave(dispatch.program, *stage, job) : unit.run(dispatch, job);
  } catch (const Fault& fault) {
    faulting_wave = fault.wave();
    return fault.what();
  }
  return "";
}

}  // namespace scoria::sim::amd
