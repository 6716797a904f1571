#include <algorithm>
#include <numeric>
#include <set>

#include "adreno/hw/isa/assembly.h"
#include "adreno/ir3/access.h"
#include "adreno/ir3/assemble.h"
#include "adreno/ir3/builder.h"
#include "adreno/ir3/passes.h"
#include "adreno/ir3/pipeline.h"
#include "adreno/ir3/statistics.h"
#include "adreno/ir3/text.h"
#include "compiler/backend/copies.h"
#include "compiler/backend/copy_list.h"
#include "compiler/backend/inspector.h"
#include "support/catch.h"
#include "support/text_test.h"
#include "util/random.h"
#include "util/text.h"

namespace scoria::ir3 {
namespace {

const adreno::Gpu& gpu() { return *adreno::find_gpu("a660"); }

using Passings = std::set<std::pair<uint32_t, uint32_t>>;

// Which instructions, named by their locations, come before an earlier one in random schedules.
Passings find_passings(const std::string& input, uint32_t seeds) {
  Passings seen;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    Arena arena;
    Program program = parse(arena, input);
    if (program.allocated) {
      reshuffle(program, seed);
    } else {
      backend::Liveness liveness = backend::compute_liveness(program);
      shuffle(program, liveness, seed);
      backend::validate(program);
    }
    validate_instructions(program);
    std::vector<uint32_t> earlier;
    for (const Instr* instr : program.blocks[0].instrs) {
      if (instr->location == 0) continue;
      for (const uint32_t location : earlier) {
        if (location > instr->location) seen.emplace(location, instr->location);
      }
      earlier.push_back(instr->location);
    }
  }
  return seen;
}

std::string describe_passings(const std::string& input) {
  std::string text;
  for (const auto& pair : find_passings(input, 300)) {
    append(text, "!{} passes !{}\n", pair.first, pair.second);
  }
  return text;
}

// Also checks that the assembly text gives the same words.
std::string assembly_of(const Code& code) {
  std::string text = disassemble(code);
  const std::span<const uint32_t> words = code.words.first(code.instruction_words);
  CHECK(isa::assemble(code.generation, text) == std::vector<uint32_t>(words.begin(), words.end()));
  return text;
}

void run_pass(const std::string& name, Program& program) {
  if (name == "schedule" || name == "allocate" || name == "allocate_few") {
    backend::Liveness liveness = backend::compute_liveness(program);
    RegisterLimits limits = choose_limits(program, liveness, name == "allocate_few");
    if (name == "schedule") {
      schedule(program, liveness, limits);
      backend::validate(program);
    } else {
      spill(program, liveness, limits);
      allocate_registers(program, liveness, limits, true);
    }
  } else if (name == "lower_pseudos") {
    lower_pseudos(program);
  } else if (name == "reschedule") {
    std::vector<uint32_t> blocks(program.blocks.size());
    std::iota(blocks.begin(), blocks.end(), 0);
    reschedule(program, blocks);
  } else if (name == "branches") {
    lower_branches(program);
    find_reconvergence(program);
    choose_wave_size(program);
  } else {
    REQUIRE((name == "legalize" || name == "fullsync" || name == "fullnop"));
    insert_syncs(program, name == "fullsync");
    insert_delays(program, name == "fullnop");
    finish_graphics_stage(program);
  }
}

// Each pass works on what the text of the one before parses to.
std::string run_passes(const std::vector<std::string>& run, const std::string& input) {
  std::string text = input;
  for (const std::string& name : run) {
    if (name == "orders") return describe_passings(text);
    Arena arena;
    Program program = parse(arena, text);
    validate_instructions(program);
    if (name == "assemble") {
      return text.substr(0, text.find('\n') + 1) + assembly_of(assemble(program, true));
    }
    if (name == "statistics") {
      return backend::print_statistics(gather_statistics(program, assemble(program, true)));
    }
    run_pass(name, program);
    validate_instructions(program);
    text = print(program);
    CHECK(print(parse(arena, text)) == text);
  }
  return text;
}

TEST_CASE("ir3's text tests") { test::check_text_tests("adreno/ir3/text", run_passes); }

// One instruction of each class. In its text, % stands for its result and # for its location.
struct Member {
  std::string name;
  std::string text;
};

const std::vector<Member>& members() {
  static const std::vector<Member> all = {
      {"shared_read", "%:v1 = ldl %1 #"},
      {"shared_write", "stl %1, %1 #"},
      {"shared_write", "%:v1 = atomic.add %1, %1 #"},
      {"image_read", "%:v1 = ldib.b %1, undef, 0 # | image typed"},
      {"image_write", "stib.b %1, %1, 0 # | image typed"},
      {"buffer_read", "%:v1 = ldib.b %1, undef, 0 #"},
      {"buffer_read", "%:v1 = ldg %2 #"},
      {"buffer_write", "stib.b %1, %1, 0 #"},
      {"buffer_write", "%:v1 = atomic.g.add %2, %1 #"},
      {"array_read", "%:v1 = mov %2{relative} #"},
      {"array_write", "%:v2{tied=1 relative} = mov %1, %2 #"},
      {"private_read", "%:v1 = ldp %1 #"},
      {"private_write", "stp %1, %1 #"},
      {"constant_read", "%:v1 = mov $c0.x #"},
      {"constant_write", "ldc.k 0, undef, 0 # | offset=1"},
      {"constant_store", "stc undef, %1 # | offset=1"},
      {"fibers_read", "%:s2 = movmsk #"},
      {"fibers_read", "%:s2 = ballot $p0.x #"},
      {"fibers_read", "%:v1 = elect #"},
      {"fibers_read", "%:s1 = mov %1 #"},
      {"fibers_read", "%:v1 = shfl %1, 1 #"},
      {"fibers_read", "%:v1{tied=1} = brcst.active %1, %1 # | offset=2"},
      {"fibers_read", "%:v1 = quad_shuffle.horiz %1 #"},
      {"fibers_write", "kill $p0.x #"},
      {"everything", "bar #"},
      {"everything", "fence #"},
      {"volatile_read", "%:v1 = ldib.b %1, undef, 0 # | volatile"},
      {"none", "%:v1 = isam %1, undef, 0 # | vector read_only"},
      {"none", "%:v1 = add.u %1, %1 #"},
  };
  return all;
}

bool conflicts_one_way(const std::string& a, const std::string& b) {
  if (a == "none" || b == "none") return false;
  if (a == "everything") return b != "constant_read";
  if (a == "constant_store") return b == a;
  if (a == "volatile_read") return b == a || b == "buffer_write";
  if (a == "fibers_write" && (b == "image_write" || b == "buffer_write")) return true;
  const size_t underscore = a.find('_');
  return a.ends_with("_write") && b.starts_with(a.substr(0, underscore + 1));
}

// The block ends with a reader of the results, so that they are not removed.
std::string program_of(const Member& first, const Member& second) {
  std::string text =
      "program a660 wave=64 constants=1\nblock 0\nlogical_begin\n"
      "%1:v1{fixed=v0}, %2:v2{fixed=v1} = entry\n"
      "$p0.x = cmps.u %1, 0\n$a0.x:vh1 = mov %1 | type=s16\n$a1.x:vh1 = mov %1 | type=u16\n";
  std::string readers;
  unsigned location = 0;
  for (const Member* member : {&first, &second}) {
    std::string line = member->text;
    line.replace(line.find('#'), 1, fmt::format("!{}", ++location));
    if (line[0] == '%') {
      const bool wide = line[3] == '2';
      line.insert(1, std::to_string(10 + location));
      if (wide) {
        append(readers, "%2{0}:v1, undef:v1 = split %1{0}\n", location);
      } else {
        append(readers, "%2{0}:v1 = parallel_copy %1{0}\n", location);
      }
      append(readers, "$p0.y = cmps.u %2{}, 0\n", location);
    }
    text += line + "\n";
  }
  return text + readers + "end\nlogical_end\n";
}

TEST_CASE("two instructions keep their order exactly if their classes conflict") {
  for (const Member& first : members()) {
    for (const Member& second : members()) {
      const bool conflict =
          conflicts_one_way(first.name, second.name) || conflicts_one_way(second.name, first.name);
      const std::string text = program_of(first, second);
      INFO(text);
      CHECK(find_passings(text, 40).empty() == conflict);
    }
  }
}

std::string validation_error(const std::string& line, const std::string& name = "a660") {
  Arena arena;
  try {
    validate_instructions(parse(arena, "program " + name +
                                           " wave=64 constants=1\nblock 0\n"
                                           "%1:v1, %2:vh1, %3:s1, %4:v2 = entry\n" +
                                           line));
  } catch (const CompileError& error) {
    return error.what();
  }
  return "no error";
}

TEST_CASE("the validator and the parser name what is wrong") {
  const std::pair<const char*, const char*> cases[] = {
      {"%9:v1 = mad.f32 $c0.x, %1{neg}, %3", "no error"},
      {"%9:v1 = mad.f32 %1, $c0.x, %1", "an operand is not allowed"},
      {"%9:v1 = add.u %1{abs}, %1", "a modifier is not allowed"},
      {"%9:v1 = add.u %1, 1024", "does not fit"},
      {"%9:v1 = add.f %1, 0x40400000", "not in the table"},
      {"%9:v1 = add.u %3, $c0.x", "too many constants"},
      {"%9:v1 = add.u %1, %2", "wrong width"},
      {"%9:v1 = add.u %1, %4", "one component"},
      {"%9:v1 = add.u %1", "wrong number of operands"},
      {"%9:s1 = add.u %1, %3", "only shared registers"},
      {"%9:v1 = rcp %3", "needs a shared result"},
      {"%9:v1 = mov %2", "differs from its type"},
      {"%9:v1 = mov $c1.x", "beyond the declared"},
      {"%9:v1 = mov $c0.x{relative}", "nothing in its block has written"},
      {"stc undef, %4 | offset=1\n%9:v1 = mov $c0.z", "its block stores the constant"},
      {"kill $p0.y", "nothing in its block has written"},
      {"%9:s4 = movmsk", "a bit for each fiber"},
      {"%9:v2 = atomic.b.add %1, %4, 0", "must be tied"},
      {"%8:s1 = mov %1\nblock 1 logical=0 linear=0\n%9:v1 = mov %8", "within one block"},
      {"branch | test=elected", "must be the terminator"},
      {"%9:v1 = ldl %1 | sat", "4: there is no field 'sat' here"},
      {"%9:v1 = ldib.b %1, undef, 0 | base=8", "4: 8 is out of range for base"},
  };
  for (const auto& item : cases) {
    const std::string error = validation_error(item.first);
    INFO(item.first << " gives: " << error);
    CHECK(error.find(item.second) != std::string::npos);
  }
}

TEST_CASE("the validator knows what each GPU lacks") {
  struct Case {
    const char* line;
    const char* lacking;
    const char* having;
    const char* cause;
  };
  const Case cases[] = {
      {"%9:v1 = getfiberid", "a630", "a660", "lacks the instruction"},
      {"%9:v1 = quad_shuffle.diag %1", "a630", "a660", "lacks the instruction"},
      {"%9:v1{tied=1} = brcst.active %1, %1 | offset=2", "a630", "a660", "lacks the instruction"},
      {"%9:v1 = sad.s32 %1, %1, %1", "a630", "a660", "lacks the instruction"},
      {"%9:v1 = dp4acc %1, %1, %1", "a630", "a660", "lacks the instruction"},
      {"%9:s1 = add.u %3, 1", "a630", "a660", "no scalar ALU"},
      {"stc undef, %3", "a630", "a660", "from vector registers"},
      {"%9:v2 = isam %1, undef, 0 | vector", "a630", "a660", "no isam.v"},
      {"%9:v1 = ldib.b %1, undef, 0 | offset=1", "a630", "a660", "no immediate offsets"},
      {"stib.b %1, %2, 0 | type=u16", "a630", "a660", "no 16-bit storage"},
      {"stg %4, %2 | type=u8", "a660", "a750", "no 8-bit storage"},
      {"%9:v1 = dp4acc %1, %1, %1 | mixed_signs high_halves", "a660", "a750", "no signed second"},
      {"stsc undef, 0 | offset=4", "a660", "a750", "lacks the instruction"},
      {"ccinv", "a660", "a750", "does not have ccinv"},
  };
  for (const Case& item : cases) {
    INFO(item.line);
    CHECK_THAT(validation_error(item.line, item.lacking), test::contains(item.cause));
    CHECK(validation_error(item.line, item.having) == "no error");
  }
}

// Both files, in halves, for the instructions that copies are made of.
struct Files {
  std::array<uint16_t, kFirstSpecialUnit> halves = {};

  uint32_t read(Operand operand) const {
    if (operand.is_constant()) return operand.data;
    const unsigned first = units_of(operand).first;
    return halves[first] | (is_half(operand) ? 0 : uint32_t{halves[first + 1]} << 16);
  }
  void write(Definition result, uint32_t value) {
    const unsigned first = units_of(result).first;
    halves[first] = static_cast<uint16_t>(value);
    if (!is_half(result)) halves[first + 1] = value >> 16;
  }
  void run(const Instr& instr) {
    uint32_t value = read(instr.operand(0));
    const uint32_t other = read(instr.operand(instr.operand_count - 1));
    if (opcode_of(instr) == Opcode::xor_b) value ^= other;
    if (opcode_of(instr) == Opcode::shr_b) value >>= other;
    if (opcode_of(instr) == Opcode::swz) write(instr.definition(1), other);
    write(instr.definition(), value);
  }
};

// Among a few registers of each file, some of them beyond the reach of half names.
Instr* random_copy(Program& program, Random& random) {
  const backend::Register words[] = {{File::vector, 0},   {File::vector, 2},   {File::vector, 4},
                                     {File::vector, 192}, {File::vector, 382}, {File::scalar, 0},
                                     {File::scalar, 2},   {File::scalar, 32}};
  constexpr unsigned kVectorWords = 5;
  backend::CopyList copies(program);
  for (const backend::Register to : words) {
    const bool half = random.below(2) != 0;
    const auto place = [&](backend::Register word, unsigned offset) {
      const RegClass reg_class =
          half ? RegClass::halves(word.file, 1) : RegClass::words(word.file, 1);
      return backend::at(Temp(1, reg_class), word.position + offset);
    };
    for (unsigned offset = 0; offset <= unsigned{half}; ++offset) {
      const unsigned first = to.file == File::scalar ? kVectorWords : 0;
      Operand from =
          place(words[first + random.below(std::size(words) - first)], half ? random.below(2) : 0);
      if (random.below(8) == 0) from = immediate(random.below(0x8000), half);
      const Definition result = place(to, offset);
      if (from.is_constant() || units_of(from) != units_of(result)) copies.add(result, from);
    }
  }
  return copies.take();
}

TEST_CASE("lowered copies move exactly what the parallel copy does") {
  Random random(1);
  for (unsigned round = 0; round < 1000; ++round) {
    Arena arena;
    Program program(arena, gpu());
    program.allocated = true;
    const Instr* copy = program.add_block().instrs.push_back(random_copy(program, random));
    Files files;
    std::iota(files.halves.begin(), files.halves.end(), 0x8000);
    Files expected = files;
    for (unsigned i = 0; i < copy->operand_count; ++i) {
      expected.write(copy->definition(i), files.read(copy->operand(i)));
    }
    INFO(print(program, *copy));
    lower_pseudos(program);
    validate_instructions(program);
    for (const Instr* instr : program.blocks[0].instrs) files.run(*instr);
    REQUIRE(files.halves == expected.halves);
  }
}

// Keeps `values` live at once, inside `depth` divergent ifs.
Binary compile_pressure(Program& program, unsigned values, bool barrier, unsigned depth = 0) {
  Builder builder(program);
  const Temp id = program.new_temp(full_class());
  builder.emit(backend::kEntry, {Definition(id).fixed_at(0)}, {});
  const uint64_t access = pack(MemoryFields{.is_volatile = true});
  if (barrier) builder.emit(Opcode::bar, {}, {});
  for (unsigned level = 0; level < depth; ++level) {
    builder.emit(Opcode::cmps_u, {predicate()}, {id, immediate(level)});
    builder.begin_if(builder.branch({predicate()}), true);
  }
  std::vector<Temp> temps(values - 1);
  for (Temp& temp : temps) {
    temp = program.new_temp(full_class());
    builder.emit(Opcode::ldl, {temp}, {id}, access);
  }
  for (const Temp temp : temps) builder.emit(Opcode::stl, {}, {id, temp}, access);
  for (unsigned level = 0; level < depth; ++level) {
    builder.end_if({});
    builder.emit(Opcode::stl, {}, {id, id}, access);
  }
  builder.emit(Opcode::end, {}, {});
  builder.finish();
  DebugFlags debug;
  debug.set(DebugFlag::validate);
  return generate_code(program, debug, nullptr);
}

TEST_CASE("registers and the wave size let a workgroup with a barrier be resident") {
  struct Case {
    unsigned invocations, values, depth;
    bool barrier, may_double;
    unsigned wave_size, vec4s;
    bool spills;
  };
  const Case cases[] = {
      {64, 8, 0, false, true, 64, 2, false},       {128, 8, 0, false, true, 128, 2, false},
      {128, 8, 0, false, false, 64, 2, false},     {128, 128, 0, false, true, 128, 32, false},
      {128, 129, 0, false, true, 64, 33, false},   {128, 200, 0, false, true, 64, 48, true},
      {1024, 32, 0, true, false, 64, 8, false},    {1024, 33, 0, true, true, 128, 8, true},
      {1024, 100, 0, false, false, 64, 25, false}, {384, 80, 0, true, true, 64, 20, false},
      {1024, 4, 16, true, true, 128, 1, false},    {128, 4, 70, false, true, 64, 1, false},
  };
  for (const Case& item : cases) {
    Arena arena;
    Program program(arena, gpu());
    program.workgroup_invocations = item.invocations;
    program.may_double = item.may_double;
    const Binary binary = compile_pressure(program, item.values, item.barrier, item.depth);
    INFO("case " << &item - cases);
    CHECK(binary.wave_size == item.wave_size);
    CHECK(binary.register_vec4s == item.vec4s);
    CHECK(binary.branch_stack == std::min(item.depth, 64U));
    CHECK((binary.private_bytes_per_fiber != 0) == item.spills);
  }
}

TEST_CASE("a barrier that the branch stack would make hang is an error") {
  Arena arena;
  Program program(arena, gpu());
  program.workgroup_invocations = 1024;
  CHECK_THROWS_AS(compile_pressure(program, 4, true, 9), CompileError);
}

}  // namespace
}  // namespace scoria::ir3
