// The local data share. Beyond its declared size, loads give zero and stores are dropped.
#include "sim/amd/shader/atomics.h"
#include "sim/amd/shader/wave.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {
namespace {

using enum isa::Opcode;

// One instruction's way into the LDS.
class Port {
 public:
  explicit Port(Wave& wave)
      : wave_(wave),
        workgroup_(*wave.workgroup),
        bytes_(std::as_writable_bytes(std::span(workgroup_.lds))) {}

  uint32_t read(unsigned lane, uint32_t address, unsigned size) const {
    uint32_t value = 0;
    if (!in_range(lane, address, size)) return 0;
    if (workgroup_.has_unfinished_stores) check_store_finished(address);
    size == 4 ? std::memcpy(&value, &bytes_[address], 4)
              : std::memcpy(&value, &bytes_[address], size);
    return value;
  }

  void write(unsigned lane, uint32_t address, unsigned size, uint32_t value) {
    if (!in_range(lane, address, size)) return;
    size == 4 ? std::memcpy(&bytes_[address], &value, 4)
              : std::memcpy(&bytes_[address], &value, size);
    wave_.last_lds_store = wave_.scoreboard.lds_issued() + 1;
    workgroup_.last_stores[address / 4] = {wave_.last_lds_store, wave_.index};
  }

 private:
  bool in_range(unsigned lane, uint32_t address, unsigned size) const {
    if (uint64_t{address} + size <= bytes_.size()) [[likely]] {
      return true;
    }
    wave_.job->report(Check::count,
                      "lane {} accesses LDS at {:#x}, beyond the {} bytes that the shader declares",
                      lane, address, bytes_.size());
    return false;
  }

  // A barrier alone does not finish a store. That is a fault only once another wave relies on it.
  void check_store_finished(uint32_t address) const {
    const Workgroup::Store store = workgroup_.last_stores[address / 4];
    const Wave& writer = workgroup_.waves[store.wave];
    if (&writer == &wave_ || store.operation > writer.lds_issued_at_barrier ||
        store.operation <= writer.scoreboard.lds_completed()) {
      return;
    }
    wave_.job->report(
        Check::wait, "wave {} stored to LDS at {:#x} and did not wait for lgkmcnt before s_barrier",
        store.wave, address);
  }

  Wave& wave_;
  Workgroup& workgroup_;
  std::span<std::byte> bytes_;
};

// In bytes: one, or two for the instructions that access two places.
struct Offsets {
  std::array<uint32_t, 2> values;
  unsigned count;
};

Offsets offsets_of(const Step& step) {
  const isa::MemoryFields& fields = step.instruction.memory;
  const uint32_t scale = step.behaviour->offset_scale;
  const auto first = static_cast<uint32_t>(fields.offset);
  return scale == 0 ? Offsets{{first}, 1} : Offsets{{first * scale, fields.offset1 * scale}, 2};
}

// A copy, since a result may overwrite them.
Lanes addresses_of(const Wave& wave, const Step& step) {
  wave.check_written(step.operands[isa::kAddress].range());
  return wave.vector(step.operands[isa::kAddress].code);
}

void load(Wave& wave, const Step& step) {
  const Port port(wave);
  const Transfer transfer = step.behaviour->transfer;
  const Lanes addresses = addresses_of(wave, step);
  const Offsets offsets = offsets_of(step);
  unsigned code = step.results[0].code;
  for (unsigned place = 0; place < offsets.count; ++place) {
    for (unsigned dword = 0; dword < transfer.dwords(); ++dword) {
      Lanes& result = wave.writable_vector(code++, wave.exec());
      const uint32_t offset = offsets.values[place] + 4 * dword;
      for_each_bit(wave.exec(), [&](unsigned lane) {
        result[lane] = transfer.loaded(
            port.read(lane, addresses[lane] + offset, transfer.bytes_per_register()), result[lane]);
      });
    }
  }
  wave.issue(Queue::lds);
}

void store(Wave& wave, const Step& step) {
  Port port(wave);
  const Transfer transfer = step.behaviour->transfer;
  const Lanes addresses = addresses_of(wave, step);
  const Offsets offsets = offsets_of(step);
  for (unsigned place = 0; place < offsets.count; ++place) {
    for (unsigned dword = 0; dword < transfer.dwords(); ++dword) {
      const Lanes& data = wave.vector(step.operands[isa::kData + place].code + dword);
      const uint32_t offset = offsets.values[place] + 4 * dword;
      for_each_bit(wave.exec(), [&](unsigned lane) {
        port.write(lane, addresses[lane] + offset, transfer.bytes_per_register(),
                   transfer.stored(data[lane]));
      });
    }
  }
  wave.issue(Queue::lds);
}

void atomic(Wave& wave, const Step& step) {
  Port port(wave);
  const Transfer transfer = step.behaviour->transfer;
  const Lanes addresses = addresses_of(wave, step);
  const Operand& second = step.operands[isa::kSecondData];
  for_each_bit(wave.exec(), [&](unsigned lane) {
    const uint32_t address = addresses[lane] + step.instruction.memory.offset;
    if (address % transfer.bytes != 0)
      wave.job->report(Check::address, "lane {} has a misaligned atomic in LDS at {:#x}", lane,
                       address);
    uint64_t old = 0;
    for (unsigned dword = 0; dword < transfer.dwords(); ++dword)
      old |= uint64_t{port.read(lane, address + 4 * dword, 4)} << 32 * dword;
    const uint64_t updated =
        step.behaviour->atomic({old, wave.lane_value(step.operands[isa::kData].range(), lane),
                                wave.lane_value(second.range(), lane), wave.mode});
    for (unsigned dword = 0; dword < transfer.dwords(); ++dword)
      port.write(lane, address + 4 * dword, 4, low_word(updated >> 32 * dword));
    wave.set_lane_value(step.results[0].range(), lane, old);
  });
  wave.issue(Queue::lds);
}

// Adds or subtracts the number of active lanes, and gives each the old count.
template <int kDirection>
void count_lanes(Wave& wave, const Step& step) {
  if (wave.exec() != 0) {
    Port port(wave);
    const unsigned lane = std::countr_zero(wave.exec());
    const uint32_t address = step.instruction.memory.offset;
    Lanes before;
    before.fill(port.read(lane, address, 4));
    port.write(lane, address, 4, before[0] + kDirection * std::popcount(wave.exec()));
    wave.set_vector(step.results[0].code, before, wave.exec());
  }
  wave.issue(Queue::lds);
}

void define_transfers(Behaviours& table, std::string_view verb, Handler handler) {
  constexpr std::pair<std::string_view, Transfer> kTransfers[] = {
      {"b8", {1}},        {"u8", {1}},  {"i8", {1, true}}, {"b16", {2}},  {"u16", {2}},
      {"i16", {2, true}}, {"b32", {4}}, {"b64", {8}},      {"b96", {12}}, {"b128", {16}},
  };
  for (const auto& [type, transfer] : kTransfers) {
    Behaviour behaviour = {.run = handler, .transfer = transfer, .queue = Queue::lds};
    table.define({verb, "_", type}, behaviour);
    behaviour.transfer.part = Transfer::low_half;
    table.define({verb, "_", type, "_d16"}, behaviour);
    behaviour.transfer.part = Transfer::high_half;
    table.define({verb, "_", type, "_d16_hi"}, behaviour);
    behaviour.transfer.part = Transfer::whole;
    behaviour.offset_scale = transfer.bytes;
    table.define({verb, "2_", type}, behaviour);
    behaviour.offset_scale *= 64;
    table.define({verb, "2st64_", type}, behaviour);
  }
}

template <typename Word>
void define_atomics(Behaviours& table, std::string_view bits) {
  const auto define = [&](std::string_view name, std::string_view type, AtomicFunction function) {
    for (const std::string_view infix : {"_", "_rtn_"}) {
      table.define(
          {"ds_", name, infix, type, bits},
          {.run = atomic, .atomic = function, .transfer = {sizeof(Word)}, .queue = Queue::lds});
    }
  };
  for (const AtomicOperation& operation : atomic_operations<Word>())
    define(operation.lds_name, operation.lds_type, operation.function);
  define("cmpst", "b",
         [](const AtomicInputs& in) { return in.old == in.data ? in.second_data : in.old; });
  define("cmpstore", "b", compare_and_swap);
  if (sizeof(Word) == sizeof(float)) define("add", "f", add_floats);
}

}  // namespace

void define_lds(Behaviours& table) {
  define_transfers(table, "ds_read", load);
  define_transfers(table, "ds_write", store);
  define_atomics<uint32_t>(table, "32");
  define_atomics<uint64_t>(table, "64");
  table[ds_append] = {.run = count_lanes<1>, .queue = Queue::lds};
  table[ds_consume] = {.run = count_lanes<-1>, .queue = Queue::lds};
}

}  // namespace scoria::sim::amd
