#include <cstdlib>

#include "support/catch.h"
#include "util/arena.h"
#include "util/debug_options.h"
#include "util/text.h"
#include "util/vec.h"

namespace scoria {
namespace {

using test::contains;

TEST_CASE("an arena that is reset stops calling its source") {
  int calls = 0;
  ChunkSource source = ChunkSource::heap();
  source.context = &calls;
  source.allocate = [](void* context, size_t size) {
    ++*static_cast<int*>(context);
    return std::malloc(size);
  };
  Arena arena(source);
  const auto use = [&] {
    calls = 0;
    for (int i = 0; i < 1000; ++i) arena.allocate(1000);
    arena.reset();
  };
  use();
  CHECK(calls > 1);
  use();
  CHECK(calls == 0);
}

TEST_CASE("one pass after another gets the same scratch memory") {
  Arena arena;
  const auto first_block = [&] { return Scratch(arena).arena().allocate(64); };
  const void* lent = first_block();
  CHECK(arena.allocate(64) != lent);
  CHECK(first_block() == lent);
}

TEST_CASE("an arena without memory fails the compile") {
  Arena arena({.allocate = [](void*, size_t) -> void* { return nullptr; }});
  CHECK_THROWS_WITH(arena.allocate(1), "out of memory");
}

TEST_CASE("a Vec can take one of its own items while it grows") {
  Arena arena;
  Vec<int> items(arena, 1, 7);
  for (int i = 0; i < 100; ++i) items.push_back(items[0]);
  CHECK(items.size() == 101);
  CHECK(items.back() == 7);
}

TEST_CASE("debug flags ignore letter case and spaces") {
  std::string messages;
  const DebugFlags flags = parse_debug_flags(" ASM ,,Shuffle = 12,\r", messages);
  CHECK(messages.empty());
  CHECK(flags.has(DebugFlag::assembly));
  CHECK(flags.has(DebugFlag::shuffle));
  CHECK(!flags.has(DebugFlag::nir));
  CHECK(flags.shuffle_seed == 12);
}

TEST_CASE("a wrong debug flag is named, and the others still count") {
  std::string messages;
  const DebugFlags flags = parse_debug_flags("nri,shuffle=x,noopt=0,stats", messages);
  CHECK_THAT(messages, contains("unknown flag 'nri'") && contains("validate, spill"));
  CHECK_THAT(messages, contains("'shuffle=x'") && contains("takes no value"));
  CHECK(flags.bits == parse_debug_flags("stats", messages).bits);
}

TEST_CASE("flags with names and limits") {
  std::string messages;
  const DebugFlags flags =
      parse_debug_flags("skip=Simplify, skip = schedule,limit=00C0ffee:12,pass=vtn", messages);
  CHECK(messages.empty());
  CHECK(flags.skipped_passes.names() == std::vector<std::string_view>{"simplify", "schedule"});
  CHECK(!flags.skipped_passes.contains("sched"));
  CHECK(flags.limited_pipeline == 0xc0ffee);
  CHECK(flags.rewrite_limit == 12);
  CHECK(flags.has(DebugFlag::passes));
  const std::string too_long = "skip=" + std::string(64, 'x');
  for (const char* wrong :
       {"limit", "limit=-1", "limit=ab:1", "skip", "shader=xyz", too_long.c_str()}) {
    messages.clear();
    CHECK(parse_debug_flags(wrong, messages).bits == 0);
    CHECK_THAT(messages, contains("ignoring"));
  }
}

TEST_CASE("the scanner reads text as editors save it") {
  Scanner scanner("\xef\xbb\xbf; note\r\n\r\n\tadd.x -3,0x10 ; why\r\nend");
  REQUIRE(scanner.next_line());
  CHECK(!scanner.accept("add"));
  CHECK(scanner.word() == "add.x");
  CHECK(scanner.integer() == uint64_t(-3));
  CHECK_THROWS_WITH(scanner.expect("="), "3: expected '=', but found ',0x10'");
  scanner.expect(",");
  CHECK(scanner.integer_up_to(16) == 16);
  REQUIRE(scanner.next_line());
  CHECK(scanner.accept("end"));
  CHECK(!scanner.next_line());
}

}  // namespace
}  // namespace scoria
