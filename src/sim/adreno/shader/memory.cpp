// Memory that is reached by an address: local, private and global.
#include "adreno/hw/isa/dialect.h"
#include "sim/adreno/shader/access.h"

namespace scoria::sim::adreno {
namespace {

using isa::Opcode;

// Each space finds, for a fiber, the element that lies `more` bytes after its address.
class Space {
 protected:
  Space(Wave& wave, const Step& step)
      : wave_(wave),
        instruction_(step.instruction),
        bytes_(element_bytes(instruction_.type)),
        addresses_(wave.read_deciding(instruction_.sources[isa::kAddress], scratch_)) {}

  bool is_aligned(uint64_t address, unsigned fiber) const {
    if (address % bytes_ == 0) return true;
    wave_.job().report(Check::address, "fiber {} accesses {} bytes at {:#x}, which is misaligned",
                       fiber, bytes_, address);
    return false;
  }

  // Nothing if it is not all below `size`.
  std::optional<uint32_t> offset(unsigned fiber, unsigned more, uint32_t size,
                                 const char* name) const {
    const uint32_t offset = addresses_[fiber] + instruction_.offset + more;
    if (offset < size) return is_aligned(offset, fiber) ? std::optional(offset) : std::nullopt;
    wave_.job().report(Check::count, "fiber {} accesses byte {} of {} bytes of {} memory", fiber,
                       offset, size, name);
    return std::nullopt;
  }

  Wave& wave_;
  const isa::Instruction& instruction_;
  unsigned bytes_;
  Lanes scratch_;
  const Lanes& addresses_;
};

class Local : Space {
 public:
  Local(Wave& wave, const Step& step) : Space(wave, step) {}

  void read(unsigned fiber, unsigned more, uint32_t& value) const {
    if (const std::byte* bytes = find(fiber, more)) copy(&value, bytes);
  }
  void write(unsigned fiber, unsigned more, uint32_t value) const {
    if (std::byte* bytes = find(fiber, more)) copy(bytes, &value);
  }
  AtomicTarget atomic(unsigned fiber) const {
    std::byte* bytes = find(fiber, 0);
    return bytes != nullptr ? AtomicTarget(*reinterpret_cast<uint32_t*>(bytes)) : std::nullopt;
  }

 private:
  std::byte* find(unsigned fiber, unsigned more) const {
    std::vector<uint32_t>& memory = wave_.core->local_memory;
    const auto found = offset(fiber, more, 4 * memory.size(), "local");
    return found ? reinterpret_cast<std::byte*>(memory.data()) + *found : nullptr;
  }

  // A size that is known spares a call.
  void copy(void* to, const void* from) const {
    bytes_ == 4 ? std::memcpy(to, from, 4) : std::memcpy(to, from, bytes_);
  }
};

// Of a space that gives addresses in the GPU's memory.
template <typename Addresses>
class Mapped : Addresses {
 public:
  Mapped(Wave& wave, const Step& step) : Addresses(wave, step) {}

  void read(unsigned fiber, unsigned more, uint32_t& value) const {
    if (const auto address = this->find(fiber, more))
      job().read(Addresses::kCache, *address, &value, this->bytes_);
  }
  void write(unsigned fiber, unsigned more, uint32_t value) const {
    if (const auto address = this->find(fiber, more))
      job().write(Addresses::kCache, *address, &value, this->bytes_);
  }
  AtomicTarget atomic(unsigned fiber) const {
    const auto address = this->find(fiber, 0);
    return address ? AtomicTarget(job().template atomic<uint32_t>(Cache::l2, *address))
                   : std::nullopt;
  }
  std::optional<uint64_t> address_of(unsigned fiber) const { return this->find(fiber, 0); }

 private:
  Job& job() const { return this->wave_.job(); }
};

// Waves take the last slots of the last core: those that a buffer which is too small lacks.
class PrivateAddresses : protected Space {
 protected:
  static constexpr Cache kCache = Cache::scratch;

  PrivateAddresses(Wave& wave, const Step& step)
      : Space(wave, step),
        layout_(wave.stage().private_memory),
        slots_(wave.core->gpu.fibers_per_core / kMaxFibers),
        slot_(slots_ - 1 - wave.index) {
    base_ = layout_.address + uint64_t{layout_.bytes_per_core} * (wave.core->gpu.shader_cores - 1);
    if (layout_.per_wave_layout && instruction_.count * bytes_ > 4)
      wave.job().report(Check::opcode,
                        "the per-wave layout of private memory moves one dword at a time");
  }

  std::optional<uint64_t> find(unsigned fiber, unsigned more) const {
    const auto found = offset(fiber, more, layout_.bytes_per_fiber, "private");
    if (!found) return std::nullopt;
    const uint64_t item = layout_.bytes_per_fiber;
    if (layout_.per_wave_layout)
      return base_ + slot_ * item * kMaxFibers + (uint64_t{*found} / 4 * kMaxFibers + fiber) * 4 +
             *found % 4;
    return base_ + ((fiber / 4 * slots_ + slot_) * 4 + fiber % 4) * item + *found;
  }

 private:
  const PrivateMemory& layout_;
  unsigned slots_;
  unsigned slot_;
  uint64_t base_;
};

class GlobalAddresses : protected Space {
 protected:
  static constexpr Cache kCache = Cache::l2;

  GlobalAddresses(Wave& wave, const Step& step)
      : Space(wave, step),
        high_(wave.read_deciding(isa::reg(instruction_.sources[isa::kAddress].value + 1),
                                 high_scratch_)) {
    const isa::Operand& index = instruction_.sources[isa::kIndex];
    if (index.kind == isa::Kind::none) return;
    scales_ = !isa::dialect(wave.core->gpu.generation).indexes_bytes;
    if (scales_ && bytes_ != 4)
      wave.job().stop("opcode check: it is not known how an index of small elements is scaled");
    indices_ = &wave.read_deciding(index, index_scratch_);
  }

  std::optional<uint64_t> find(unsigned fiber, unsigned more) const {
    int64_t offset = instruction_.offset;
    if (indices_ != nullptr) offset += int64_t{(*indices_)[fiber]} << instruction_.index_shift;
    if (scales_) offset *= 4;
    const uint64_t address = (uint64_t{high_[fiber]} << 32 | addresses_[fiber]) + offset + more;
    return is_aligned(address, fiber) ? std::optional(address) : std::nullopt;
  }

 private:
  Lanes high_scratch_;
  Lanes index_scratch_;
  const Lanes& high_;
  const Lanes* indices_ = nullptr;
  bool scales_ = false;
};

using Private = Mapped<PrivateAddresses>;
using Global = Mapped<GlobalAddresses>;

template <typename Memory>
void load(Wave& wave, const Step& step) {
  const Memory memory(wave, step);
  const unsigned bytes = element_bytes(step.instruction.type);
  load_components(wave, step, low_mask(step.instruction.count),
                  [&](unsigned fiber, unsigned component) {
                    uint32_t value = 0;
                    memory.read(fiber, component * bytes, value);
                    return value;
                  });
}

template <typename Memory>
void store(Wave& wave, const Step& step) {
  const Memory memory(wave, step);
  const unsigned bytes = element_bytes(step.instruction.type);
  store_components(wave, step, [&](unsigned fiber, unsigned component, uint32_t value) {
    memory.write(fiber, component * bytes, value);
  });
}

template <typename Memory>
void atomic(Wave& wave, const Step& step) {
  const Memory memory(wave, step);
  run_atomic(wave, step, register_of(step.instruction.sources[isa::kData]),
             [&](unsigned fiber) { return memory.atomic(fiber); });
}

void update_global(Wave& wave, const Step& step) {
  if (step.instruction.type != isa::kWideAtomic) return atomic<Global>(wave, step);
  const Global memory(wave, step);
  run_wide_atomic(wave, step, register_of(step.instruction.sources[isa::kData]),
                  [&](unsigned fiber) { return memory.address_of(fiber); });
}

}  // namespace

void add_memory(Behaviours& all) {
  all[Opcode::ldl] = {
      .run = load<Local>, .wait = Wait::ss, .reads_until_ss = true, .accesses_memory = true};
  all[Opcode::stl] = {.run = store<Local>, .reads_until_ss = true, .accesses_memory = true};
  add_atomics(all, "atomic.", {.run = atomic<Local>, .wait = Wait::ss, .accesses_memory = true});
  all[Opcode::ldp] = {.run = load<Private>, .wait = Wait::sy};
  all[Opcode::stp] = {.run = store<Private>, .reads_until_ss = true};
  all[Opcode::ldg] =
      all[Opcode::ldg_a] = {.run = load<Global>, .wait = Wait::sy, .accesses_memory = true};
  all[Opcode::stg] =
      all[Opcode::stg_a] = {.run = store<Global>, .reads_until_ss = true, .accesses_memory = true};
  add_atomics(all, "atomic.g.", {.run = update_global, .wait = Wait::sy, .accesses_memory = true});
}

}  // namespace scoria::sim::adreno
