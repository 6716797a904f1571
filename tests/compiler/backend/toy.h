// A target with three instructions, random programs for it, and a machine that runs them.
#pragma once

#include <vector>

#include "compiler/backend/text.h"

namespace scoria::backend::toy {

// `op` is removable; `use` is not. Both read their operands and define fresh values.
enum Opcode : uint16_t { kOp = kFirstTargetOpcode, kUse, kBranch };

const TargetSyntax& syntax();

// Like AMD's files, and like Adreno's with room for few halves.
constexpr RegisterRules kAlignedRules = {.max_alignment = {2, 8}};
constexpr RegisterRules kMergedRules = {.half_limit = {10, 10}};

// No instruction of a random program needs more halves than this.
constexpr unsigned kSmallestLimit = 24;
// Above the limits that the tests use.
constexpr unsigned kFixedRegister = 400;

void generate(Program& program, uint64_t seed, unsigned statements);

// Runs a program of the toy target in four lanes, before allocation or after resolve_pseudos, with
// branches that the seed decides. Returns each half that `use` and `branch` read, in order.
constexpr uint32_t kUndefined = UINT32_MAX;
std::vector<uint32_t> execute(const Program& program, uint64_t seed);

}  // namespace scoria::backend::toy
