// The registers that a submission has set. Where a generation has only moved a register, the struct
// of a6xx finds it by its name.
#pragma once

#include "adreno/hw/gpu.h"
#include "sim/core/registers.h"

namespace scoria::sim::adreno {

class RegisterFile : public Registers {
 public:
  RegisterFile(Job& job, scoria::adreno::Generation generation);

  template <typename Register>
  uint32_t address_of(uint32_t index = 0) const {
    return locate(Register::kAddress) + index * Register::kStep;
  }

  template <typename Register>
  Register get(uint32_t index = 0) const {
    return Register::from_word(read(address_of<Register>(index)));
  }

  template <typename Register>
  std::string name_of(uint32_t index = 0) const {
    return name(address_of<Register>(index));
  }

  std::string name(uint32_t address) const { return names_.name(address); }

  // Reports each that was never set. For registers that the hardware heeds and the simulator not.
  template <typename... Needed>
  void require() const {
    (require(address_of<Needed>(), Needed::kCount), ...);
  }

 private:
  using Moves = std::unordered_map<uint32_t, uint32_t>;

  uint32_t locate(uint32_t address) const;
  void require(uint32_t first, uint32_t count) const;

  hw::RegisterTable names_;
  const Moves& moves_;
};

}  // namespace scoria::sim::adreno
