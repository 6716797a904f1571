#include <bit>
#include <set>

#include "sim/fibers/machine.h"
#include "sim/inspection.h"
#include "support/catch.h"
#include "support/text_test.h"
#include "util/text.h"

namespace scoria::sim::adreno {
namespace {

using test::contains;

const std::string kSettle = "\n(sy)(ss)(rpt6)nop\n";

std::vector<std::string> split(const std::string& text, const std::string& separator) {
  std::vector<std::string> parts;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    if (const std::string_view part = trim(std::string_view(text).substr(start, end - start));
        !part.empty())
      parts.emplace_back(part);
    start = end + separator.size();
  }
  return parts;
}

std::vector<std::string> lines_of(const std::string& file) {
  std::vector<std::string> lines =
      split(test::read_file(SCORIA_TESTS_DIR "/sim/fibers/" + file), "\n");
  std::erase_if(lines, [](const std::string& line) { return line[0] == ';'; });
  return lines;
}

// REGISTER=VALUE, or REGISTER[FIBER]=VALUE. A value with a point is a 32-bit float.
struct Assignment {
  explicit Assignment(const std::string& text) : name(text.substr(0, text.find_first_of("[="))) {
    if (text[name.size()] == '[') fiber = std::stoi(text.substr(name.size() + 1));
    const std::string number = text.substr(text.find('=') + 1);
    value = number.find('.') != std::string::npos
                ? std::bit_cast<uint32_t>(std::stof(number))
                : static_cast<uint32_t>(std::stoll(number, nullptr, 0));
  }
  const char* type() const { return name[0] == 'h' ? "u16" : "u32"; }

  std::string name;
  unsigned fiber = 0;
  uint32_t value;
};

std::string ending(const Machine& machine) {
  return machine.gpu.can.locks_compute_end ? "(jp)lock\nunlock\nend" : "(jp)end";
}

// A line reads "BEFORE { CODE / CODE... } AFTER". Every wait and delay is added.
void check_values(const std::string& line, unsigned wave_size, const std::string& gpu) {
  const size_t open = line.find('{');
  const size_t close = line.find('}');
  std::string code;
  for (const std::string& text : split(line.substr(0, open), " ")) {
    const Assignment given(text);
    append(code, "mov.{0}{0} {1}, {2}{3}", given.type(), given.name, given.value, kSettle);
  }
  for (const std::string& instruction : split(line.substr(open + 1, close - open - 1), " / ")) {
    const bool leads_on = instruction.ends_with(':') || instruction.starts_with("alias") ||
                          instruction.find(" #") != std::string::npos;
    code += instruction + (leads_on ? "\n" : kSettle);
  }
  const std::vector<std::string> expected = split(line.substr(close + 1), " ");
  for (size_t index = 0; index < expected.size(); ++index) {
    const Assignment wanted(expected[index]);
    append(code, "mov.u32u32 r7.z, {}\nmov.{}u32 r7.w, {}{}", 128 * index, wanted.type(),
           wanted.name, kSettle);
    code += "add.u r7.z, r7.z, r0.x" + kSettle + "stib.b.untyped.1d.u32.1.imm.base0 r7.w, r7.z, 0" +
            kSettle;
  }
  Machine machine(wave_size, 0, gpu);
  CHECK(machine.run(code + ending(machine)) == "");
  CHECK(!expected.empty());
  for (size_t index = 0; index < expected.size(); ++index) {
    INFO(expected[index]);
    const Assignment wanted(expected[index]);
    CHECK(machine.data[128 * index + wanted.fiber] == wanted.value);
  }
}

TEST_CASE("instructions give the values that are listed for them") {
  const std::string topic =
      GENERATE("integers", "floats", "moves", "fibers", "memory", "images", "generations");
  unsigned wave_size = 64;
  std::string gpu = "a660";
  for (const std::string& line : lines_of("values/" + topic + ".txt")) {
    INFO(line);
    if (line.starts_with("wave")) {
      wave_size = std::stoi(line.substr(4));
    } else if (line.starts_with("gpu ")) {
      gpu = line.substr(4);
    } else {
      check_values(line, wave_size, gpu);
    }
  }
}

std::string good_shader() { return test::read_file(SCORIA_TESTS_DIR "/sim/fibers/good.s"); }

TEST_CASE("the checks are silent on a good shader") {
  Machine machine(GENERATE(64, 128), 256);
  machine.dispatch.workgroups = {2, 1, 1};
  CHECK(machine.run(good_shader()) == "");
}

TEST_CASE("each check fires when the good shader is damaged") {
  Machine machine(64, 256);
  for (const std::string& line : lines_of("damage.txt")) {
    INFO(line);
    const std::vector<std::string> parts = split(line, " | ");
    REQUIRE(parts.size() == 3);
    std::string shader = good_shader();
    const size_t place = shader.find(parts[0]);
    REQUIRE(place != std::string::npos);
    CHECK_THAT(machine.run(shader.replace(place, parts[0].size(), parts[1])), contains(parts[2]));
  }
}

std::string run_line(Machine& machine, const std::string& code) {
  std::string text;
  for (const std::string& instruction : split(code, " / ")) text += instruction + "\n";
  return machine.run(text + ending(machine));
}

TEST_CASE("each GPU has its own instructions and hazards") {
  for (const std::string& line : lines_of("generations.txt")) {
    INFO(line);
    const std::vector<std::string> parts = split(line, " | ");
    REQUIRE(parts.size() == 3);
    for (const std::string& name : split(parts[0], " ")) {
      Machine machine(64, 0, name.substr(0, 4));
      machine.dispatch.stage.early_preamble = name.ends_with("+early");
      machine.gpu.can.needs_stsc_twice |= name.ends_with("+twice");
      const std::string report = run_line(machine, parts[1]);
      INFO(name << ": " << report);
      CHECK((parts[2] == "silent" ? report.empty() : report.find(parts[2]) != std::string::npos));
    }
  }
}

TEST_CASE("the register file and the branch stack limit each GPU's workgroups") {
  const auto run = [](std::string_view gpu) {
    Machine machine(64, 256, gpu);
    machine.dispatch.stage.full_vec4s = 48;
    return run_line(machine, "bar.g");
  };
  CHECK((run("a630") == "" && run("a750") == ""));
  CHECK_THAT(run("a660"), contains("4 waves only 2 can be resident"));

  Machine machine(128);
  machine.dispatch.stage.branch_stack = 66;
  CHECK_THAT(machine.run("end"), contains("no wave of 128 fibers fits"));
}

TEST_CASE("tiled fibers take squares of 2 by 2 in tiles of 4 by 4") {
  Machine machine(64, 0, "a750");
  machine.dispatch.workgroup_size = {8, 8, 1};
  machine.dispatch.local_index_register = 3;
  machine.dispatch.tiles_fibers = true;
  REQUIRE(run_line(machine,
                   "getfiberid.u32 r1.x / (ss)nop / "
                   "stib.b.untyped.1d.u32.1.imm.base0 r1.x, r0.w, 0") == "");
  CHECK(std::vector(&machine.data[8], &machine.data[17]) ==
        std::vector<uint32_t>{2, 3, 6, 7, 18, 19, 22, 23, 8});
}

TEST_CASE("each check fires when the dispatch does not suit the good shader") {
  using Change = void (*)(Dispatch&);
  const auto [change, report] = GENERATE(table<Change, std::string>({
      {[](Dispatch& it) { it.stage.full_vec4s = 7; }, "count check: r7.y is beyond the footprint"},
      {[](Dispatch& it) { it.stage.constant_vec4s = 12; }, "beyond the constant length of 12"},
      {[](Dispatch& it) { it.stage.shared_constants = {}; },
       "c504.x is beyond the constant length"},
      {[](Dispatch& it) { it.stage.branch_stack = 1; }, "parked at 2 places"},
      {[](Dispatch& it) { it.stage.full_vec4s = 33; }, "4 waves only 2 can be resident"},
      {[](Dispatch& it) { it.stage.branch_stack = 34; }, "4 waves only 2 can be resident"},
      {[](Dispatch& it) { it.stage.full_vec4s = 33, it.stage.wave_size = 128; },
       "no wave of 128 fibers fits"},
      {[](Dispatch& it) { it.stage.local_bytes = 1020; },
       "byte 1020 of 1020 bytes of local memory"},
      {[](Dispatch& it) { it.stage.private_memory.per_wave_layout = true; }, "one dword at a time"},
      {[](Dispatch& it) { it.stage.private_memory.address += 1 << 21; }, "which is not mapped"},
      {[](Dispatch& it) { it.stage.program_bytes = 128; }, "the wave has left its 16 instructions"},
      {[](Dispatch& it) { it.stage.program_bytes = 8192; }, "where no code is mapped"},
      {[](Dispatch& it) { it.local_id_register = 31; }, "an input goes to r8.x"},
      {[](Dispatch& it) { it.workgroup_id_register = 4; }, "r1.x, which is not shared"},
      {[](Dispatch& it) { it.stage.merged_registers = false; }, "only the merged register file"},
  }));
  Machine machine(64, 256);
  change(machine.dispatch);
  CHECK_THAT(machine.run(good_shader()), contains(report));
}

TEST_CASE("a report shows the driver's source line, the code and the registers") {
  const SourceLines lines;
  Machine machine(64, 2);
  machine.code_names = &lines;
  CHECK_THAT(machine.run(R"(
                 shl.b r1.x, r0.x, 4
                 mov.u32u32 r1.y, 0
                 mov.u16u16 hr4.x, 5
                 (rpt5)nop
                 ldg.u32 r3.x, g[r1.x], 2
                 end)"),
             contains("at offset 0x20: ldg.u32 r3.x, g[r1.x], 2\n  in line 3\n"));
  CHECK_THAT(machine.faulting_wave, contains("    0x0018  (rpt5)nop\n"
                                             "  > 0x0020  ldg.u32 r3.x, g[r1.x], 2\n"
                                             "    0x0028  end\n"));
  CHECK_THAT(machine.faulting_wave, contains("active lanes: 0x3\n"));
  CHECK_THAT(machine.faulting_wave, contains("r3.y=0x7fdead5b r1.y=0x00000000\n"));
  CHECK_THAT(machine.faulting_wave, contains("1 invocation=1:0:0         0x00000010\n"));
  CHECK_THAT(machine.faulting_wave, contains("hr4.x=0x0005") && contains("r48.x=0x00000000"));

  CHECK_THAT(machine.run("nop\njump #0"), contains("watchdog") && contains("0x8: jump"));
  CHECK_THAT(machine.faulting_wave, contains("> 0x0008  jump"));
}

TEST_CASE("a trace follows one invocation, with vectors and constants") {
  Machine machine(64, 80);
  machine.dispatch.workgroups = {2, 1, 1};
  machine.options.traced[0] = {80 + 66, 0, 0};
  const std::string text = standard_error_of([&] {
    machine.run(R"(
        (rpt1)mov.u32u32 r1.x, (r)c0.x
        add.u r0.x, r0.x, c2.y
        (rpt5)nop
        ldg.u32 r3.x, g[r1.x+8], 2
        end)");
  });
  CHECK_THAT(text, contains("wave 1 of workgroup (1, 0, 0)") && contains("invocation=146:0:0"));
  CHECK_THAT(text, contains("r1.x=0x00000000 r1.y=0x00000002 <- c0.x=0x00000000 c0.y=0x00000002"));
  CHECK_THAT(text, contains("lane 2: 0x0008 add.u r0.x, r0.x, c2.y r0.x=0x0000004b <- "
                            "r0.x=0x00000042 c2.y=0x00000009\n"));
  CHECK_THAT(text, contains("r3.x=0x00000002 r3.y=0x00000003 <- r1.x=0x00000000 r1.y=0x00000002"));
  CHECK(text.find("starts with") == text.rfind("starts with"));
}

TEST_CASE("each repeat of a transcendental reads its source a cycle later") {
  const auto with_nops = [](int repeats) {
    return Machine(64).run("(rpt2)mov.u32u32 r1.x, 1\n(rpt" + std::to_string(repeats) +
                           ")nop\n(rpt2)exp2 r2.x, (r)r1.x\nend");
  };
  CHECK(with_nops(3) == "");
  CHECK_THAT(with_nops(2), contains("r1.x needs 6 delay slots"));
}

TEST_CASE("a report names the wave and the instruction, and a check can be turned off") {
  const std::string shader = "mov.u32u32 r1.x, 1\nadd.u r1.x, r1.x, 1\nend";
  Machine machine(64);
  CHECK_THAT(machine.run(shader),
             contains("wave 0 of workgroup (0, 0, 0), at offset 0x8: add.u r1.x, r1.x, 1"));
  machine.options.set(Check::delay, Severity::off);
  CHECK(machine.run(shader) == "");
}

TEST_CASE("the seed decides how waves interleave") {
  const auto order = [](uint64_t seed) {
    Machine machine(64, 512);
    machine.options.seed = seed;
    machine.data[1000] = 0;
    REQUIRE(machine.run("mov.u32u32 r1.y, 1\nmov.u32u32 r2.x, 1000" + kSettle +
                        "atomic.b.add.untyped.1d.u32.1.imm.base0 r1.x, r2.x, 0" + kSettle +
                        "stib.b.untyped.1d.u32.1.imm.base0 r1.x, r0.x, 0\nend") == "");
    CHECK(machine.data[1000] == 512);
    return machine.data;
  };
  CHECK((order(1) == order(1)));
  CHECK((order(1) != order(2)));
}

TEST_CASE("a preamble runs once, before any wave goes on") {
  Machine machine(64, 256);
  machine.options.seed = GENERATE(1, 2, 3);
  machine.dispatch.workgroups = {3, 1, 1};
  REQUIRE(machine.run("shps #main\ngetone #main\nmov.u32u32 r1.y, 1\nmov.u32u32 r2.x, 1000" +
                      kSettle + "atomic.b.add.untyped.1d.u32.1.imm.base0 r1.x, r2.x, 0" + kSettle +
                      "stc.u32 c[40], r1.x, 1\n(sy)(ss)shpe\nmain:\n(jp)mov.u32u32 r1.x, c10.x" +
                      kSettle + "stib.b.untyped.1d.u32.1.imm.base0 r1.x, r0.x, 0\nend") == "");
  CHECK(machine.data[1000] == 1001);
  CHECK(std::set(machine.data.begin(), machine.data.begin() + 256) == std::set{1000U});
}

TEST_CASE("private memory has the hardware's two layouts") {
  Machine machine(128);
  const bool per_wave = machine.dispatch.stage.private_memory.per_wave_layout =
      GENERATE(false, true);
  REQUIRE(machine.run("stp.u32 p[r0.y+8], r0.x, 1\nend") == "");
  // Fiber 70 of the last of 32 waves.
  const size_t byte =
      per_wave ? 31 * 512 * 128 + 2 * 512 + 70 * 4 : ((17 * 32 + 31) * 4 + 2) * 512 + 8;
  CHECK(machine.private_memory[byte / 4] == 70);
}

TEST_CASE("system values number the fibers and workgroups") {
  Machine machine(64);
  machine.dispatch.workgroup_size = {3, 5, 7};
  machine.dispatch.workgroups = {1, 1, 3};
  machine.dispatch.local_index_register = 3;
  machine.dispatch.workgroup_offset_register = 196;
  REQUIRE(machine.run("add.u r0.z, r0.z, r49.z\nmul.u24 r1.x, r0.w, 3" + kSettle +
                      "stib.b.untyped.1d.u32.3.imm.base0 r0.x, r1.x, 0\nend") == "");
  CHECK(std::vector(&machine.data[300], &machine.data[303]) == std::vector<uint32_t>{1, 3, 14 + 6});
  CHECK(machine.data[315] == 315);
}

}  // namespace
}  // namespace scoria::sim::adreno
