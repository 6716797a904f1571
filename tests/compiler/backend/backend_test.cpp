#include <cstdlib>

#include "compiler/backend/allocate.h"
#include "compiler/backend/cfg_builder.h"
#include "compiler/backend/copies.h"
#include "compiler/backend/spill.h"
#include "compiler/backend/toy.h"
#include "compiler/backend/validate.h"
#include "support/catch.h"
#include "support/text_test.h"
#include "util/random.h"

namespace scoria::backend {
namespace {

void parse(const std::string& text, Program& program) {
  Scanner scanner(text);
  scanner.next_line();
  parse_program(scanner, toy::syntax(), program);
}

std::string print(const Program& program) { return print_program(program, toy::syntax()); }

class CopyPrinter final : public CopyEmitter {
 public:
  void move(Register to, Register from, unsigned size) override {
    append(text, "move{} {}, {}\n", size * 16, name(to), name(from));
  }
  void load_constant(Register to, uint64_t value, unsigned size) override {
    append(text, "move{} {}, {:#x}\n", size * 16, name(to), value);
  }
  void swap(Register a, Register b, unsigned size) override {
    append(text, "swap{} {}, {}\n", size * 16, name(a), name(b));
  }

  std::string text;

 private:
  static std::string name(Register where) {
    return fmt::format("{}{}{}", where.file == File::vector ? 'v' : 's', where.position / 2,
                       where.position % 2 ? ".h" : "");
  }
};

std::string print_sequences(const Program& program) {
  CopyPrinter printer;
  for (const Instr* instr : program.blocks[0].instrs) {
    sequence_copies(*instr, {.vector = 2, .scalar = 4}, printer);
    printer.text += '\n';
  }
  return printer.text;
}

// `limit=N` gives both files N registers for the steps after it.
std::string run_steps(const std::vector<std::string>& steps, const std::string& input) {
  Arena arena;
  Program program(arena, steps.at(0) == "merged" ? toy::kMergedRules : toy::kAlignedRules);
  parse(input, program);
  Liveness liveness;
  unsigned limit = 64;
  std::string notes;
  for (const std::string& step : steps) {
    if (step.starts_with("limit=")) limit = std::stoul(step.substr(6)) * kHalvesPerWord;
    if (step == "validate" || step == "liveness") validate(program);
    if (step == "long_lives") {
      append(notes, "; slots: {}\n", spill_long_lives(program, File::vector, {limit, 1, 0}));
    }
    if (step == "liveness") liveness = compute_liveness(program);
    if (step == "demand") {
      append(notes, "; demand: {} vector and {} scalar halves\n", liveness.demand.vector.all,
             liveness.demand.scalar.all);
    }
    if (step == "spill") {
      const uint32_t scalar_slots = spill(program, liveness, File::scalar, limit);
      const uint32_t vector_slots = spill(program, liveness, File::vector, limit);
      append(notes, "; slots: {} vector, {} scalar\n", vector_slots, scalar_slots);
    }
    if (step == "allocate") {
      const auto used =
          allocate_registers(program, liveness, {{limit, limit}, {limit, limit}}, true);
      append(notes, "; used: {} vector and {} scalar halves\n", used.vector, used.scalar);
    }
    if (step == "check") check_allocation(program, {limit, limit});
    if (step == "sequence") return print_sequences(program);
  }
  return notes + print(program);
}

TEST_CASE("text tests") { test::check_text_tests("compiler/backend/text", run_steps); }

TEST_CASE("an if without else loads a constant before its branch, and has no code on that side") {
  const bool divergent = GENERATE(false, true);
  Arena arena;
  Program program(arena, toy::kAlignedRules);
  CfgBuilder cfg(program);
  const Temp computed = program.new_temp(vector_class(1));
  const Temp result = program.new_temp(vector_class(1));
  cfg.begin_if(program.create(toy::kBranch, 0, 0), divergent);
  cfg.append(program.create(toy::kOp, {computed}, {}));
  cfg.end_if(std::array{IfPhi{result, computed, Operand::constant(7)}});
  cfg.append(program.create(toy::kUse, {}, {result}));
  cfg.finish();
  validate(program);
  allocate_registers(program, compute_liveness(program), {{8, 8}, {8, 8}}, true);

  REQUIRE(program.blocks.size() == (divergent ? 4 : 3));
  CHECK(program.blocks[0].instrs[1]->opcode == kParallelCopy);
  if (divergent) CHECK(program.blocks[2].logical_end() == program.blocks[2].logical_begin() + 1);
}

// A random program on its way through the passes.
struct Trial {
  explicit Trial(uint64_t seed)
      : random(seed), program(arena, seed % 2 ? toy::kAlignedRules : toy::kMergedRules) {
    toy::generate(program, random.next(), 5 + random.below(40));
    validate(program);
  }

  // The limit is at times just the demand, which leaves no slack for fragmentation.
  void assign() {
    PerFile<uint32_t> slots = {};
    if (random.below(3) == 0) {
      const Crowding crowding = {random.below(16), random.below(3), 0};
      for (const File file : kFiles) slots[file] = spill_long_lives(program, file, crowding);
      validate(program);
    }
    Liveness liveness = compute_liveness(program);
    PerFile<RegisterBudget> budget = {};
    for (const File file : {File::scalar, File::vector}) {
      const unsigned granule = program.rules().max_alignment[file];
      const unsigned demand = std::max<unsigned>(liveness.demand[file].all, toy::kSmallestLimit);
      const unsigned wanted = random.below(2) ? demand : toy::kSmallestLimit + random.below(24);
      limit[file] = (std::min(wanted, toy::kFixedRegister) + granule - 1) / granule * granule;
      spill(program, liveness, file, limit[file], slots[file]);
      budget[file] = {random.below(limit[file]), limit[file]};
    }
    const PerFile<unsigned> used = assign_registers(program, liveness, budget);
    check_allocation(program, used);
    SCORIA_ASSERT(used.vector <= limit.vector && used.scalar <= limit.scalar);
  }

  Random random;
  Arena arena;
  Program program;
  PerFile<unsigned> limit = {};
};

bool agrees(const std::vector<uint32_t>& expected, const std::vector<uint32_t>& actual) {
  return std::equal(expected.begin(), expected.end(), actual.begin(), actual.end(),
                    [](uint32_t a, uint32_t b) { return a == toy::kUndefined || a == b; });
}

// SCORIA_TEST_SEEDS asks for a longer run.
uint64_t seed_count() {
  const char* count = std::getenv("SCORIA_TEST_SEEDS");
  return count ? parse_unsigned(count).value() : 300;
}

TEST_CASE("random programs read the same values after spilling and allocation") {
  for (uint64_t seed = 0; seed < seed_count(); ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    const std::vector<uint32_t> expected = toy::execute(trial.program, seed);
    trial.assign();
    resolve_pseudos(trial.program);
    REQUIRE(agrees(expected, toy::execute(trial.program, seed)));
  }
}

TEST_CASE("printed programs parse back") {
  const auto reprint = [](const Program& program) {
    Program parsed(program.arena(), program.rules());
    parse(print(program), parsed);
    return print(parsed);
  };
  for (uint64_t seed = 0; seed < 10; ++seed) {
    Trial trial(seed);
    REQUIRE(reprint(trial.program) == print(trial.program));
    trial.assign();
    REQUIRE(reprint(trial.program) == print(trial.program));
  }
}

// Moves one definition, redirects one reload, or deletes a copy or spill.
void damage(Program& program, Random& random) {
  for (;;) {
    Block& block = program.blocks[random.below(program.blocks.size())];
    if (block.instrs.empty()) continue;
    Instr*& instr = block.instrs[random.below(block.instrs.size())];
    if (instr->opcode == kReload) {
      instr->set_fields(SpillFields{.slot = instr->fields<SpillFields>().slot ^ 1});
    } else if (instr->opcode == kSpill || instr->opcode == kParallelCopy) {
      instr = program.create(kParallelCopy, 0, 0);
    } else if (instr->opcode == toy::kUse && instr->definition_count) {
      instr->definition().reg ^= program.alignment(instr->definition().reg_class());
    } else {
      continue;
    }
    return;
  }
}

TEST_CASE("the checker catches all damage that changes what a program reads") {
  unsigned harmful = 0;
  for (uint64_t seed = 0; seed < seed_count(); ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    if (trial.program.blocks.size() < 10) continue;
    const std::vector<uint32_t> expected = toy::execute(trial.program, seed);
    trial.assign();
    damage(trial.program, trial.random);
    bool caught = false;
    try {
      check_allocation(trial.program, trial.limit);
    } catch (const CompileError&) {
      caught = true;
    }
    resolve_pseudos(trial.program);
    if (agrees(expected, toy::execute(trial.program, seed))) continue;
    ++harmful;
    REQUIRE(caught);
  }
  CHECK(harmful > seed_count() / 10);
}

}  // namespace
}  // namespace scoria::backend
