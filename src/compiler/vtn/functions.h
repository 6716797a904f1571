// The functions of a module: their blocks, the order to visit those in, and their calls.
#pragma once

#include "compiler/vtn/flow.h"
#include "compiler/vtn/usage.h"

namespace scoria::vtn {

enum class Visit : uint8_t { unseen, open, done };

struct Block {
  Function* function;
  Instruction label;
  Vec<Instruction> phis;
  Instruction body;  // The first after the phis.
  Instruction merge;
  Instruction terminator;
  Target target;
  Target repeat;               // Of a loop's header.
  Block* loop_end = nullptr;   // Its merge block, if it heads a loop that can repeat.
  uint32_t phi_pair_hint = 0;  // Where the last jump to it found its operands.
  bool only_jumps = false;     // It has nothing but phis, and at most one successor.
  uint8_t case_words = 2;      // Of a switch: in a literal and its label.
  bool reachable = false;
  Visit visit = Visit::unseen;

  uint32_t id() const { return label[1]; }
};

struct Function {
  Function(Arena& arena, Instruction start) : start(start), parameters(arena), calls(arena) {}

  Instruction start;
  Vec<Instruction> parameters;
  Vec<Instruction> calls;
  Block* entry = nullptr;
  // The reachable blocks by rank: each after its predecessors, and each construct before its merge
  // block. A function's ranks are lower than its callers', so no jump in it leaves a loop of
  // theirs.
  std::span<Block*> order;
  Target exit;
  uint32_t block_count = 0;
  uint32_t call_depth = 0;  // Of the calls that it makes, and those below them.
  uint64_t inlined_words = 0;
  Visit visit = Visit::unseen;
};

// Whether the instruction has no effect on what the shader does.
bool is_ignored(Context& context, Instruction instruction);

// Reserves the ids in all functions, and notes how they use variables.
void index_functions(Context& context, Usages& usages);

// Orders the blocks of the entry point and of all that it calls. It refuses recursion.
void order_functions(Context& context, Usages& usages, Function& entry_point);

Block& block_in(Context& context, const Function& function, uint32_t label);

}  // namespace scoria::vtn
