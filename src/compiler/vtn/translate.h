// SPIR-V to nir.
#pragma once

#include <string>

#include "compiler/nir/gate.h"
#include "compiler/nir/shader.h"
#include "compiler/request.h"

namespace scoria::vtn {

// Groups of SPIR-V capabilities that a target may take. Each says what then reaches the target's
// lowering; nir/lower has expansions for most of that.
using Features = uint32_t;
// Integers of 8 and 16 bits and floats of 16: every ALU op whose size is N, conversions between any
// two sizes, phis, and loads and stores of scalars and vectors in all memory, aligned to a scalar.
constexpr Features kFeatureNarrowTypes = 1 << 0;
// The same for integers of 64 bits, with join_words and upper_word.
constexpr Features kFeatureInt64 = 1 << 1;
// The same for floats of 64 bits, without fexp2, flog2, fsin and fcos.
constexpr Features kFeatureFloat64 = 1 << 2;
// The ops among lanes in ops.py, and 64-bit integer arithmetic on masks.
constexpr Features kFeatureSubgroups = 1 << 3;
// No new op: accesses that are made available or visible are coherent, and barriers are as before.
constexpr Features kFeatureMemoryModel = 1 << 4;
// udot4x8 and idot4x8. The other dot products are expanded.
constexpr Features kFeatureDotProduct = 1 << 5;
// The four _global ops, and 64-bit integer arithmetic on addresses.
constexpr Features kFeatureDeviceAddress = 1 << 6;
// The atomic_ and compare_swap_ ops at 64 bits.
constexpr Features kFeatureInt64Atomics = 1 << 7;
// No new op: sums, minima and maxima are loops around a compare_swap.
constexpr Features kFeatureFloatAtomics = 1 << 8;
// No new op: SignedZeroInfNanPreserve makes ops exact, and nir always rounds to nearest even.
constexpr Features kFeatureFloatControls = 1 << 9;
// Non-uniform indices into arrays of descriptors, and arrays without a size. An access becomes a
// loop around read_first, so descriptors stay uniform.
constexpr Features kFeatureDescriptorIndexing = 1 << 10;
// A choice among buffers becomes a row of ifs, and one in an array of them a loop around
// read_first.
constexpr Features kFeatureVariablePointers = 1 << 11;
// No new op: the target must obey Denormals::flush, or Denormals::preserve, in the float mode.
constexpr Features kFeatureDenormFlush = 1 << 12;
constexpr Features kFeatureDenormPreserve = 1 << 13;
constexpr Features kAllFeatures = (kFeatureDenormPreserve << 1) - 1;

struct Options {
  uint32_t max_shared_bytes = 0;
  uint32_t max_workgroup_invocations = 0;
  // The units, as shifts, in which the hardware counts offsets. Where not 0, an index whose stride
  // is a multiple of the unit goes through scale_index.
  uint8_t storage_unit_log2 = 0;
  uint8_t uniform_unit_log2 = 0;
  bool wide_subgroups = false;     // They may have 128 lanes, and otherwise at most 64.
  bool relaxes_to_halves = false;  // RelaxedPrecision makes float arithmetic 16 bits wide.
  bool keep_locations = false;
  Features features = 0;
  // For a target without terminate_if: such lanes are demoted, and skip the rest of the shader.
  bool terminates_by_demoting = false;
  const GraphicsKey* graphics = nullptr;  // The other stages need it; link_stages() sets it.
};

// Specialises the entry point, inlines its calls and builds it in SSA form. Malformed or
// unsupported input is a CompileError that names the word offset, the opcode and the cause.
nir::Shader translate(const StageSource& source, const Options& options, nir::RewriteGate& gate,
                      Arena& arena);

// For the `spirv` dump. It never fails: what it cannot name, it prints as numbers.
std::string disassemble(const Module& module);

}  // namespace scoria::vtn
