// The words of the text form that the printer and the parser share.
#pragma once

#include <bit>
#include <string_view>

#include "compiler/nir/io.h"

namespace scoria::nir {

constexpr unsigned kTextVersion = 1;

// Each is indexed by its enum.
constexpr std::string_view kAtomicNames[] = {"none", "add",  "imin", "imax", "umin",
                                             "umax", "iand", "ior",  "ixor", "exchange"};
constexpr std::string_view kScopeNames[] = {"none", "subgroup", "workgroup", "device"};
constexpr std::string_view kResourceKindNames[] = {
    "uniform_buffer", "storage_buffer",       "sampled_image",       "storage_image",
    "sampler",        "uniform_texel_buffer", "storage_texel_buffer"};
constexpr std::string_view kDimensionNames[] = {"1d", "2d", "3d", "cube", "buffer"};
constexpr std::string_view kTexelNames[] = {"float", "sint", "uint"};
constexpr std::string_view kPlaceNames[] = {"center", "centroid", "sample"};
constexpr std::string_view kDenormalsNames[] = {"any", "flush", "preserve"};
constexpr std::string_view kDepthChangeNames[] = {"any", "greater", "less", "unchanged"};
constexpr std::string_view kIfControlNames[] = {"", "flatten", "dont_flatten"};
constexpr std::string_view kLoopControlNames[] = {"", "unroll", "dont_unroll"};

// From kUserLocations on.
constexpr std::string_view kLocationNames[] = {"position",   "point_size", "distances0",
                                               "distances1", "depth",      "sample_mask"};
static_assert(kUserLocations + std::size(kLocationNames) == kLocationCount);
constexpr std::string_view kComponentLetters = "xyzw";

// The bit in which the access differs from the default one.
inline uint32_t image_bit(ImageAccess access) {
  return std::bit_cast<uint32_t>(access) ^ std::bit_cast<uint32_t>(ImageAccess());
}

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
    {"array", Immediate::image, image_bit(ImageAccess{.arrayed = true})},
    {"multisampled", Immediate::image, image_bit(ImageAccess{.multisampled = true})},
    {"lowered", Immediate::image, image_bit(ImageAccess{.lowered = true})},
    {"compare", Immediate::image, image_bit(ImageAccess{.has_compare = true})},
    {"lod", Immediate::image, image_bit(ImageAccess{.has_lod = true})},
    {"bias", Immediate::image, image_bit(ImageAccess{.has_bias = true})},
    {"min_lod", Immediate::image, image_bit(ImageAccess{.has_min_lod = true})},
    {"sample", Immediate::image, image_bit(ImageAccess{.has_sample = true})},
    {"coherent", Immediate::image, image_bit(ImageAccess{.coherent = true})},
    {"volatile", Immediate::image, image_bit(ImageAccess{.is_volatile = true})},
    {"read_only", Immediate::image, image_bit(ImageAccess{.read_only = true})},
    {"nontemporal", Immediate::image, image_bit(ImageAccess{.nontemporal = true})},
    {"linear", Immediate::weights, std::bit_cast<uint32_t>(Weights{.linear = true})},
};

}  // namespace scoria::nir
