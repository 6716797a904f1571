// The words of the text form that the printer and the parser share.
#pragma once

#include <bit>
#include <string_view>

#include "compiler/nir/op.h"

namespace scoria::nir {

constexpr unsigned kTextVersion = 1;

// Each is indexed by its enum.
constexpr std::string_view kAtomicNames[] = {"none", "add",  "imin", "imax", "umin",
                                             "umax", "iand", "ior",  "ixor", "exchange"};
constexpr std::string_view kScopeNames[] = {"none", "subgroup", "workgroup", "device"};
constexpr std::string_view kResourceKindNames[] = {"uniform_buffer", "storage_buffer"};
constexpr std::string_view kIfControlNames[] = {"", "flatten", "dont_flatten"};
constexpr std::string_view kLoopControlNames[] = {"", "unroll", "dont_unroll"};

// A word that stands for one bit of an immediate.
struct FlagName {
  std::string_view name;
  Immediate immediate;
  uint32_t bit;
};

inline const FlagName kFlagNames[] = {
    {"coherent", Immediate::access,
     std::bit_cast<uint32_t>(Access{.alignment_log2 = 0, .coherent = true})},
    {"volatile", Immediate::access,
     std::bit_cast<uint32_t>(Access{.alignment_log2 = 0, .is_volatile = true})},
    {"read_only", Immediate::access,
     std::bit_cast<uint32_t>(Access{.alignment_log2 = 0, .read_only = true})},
    {"nontemporal", Immediate::access,
     std::bit_cast<uint32_t>(Access{.alignment_log2 = 0, .nontemporal = true})},
    {"buffer", Immediate::barrier, std::bit_cast<uint32_t>(Barrier{.storage = kStateBuffer})},
    {"shared", Immediate::barrier, std::bit_cast<uint32_t>(Barrier{.storage = kStateShared})},
    {"acquire", Immediate::barrier, std::bit_cast<uint32_t>(Barrier{.acquire = true})},
    {"release", Immediate::barrier, std::bit_cast<uint32_t>(Barrier{.release = true})},
};

}  // namespace scoria::nir
