// Buffer, flat, global and scratch accesses. Each kind finds its addresses in its own way; loads,
// stores and atomics then work alike. Flat addresses reach global memory only.
#include "sim/amd/shader/atomics.h"
#include "sim/amd/shader/descriptor.h"
#include "sim/core/job.h"

namespace scoria::sim::amd {
namespace {

struct Addresses {
  std::array<uint64_t, kMaxLanes> first;
  // How many of a lane's dwords are in range. Loads of the others give zero; stores are dropped.
  std::array<uint8_t, kMaxLanes> dwords;
  uint64_t dword_stride = 4;
  Cache cache = Cache::vector;
};

using Locator = void (*)(const Wave& wave, const Step& step, Addresses& addresses);

void locate_in_buffer(const Wave& wave, const Step& step, Addresses& addresses) {
  const BufferAddressing addressing(wave, step);
  const uint64_t dwords = step.behaviour->transfer.dwords();
  addresses.dword_stride = addressing.dword_stride();
  // Only scratch and the attribute ring are swizzled, and each wave has its own part of those.
  if (addressing.buffer().swizzle_enable) addresses.cache = Cache::scratch;
  for_each_bit(wave.exec(), [&](unsigned lane) {
    const BufferAddressing::Location location = addressing.locate(lane);
    addresses.first[lane] = location.address;
    addresses.dwords[lane] = std::min(dwords, (location.room + 4 - addressing.least_room()) / 4);
  });
}

void locate_in_global(const Wave& wave, const Step& step, Addresses& addresses) {
  const Operand& address = step.operands[isa::kAddress];
  const uint64_t base =
      wave.scalar(step.operands[isa::kScalarBase]) + step.instruction.memory.offset;
  addresses.dwords.fill(step.behaviour->transfer.dwords());
  for (unsigned lane = 0; lane < wave.size; ++lane) {
    const uint64_t high = address.dwords == 2 ? wave.vector(address.code + 1)[lane] : 0;
    addresses.first[lane] = base + (high << 32 | wave.vector(address.code)[lane]);
  }
}

uint64_t scratch_base(const Wave& wave) {
  if (isa::traits(wave.program->gpu->generation).has_flat_scratch_sgprs) {
    if (!wave.written_sgprs[isa::kFlatScratch] || !wave.written_sgprs[isa::kFlatScratch + 1]) {
      wave.job->report(Check::undefined, "flat_scratch was never written");
    }
    return wave.scalar({.code = isa::kFlatScratch, .dwords = 2});
  }
  const auto [low, high] = wave.flat_scratch;
  if (!low || !high) wave.job->report(Check::undefined, "flat_scratch was never written");
  return uint64_t{high.value_or(kPoison)} << 32 | low.value_or(kPoison);
}

void locate_in_scratch(const Wave& wave, const Step& step, Addresses& addresses) {
  const uint64_t base = scratch_base(wave);
  const Program& program = *wave.program;
  const uint32_t size = program.scratch_enabled ? program.scratch_bytes_per_wave / wave.size : 0;
  const Transfer transfer = step.behaviour->transfer;
  const Operand& address = step.operands[isa::kAddress];
  const uint32_t shared =
      low_word(wave.scalar(step.operands[isa::kScalarBase])) + step.instruction.memory.offset;
  addresses.cache = Cache::scratch;
  addresses.dword_stride = uint64_t{wave.size} * kElementBytes;
  for_each_bit(wave.exec(), [&](unsigned lane) {
    const uint32_t offset = shared + (address.dwords != 0 ? wave.vector(address.code)[lane] : 0);
    if (uint64_t{offset} + transfer.bytes > size) {
      wave.job->report(Check::count,
                       "lane {} accesses scratch at {:#x}, beyond the {} bytes that each lane has",
                       lane, offset, size);
    }
    if (offset % kElementBytes + transfer.bytes_per_register() > kElementBytes) {
      wave.job->report(Check::address, "lane {} accesses scratch at {:#x}, which is misaligned",
                       lane, offset);
    }
    addresses.first[lane] = base + interleaved(offset, lane, wave.size);
    addresses.dwords[lane] = transfer.dwords();
  });
}

template <typename Piece>
void load_pieces(Wave& wave, const Step& step, const Addresses& addresses) {
  const Transfer transfer = step.behaviour->transfer;
  Job& job = *wave.job;
  for (unsigned dword = 0; dword < transfer.dwords(); ++dword) {
    Lanes& result = wave.writable_vector(step.results[0].code + dword, wave.exec());
    const uint64_t offset = dword * addresses.dword_stride;
    for_each_bit(wave.exec(), [&](unsigned lane) {
      const uint32_t raw = dword < addresses.dwords[lane]
                               ? job.load<Piece>(addresses.cache, addresses.first[lane] + offset)
                               : 0;
      result[lane] = sizeof(Piece) == 4 ? raw : transfer.loaded(raw, result[lane]);
    });
  }
}

void load(Wave& wave, const Step& step, const Addresses& addresses) {
  const unsigned bytes = step.behaviour->transfer.bytes;
  (bytes == 1   ? load_pieces<uint8_t>
   : bytes == 2 ? load_pieces<uint16_t>
                : load_pieces<uint32_t>)(wave, step, addresses);
}

template <typename Piece>
void store_pieces(Wave& wave, const Step& step, const Addresses& addresses) {
  const Transfer transfer = step.behaviour->transfer;
  for_each_bit(wave.exec(), [&](unsigned lane) {
    for (unsigned dword = 0; dword < addresses.dwords[lane]; ++dword) {
      const uint32_t value =
          transfer.stored(wave.vector(step.operands[isa::kData].code + dword)[lane]);
      wave.job->store(addresses.cache, addresses.first[lane] + dword * addresses.dword_stride,
                      static_cast<Piece>(value));
    }
  });
}

void store(Wave& wave, const Step& step, const Addresses& addresses) {
  const unsigned bytes = step.behaviour->transfer.bytes;
  (bytes == 1   ? store_pieces<uint8_t>
   : bytes == 2 ? store_pieces<uint16_t>
                : store_pieces<uint32_t>)(wave, step, addresses);
}

// One that is not in range as a whole does nothing, and gives zero.
template <typename Word>
void atomic(Wave& wave, const Step& step, const Addresses& addresses) {
  for_each_bit(wave.exec(), [&](unsigned lane) {
    const Word old =
        addresses.dwords[lane] == sizeof(Word) / 4
            ? update_memory<Word>(wave, step, lane, addresses.first[lane], step.behaviour->atomic)
            : 0;
    wave.set_lane_value(step.results[0].range(), lane, old);
  });
}

template <Locator kLocate, void (*kAccess)(Wave&, const Step&, const Addresses&)>
void run_access(Wave& wave, const Step& step) {
  if (wave.exec() != 0) {
    for (const unsigned slot : {isa::kAddress, isa::kScalarBase, isa::kScalarOffset})
      wave.check_written(step.operands[slot].range());
    Addresses addresses;
    kLocate(wave, step, addresses);
    kAccess(wave, step, addresses);
  }
  const bool is_flat = isa::info(step.instruction.opcode).format == isa::Format::flat;
  if (is_flat && wave.core->flat_completes_in_any_order) {
    wave.issue(Queue::unordered_flat);
    return wave.issue(Queue::scalar_load);
  }
  step.results[0].dwords != 0 ? wave.issue(Queue::vector_load) : wave.issue_store();
  if (is_flat) wave.issue(Queue::lds);
}

struct NamedTransfer {
  std::string_view name;
  Transfer transfer;
};

constexpr NamedTransfer kTransfers[] = {
    {"byte", {1}},     {"ubyte", {1}},        {"sbyte", {1, true}}, {"short", {2}},
    {"ushort", {2}},   {"sshort", {2, true}}, {"dword", {4}},       {"dwordx2", {8}},
    {"dwordx3", {12}}, {"dwordx4", {16}},
};

template <Locator kLocate, typename Word>
void define_atomics(Behaviours& table, std::string_view prefix, std::string_view suffix) {
  const auto define = [&](std::string_view name, AtomicFunction function) {
    table.define({prefix, "_atomic_", name, suffix}, {.run = run_access<kLocate, atomic<Word>>,
                                                      .atomic = function,
                                                      .transfer = {sizeof(Word)},
                                                      .queue = Queue::vector_load});
  };
  for (const AtomicOperation& operation : atomic_operations<Word>())
    define(operation.memory_name, operation.function);
  define("cmpswap", compare_and_swap);
  define("add_f32", add_floats);
}

template <Locator kLocate>
void define_accesses(Behaviours& table, std::string_view prefix) {
  constexpr std::string_view kPartSuffixes[] = {"", "_d16", "_d16_hi"};
  for (auto [name, transfer] : kTransfers) {
    for (const Transfer::Part part : {Transfer::whole, Transfer::low_half, Transfer::high_half}) {
      transfer.part = part;
      table.define(
          {prefix, "_load_", name, kPartSuffixes[part]},
          {.run = run_access<kLocate, load>, .transfer = transfer, .queue = Queue::vector_load});
      table.define({prefix, "_store_", name, kPartSuffixes[part]},
                   {.run = run_access<kLocate, store>, .transfer = transfer});
    }
  }
  define_atomics<kLocate, uint32_t>(table, prefix, "");
  define_atomics<kLocate, uint64_t>(table, prefix, "_x2");
}

}  // namespace

void define_vector_memory(Behaviours& table) {
  define_accesses<locate_in_buffer>(table, "buffer");
  define_accesses<locate_in_global>(table, "flat");
  define_accesses<locate_in_global>(table, "global");
  define_accesses<locate_in_scratch>(table, "scratch");
}

}  // namespace scoria::sim::amd
