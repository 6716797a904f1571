// SCORIA_SIM, and a job's way to memory.
#include "sim/core/failures.h"
#include "sim/core/job.h"
#include "support/catch.h"

namespace scoria::sim {
namespace {

using test::contains;

constexpr uint64_t kBase = 0x8000'0001'0000;
constexpr uint64_t kSignBits = 0xffff'0000'0000'0000;

TEST_CASE("SCORIA_SIM is read as people type it") {
  std::string messages;
  const Options options =
      parse_options(" ALL = Warn ,, address=OFF, Budget=0x10,seed = 7,stats\r\n", messages);
  CHECK(messages.empty());
  CHECK(options.severity(Check::packet) == Severity::warn);
  CHECK(options.severity(Check::address) == Severity::off);
  CHECK(options.budget == 16);
  CHECK(options.seed == 7);
  CHECK(options.stats);
  CHECK_FALSE(options.trace);

  const auto traced = parse_options("Pixel = 3 : 0x10, invocation=7", messages).traced;
  CHECK(traced == decltype(traced){InvocationId{7, 0, 0}, std::nullopt, InvocationId{3, 16, 0}});

  parse_options("help", messages);
  for (const std::string_view name : kCheckNames) CHECK_THAT(messages, contains(std::string(name)));
}

TEST_CASE("a bad item of SCORIA_SIM is named and ignored") {
  const auto [item, cause] = GENERATE(table<std::string, std::string>({
      {"adress=off", "the options are help, budget"},
      {"address", "stop, warn or off"},
      {"address=no", "stop, warn or off"},
      {"budget", "whole number"},
      {"budget=-1", "whole number"},
      {"budget=99999999999999999999", "whole number"},
      {"trace=1", "no value"},
      {"pixel=3", "X:Y"},
      {"pixel=3:", "X:Y"},
      {"vertex=1:2:3", "INDEX[:INSTANCE]"},
      {"invocation=4294967296", "whole numbers"},
      {"fail=AMDGPU_CS", "CALL:ERROR"},
      {"fail=CS:ENOMEM", "the calls are all, mmap, VERSION"},
      {"fail=all:12", "the errors are EACCES"},
      {"fail=all:ENOMEM:0", "count from 1"},
      {"fail=all:ENOMEM:3-2", "count from 1"},
      {"fail=all:ENOMEM:3:4", "count from 1"},
  }));
  std::string messages;
  const Options options = parse_options(item + ",seed=5", messages);
  CHECK_THAT(messages, contains("ignoring '" + item + "'") && contains(cause));
  CHECK(options.seed == 5);
  CHECK(options.budget == Options().budget);
  CHECK(options.severities == Options().severities);
  CHECK_FALSE(options.trace);
  CHECK(options.traced == Options().traced);
}

TEST_CASE("failures count the calls of their own name") {
  Failures failures("seed=3, FAIL = amdgpu_cs : enomem : 2 - 3,fail=all:ENODEV:6-,fail=mmap\r\n");
  std::vector<int> errors;
  for (const char* call :
       {"AMDGPU_CS", "mmap", "AMDGPU_CS", "AMDGPU_CS", "AMDGPU_CS", "mmap", "VERSION"}) {
    errors.push_back(failures.error_for(call));
  }
  CHECK(errors == std::vector<int>{0, 0, ENOMEM, ENOMEM, 0, ENODEV, ENODEV});
}

// Two pages that are neighbours for the GPU but not for the host. The second is read-only.
struct Memory {
  std::vector<std::byte> first{kPageSize, std::byte{0x11}};
  std::vector<std::byte> second{kPageSize, std::byte{0x22}};
  AddressSpace space;

  Memory() {
    space.map({kBase, kPageSize, first.data(), Access::read_write});
    space.map({kBase + kPageSize, kPageSize, second.data(), Access::read});
  }
};

TEST_CASE_METHOD(Memory, "accesses cross mappings and obey their permissions") {
  Job job(space);
  CHECK(job.load<uint32_t>(Cache::vector, kBase + kPageSize - 2) == 0x22221111);
  job.store(Cache::vector, kSignBits | kBase, uint8_t{5});
  CHECK(job.load<uint8_t>(Cache::scalar, kBase) == 5);
  CHECK(job.window(Cache::vector, kBase + 8, Access::write).size() == kPageSize - 8);
  CHECK(job.window(Cache::vector, kBase + kPageSize, Access::write).empty());

  CHECK_THROWS_WITH(job.store(Cache::vector, kBase + kPageSize, 1),
                    contains("not mapped for that"));
  CHECK_THROWS_WITH(job.load<int>(Cache::instruction, kBase), contains("not mapped for that"));
  CHECK_THROWS_WITH(job.load<int>(Cache::scalar, kBase + 2 * kPageSize - 2),
                    contains("scalar read of 2 bytes at 0x800000012000, which is not mapped"));
  CHECK_THROWS_WITH(job.load<int>(Cache::vector, kBase | 1ULL << 50), contains("canonical"));
  CHECK_THROWS_WITH(job.atomic<uint64_t>(Cache::vector, kBase + 4), contains("not aligned"));
}

TEST_CASE_METHOD(Memory, "a check that only warns lets bad accesses do nothing") {
  Options options;
  options.set(Check::address, GENERATE(Severity::warn, Severity::off));
  Job job(space, options);
  job.store(Cache::vector, kBase + kPageSize, 1);
  CHECK(second[0] == std::byte{0x22});
  CHECK(job.load<uint32_t>(Cache::vector, kBase - 2) == 0x11110000);
  CHECK(job.warnings().size() == (job.checks(Check::address) ? 2 : 0));
}

TEST_CASE_METHOD(Memory, "an unmap is seen only by later jobs") {
  Job earlier(space);
  space.unmap(kBase + 16, kPageSize);
  Job later(space);
  CHECK(earlier.load<uint8_t>(Cache::l2, kBase + 16) == 0x11);
  CHECK_THROWS_AS(later.load<uint8_t>(Cache::l2, kBase + 16), Fault);
  CHECK(later.load<uint8_t>(Cache::l2, kBase + 15) == 0x11);
  CHECK(later.load<uint8_t>(Cache::l2, kBase + kPageSize + 16) == 0x22);
}

}  // namespace
}  // namespace scoria::sim
