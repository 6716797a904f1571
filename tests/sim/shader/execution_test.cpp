#include <bit>
#include <cmath>
#include <set>
#include <sstream>

#include "amd/hw/isa/assembly.h"
#include "sim/amd/shader/behaviour.h"
#include "sim/shader/machine.h"
#include "support/catch.h"
#include "support/text_test.h"
#include "util/random.h"
#include "util/text.h"

namespace scoria::sim::amd {
namespace {

struct Assignment {
  std::string name;
  std::string lane;
  std::string value;
};

// Of the form REGISTER=VALUE or REGISTER[LANE]=VALUE.
std::vector<Assignment> assignments(const std::string& text) {
  std::vector<Assignment> list;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const size_t equals = word.find('=');
    const size_t end = word.find_first_of("[=");
    list.push_back({word.substr(0, end),
                    end == equals ? "0" : word.substr(end + 1, equals - end - 2),
                    word.substr(equals + 1)});
  }
  return list;
}

// A line reads "BEFORE { CODE / CODE... } AFTER". v0 starts as the lane's number.
// Returns false if the GPU lacks its instructions.
bool check_values(const std::string& line, const std::string& gpu, unsigned wave_size) {
  const size_t open = line.find('{');
  const size_t close = line.find('}');
  std::string code = "s_cmp_eq_u32 0, 1\n";
  for (const Assignment& given : assignments(line.substr(0, open))) {
    if (given.name == "scc") {
      append(code, "s_cmp_eq_u32 {}, 1\n", given.value);
    } else {
      append(code, "{}_mov_b32 {}, {}\n",
             isdigit(given.name[1]) && given.name[0] == 'v' ? 'v' : 's', given.name, given.value);
    }
  }
  for (const char letter : line.substr(open + 1, close - open - 1))
    code += letter == '/' ? '\n' : letter;
  code += "\ns_waitcnt 0\n";

  const std::vector<Assignment> expected = assignments(line.substr(close + 1));
  for (size_t index = 0; index < expected.size(); ++index) {
    const auto& [name, lane, value] = expected[index];
    code += name[0] == 'v' && isdigit(name[1])
                ? fmt::format("v_readlane_b32 s100, {}, {}\n", name, lane)
                : fmt::format("s_mov_b32 s100, {}\n", name == "scc" ? "src_scc" : name);
    append(code,
           "s_mov_b32 s101, {0}\nv_writelane_b32 v14, s100, {1}\nv_writelane_b32 v15, s101, {1}\n",
           value, index);
  }
  code += R"(s_mov_b64 exec, 0xffff
             v_mbcnt_lo_u32_b32 v13, -1, 0
             v_lshlrev_b32 v13, 3, v13
             global_store_dwordx2 v13, v[14:15], s[4:5]
             s_endpgm)";
  Machine machine(wave_size, 0, gpu);
  try {
    isa::assemble(code, machine.dispatch.program.gpu->generation, wave_size);
  } catch (const CompileError&) {
    return false;
  }
  machine.options.set(Check::delay, Severity::off);
  const std::string report = machine.run(code);
  if (report.find("only 1 can reach it") != std::string::npos) return false;
  CHECK(report == "");
  CHECK(!expected.empty());
  for (size_t index = 0; index < expected.size(); ++index) {
    INFO(expected[index].name << '[' << expected[index].lane << ']');
    CHECK(machine.data[2 * index] == machine.data[2 * index + 1]);
  }
  return true;
}

// "on GPU..." names those for the lines after it. Each line must run on the first, and runs on each
// of the others that has its instructions.
TEST_CASE("instructions give the values that are listed for them") {
  const std::string topic =
      GENERATE("scalar", "integers", "floats", "sizes", "lanes", "memory", "gfx9", "gfx11");
  std::istringstream lines(
      test::read_file(SCORIA_TESTS_DIR "/sim/shader/values/" + topic + ".txt"));
  unsigned wave_size = 64;
  std::string gpus = "gfx1030 gfx900 gfx1100";
  for (std::string line; std::getline(lines, line);) {
    INFO(line);
    if (line.starts_with("wave")) {
      wave_size = std::stoi(line.substr(4));
    } else if (line.starts_with("on ")) {
      gpus = line.substr(3);
    } else if (!line.empty() && line[0] != ';') {
      std::istringstream names(gpus);
      for (std::string gpu; names >> gpu;) {
        INFO(gpu);
        if (wave_size == 32 && !scoria::amd::find_gpu(gpu)->can.has_wave32) continue;
        CHECK((check_values(line, gpu, wave_size) || !gpus.starts_with(gpu)));
      }
    }
  }
}

TEST_CASE("every opcode runs, with the implicit operands that the table declares") {
  for (uint16_t index = isa::kFirstOpcode; index < isa::kOpcodeCount; ++index) {
    const isa::OpcodeInfo& opcode = isa::kOpcodeTable[index];
    const Behaviour& behaviour = behaviour_of(isa::Opcode{index});
    INFO(opcode.name);
    CHECK((behaviour.run != nullptr));
    CHECK(behaviour.reads_m0 == opcode.has(isa::Property::reads_m0));
    CHECK(behaviour.writes_exec == opcode.has(isa::Property::writes_exec));
    CHECK(behaviour.transcendental == opcode.has(isa::Property::transcendental));
    CHECK(behaviour.reads_vcc == opcode.has(isa::Property::reads_vcc));
    const bool clamps_integer =
        opcode.has(isa::Property::clamp) && !is_float(opcode.results[0].type);
    CHECK((behaviour.saturating_kernel != nullptr) == clamps_integer);
  }
}

TEST_CASE("the division sequence rounds as IEEE division does") {
  Random random(1);
  Machine machine(64);
  machine.dispatch.program.float_mode = 0xf0;
  for (int round = 0; round < 100; ++round) {
    for (uint32_t& word : machine.data) word = random.next();
    const std::vector<uint32_t> before = machine.data;
    REQUIRE(machine.run(R"(
        v_lshlrev_b32 v0, 3, v0
        global_load_dwordx2 v[1:2], v0, s[4:5]
        s_waitcnt vmcnt(0)
        v_div_scale_f32 v3, vcc, v2, v2, v1
        v_rcp_f32 v4, v3
        v_div_scale_f32 v5, vcc, v1, v2, v1
        v_fma_f32 v6, -v3, v4, 1.0
        v_fmac_f32 v4, v6, v4
        v_mul_f32 v6, v5, v4
        v_fma_f32 v7, -v3, v6, v5
        v_fmac_f32 v6, v7, v4
        v_fma_f32 v3, -v3, v6, v5
        v_div_fmas_f32 v3, v3, v4, v6
        v_div_fixup_f32 v3, v3, v2, v1
        global_store_dword v0, v3, s[4:5]
        s_endpgm)") == "");
    for (size_t at = 0; at < 128; at += 2) {
      const float quotient =
          std::bit_cast<float>(before[at]) / std::bit_cast<float>(before[at + 1]);
      INFO(fmt::format("{:#x} / {:#x}", before[at], before[at + 1]));
      if (!std::isnan(quotient)) CHECK(machine.data[at] == std::bit_cast<uint32_t>(quotient));
    }
  }
}

TEST_CASE("conversion to 16 bits rounds as the mode says") {
  const unsigned rounding = GENERATE(0, 1, 2, 3);
  Random random(rounding);
  Machine machine(64);
  machine.dispatch.program.float_mode = 0xf0 | rounding << 2;
  for (int round = 0; round < 100; ++round) {
    // Short fractions make ties and infinities, and most exponents are near the range of a half.
    for (uint32_t& word : machine.data) {
      const uint32_t exponent =
          random.below(8) != 0 ? 100 + random.below(46) : 255 * random.below(2);
      word =
          random.below(2) << 31 | exponent << 23 | (random.next() << random.below(24) & 0x7fffff);
    }
    const std::vector<uint32_t> before = machine.data;
    REQUIRE(machine.run(R"(
        v_lshlrev_b32 v0, 2, v0
        global_load_dword v1, v0, s[4:5]
        s_waitcnt vmcnt(0)
        v_cvt_f16_f32 v1, v1
        global_store_short v0, v1, s[4:5]
        s_endpgm)") == "");
    for (size_t at = 0; at < 64; ++at) {
      INFO(fmt::format("{:#x}", before[at]));
      CHECK((machine.data[at] & 0xffff) ==
            float_to_half(std::bit_cast<float>(before[at]), Rounding(rounding)));
    }
  }
}

TEST_CASE("waves are launched with their ids, and partial workgroups with fewer lanes") {
  Machine machine(GENERATE(32, 64));
  Dispatch& dispatch = machine.dispatch;
  dispatch.workgroup_size = {5, 3, 5};
  dispatch.last_workgroup_size = {5, 2, 5};
  dispatch.first_workgroup = {0, 1, 0};
  dispatch.end_workgroup = {1, 3, 1};
  dispatch.workgroup_id_enabled = {false, true, false};
  dispatch.workgroup_info_enabled = true;
  dispatch.local_id_dimensions = 3;
  REQUIRE(machine.run(R"(
      v_mad_u32_u24 v1, v2, 3, v1
      v_mad_u32_u24 v0, v1, 5, v0
      v_lshl_add_u32 v0, s8, 7, v0
      v_lshlrev_b32 v0, 2, v0
      v_and_b32_e64 v1, s9, 0x1f0003f
      global_store_dword v0, v1, s[4:5]
      s_endpgm)") == "");
  const uint32_t size = dispatch.program.wave_size;
  std::vector<uint32_t> expected(machine.data.size());
  for (const auto& [group, height] : {std::pair(1U, 3U), std::pair(2U, 2U)}) {
    const uint32_t threads = 25 * height;
    for (uint32_t thread = 0; thread < threads; ++thread) {
      const uint32_t row = thread / 5;
      expected[128 * group + (row / height * 3 + row % height) * 5 + thread % 5] =
          thread / size << 20 | (threads + size - 1) / size;
    }
  }
  CHECK(machine.data == expected);
}

TEST_CASE("scratch interleaves the lanes, as a swizzled buffer does") {
  const uint32_t size = GENERATE(32, 64);
  Machine machine(size);
  REQUIRE(machine.run(fmt::format(R"(
      s_add_u32 s10, s6, s8
      s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s10
      s_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s7
      v_add_nc_u32 v1, 100, v0
      scratch_store_dwordx2 off, v[0:1], off offset:4
      s_mov_b32 s12, s6
      s_or_b32 s13, s7, 0x80000000
      s_mov_b32 s14, -1
      s_mov_b32 s15, {}
      buffer_load_dwordx2 v[2:3], off, s[12:15], s8 offset:4
      v_lshlrev_b32 v0, 3, v0
      s_waitcnt vmcnt(0)
      global_store_dwordx2 v0, v[2:3], s[4:5]
      s_endpgm)",
                                  size == 32 ? "0x31c16000" : "0x31e16000")) == "");
  for (uint32_t lane = 0; lane < size; ++lane) {
    CHECK(machine.scratch[768 + size + lane] == lane);
    CHECK(machine.scratch[768 + 2 * size + lane] == 100 + lane);
    CHECK(machine.data[2 * lane] == lane);
    CHECK(machine.data[2 * lane + 1] == 100 + lane);
  }
}

TEST_CASE("the halves of a wave exchange values through shared registers") {
  Machine machine(64);
  machine.dispatch.program.shared_vgprs = 8;
  REQUIRE(machine.run(R"(
      v_mov_b32 v16, v0 quad_perm:[0,1,2,3] row_mask:0x3 bank_mask:0xf
      v_mov_b32 v23, v0 quad_perm:[0,1,2,3] row_mask:0xc bank_mask:0xf
      v_lshl_or_b32 v1, v23, 8, v16
      v_lshlrev_b32 v0, 2, v0
      global_store_dword v0, v1, s[4:5]
      s_endpgm)") == "");
  for (uint32_t lane = 0; lane < 64; ++lane)
    CHECK(machine.data[lane] == ((lane | 32) << 8 | lane % 32));
  CHECK_THAT(machine.run("v_mov_b32 v24, 0"), test::contains("beyond the 24 vector registers"));
}

TEST_CASE("a missing barrier shows, and a seed repeats its interleaving") {
  const auto reverse = [](const char* barrier, uint64_t seed) {
    Machine machine(32, 128);
    machine.options.seed = seed;
    REQUIRE(machine.run(fmt::format(R"(
        v_lshlrev_b32 v1, 2, v0
        v_sub_nc_u32 v2, 508, v1
        ds_write_b32 v1, v0
        s_waitcnt lgkmcnt(0)
        {}
        ds_read_b32 v2, v2
        s_waitcnt lgkmcnt(0)
        global_store_dword v1, v2, s[4:5]
        s_endpgm)",
                                    barrier)) == "");
    return machine.data;
  };
  std::vector<uint32_t> expected(Machine::kPageDwords);
  for (uint32_t thread = 0; thread < 128; ++thread) expected[thread] = 127 - thread;
  std::set<std::vector<uint32_t>> outcomes;
  for (uint64_t seed = 1; seed <= 8; ++seed) {
    CHECK(reverse("s_barrier", seed) == expected);
    CHECK(reverse("", seed) != expected);
    CHECK(reverse("", seed) == reverse("", seed));
    outcomes.insert(reverse("", seed));
  }
  CHECK(outcomes.size() > 1);
}

TEST_CASE("new code at an old address is decoded anew") {
  Machine machine(32);
  for (const uint32_t value : {1000, 2000, 3}) {
    REQUIRE(machine.run(fmt::format(
                "v_mov_b32 v1, {}\nbuffer_store_dword v1, off, s[0:3], 0\ns_endpgm", value)) == "");
    CHECK(machine.data[0] == value);
  }
}

}  // namespace
}  // namespace scoria::sim::amd
