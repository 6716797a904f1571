// Pipeline caches. Vulkan lets a driver cache nothing, so the cases that expect a hit are hidden.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>

#include "support/failing_allocator.h"
#include "util/hash.h"
#include "util/text.h"
#include "vulkan/cached_pipelines.h"
#include "vulkan/harness/executable.h"

namespace scoria::test {
namespace {

constexpr size_t kHeaderSize = sizeof(VkPipelineCacheHeaderVersionOne);

struct CacheFixture : ExtensionFixture {
  Pipelines pipelines{device};
  Owned<VkPipelineCache> cache = create_cache(device);
};

TEST_CASE_METHOD(CacheFixture, "a pipeline from saved and merged caches outlives them", "[cache]") {
  pipelines.check_runs(pipelines.create(cache));
  const Device other(device.physical(), with_extensions());
  const Pipelines others(other);
  Created created;
  {
    const auto loaded = create_cache(other, data_of(device, cache));
    const auto merged = create_cache(other);
    REQUIRE(vkMergePipelineCaches(other, merged, 1, loaded.address()) == VK_SUCCESS);
    created = others.create(merged);
  }
  others.check_runs(created);
}

TEST_CASE_METHOD(CacheFixture, "a hit is reported, and has the statistics", "[.][driver]") {
  const Created first = pipelines.create(cache);
  CHECK(first.whole.flags == VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT);
  CHECK(first.whole.duration > 0);
  const Created second = pipelines.create(create_cache(device, data_of(device, cache)));
  CHECK(second.hit());
  CHECK(second.stage.flags == second.whole.flags);
  const Executable compiled = describe_executable(device, first.pipeline);
  CHECK_FALSE(compiled.statistics.empty());
  CHECK(describe_executable(device, second.pipeline).statistics == compiled.statistics);
  pipelines.check_runs(second);

  const Created captured = pipelines.create(cache, {.flags = kCaptureFlags});
  CHECK_FALSE(captured.hit());
  CHECK_FALSE(describe_executable(device, captured.pipeline).representations.empty());
}

TEST_CASE_METHOD(CacheFixture, "all that a compile reads is in the key", "[.][driver]") {
  const Buffer data(device, Words(kScaleWorkgroupSize));
  const auto program_with = [&](const std::vector<Binding>& bindings) {
    return Program(device, {shader("scale"), bindings, {}, {0, 0}});
  };
  const Program same = program_with(storage_bindings({data}));
  const Program wider = program_with(storage_bindings({data, data, data}));
  const Program array = program_with({{.buffers = {data.range(), data.range()}}});
  const Program dynamic = program_with(
      {{.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, .buffers = {data.range()}}});
  const auto optimized = create_module(device, shader("scale.opt"));
  const auto two_entries = create_module(device, shader("assembled"));
  const std::vector<Variant> variants = {
      {},
      {.constant = {0, 1}},
      {.constant = {1, 0}},
      {.flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT},
      {.module = optimized},
      {.layout = wider.layout()},
      {.layout = array.layout()},
      {.layout = dynamic.layout()},
      {.module = two_entries, .layout = wider.layout()},
      {.module = two_entries, .layout = wider.layout(), .entry_point = "second"}};
  for (const bool expected : {false, true}) {
    for (const Variant& variant : variants) {
      INFO("variant " << &variant - variants.data());
      CHECK(pipelines.create(cache, variant).hit() == expected);
    }
  }
  const auto copy = create_module(device, shader("scale"));
  CHECK(pipelines.create(cache, {.module = copy, .layout = same.layout()}).hit());

  const Device robust(device.physical(), with_extensions({.robust_buffer_access = true}));
  CHECK_FALSE(Pipelines(robust).create(create_cache(robust, data_of(device, cache))).hit());
}

TEST_CASE_METHOD(CacheFixture, "damage to any byte of a cache loses it quietly", "[.][driver]") {
  pipelines.create(cache);
  const std::string good = data_of(device, cache);
  const std::string empty = good.substr(0, kHeaderSize);
  REQUIRE(data_of(device, create_cache(device, good)) == good);
  for (size_t at = 0; at < good.size(); ++at) {
    CAPTURE(at);
    std::string bad = good;
    bad[at] = static_cast<char>(bad[at] ^ 1 << at % 8);
    REQUIRE(data_of(device, create_cache(device, bad)) == empty);
    REQUIRE(data_of(device, create_cache(device, good.substr(0, at))) == empty);
  }
  const Created again = pipelines.create(create_cache(device, good.substr(0, good.size() - 1)));
  CHECK_FALSE(again.hit());
  pipelines.check_runs(again);
}

TEST_CASE_METHOD(CacheFixture, "a block that claims a huge size is a miss", "[.][driver]") {
  struct BlockHead {
    uint64_t checksum;
    uint64_t frame_size;
    uint64_t content_size;
  };
  pipelines.create(cache);
  const std::string good = data_of(device, cache);
  const auto with_size_added = [&](uint64_t added) {
    std::string data = good;
    auto& head = *reinterpret_cast<BlockHead*>(data.data() + kHeaderSize);
    head.content_size += added;
    const auto bytes = std::as_bytes(std::span(data));
    head.checksum = hash_bytes(bytes.subspan(kHeaderSize + sizeof head.checksum),
                               hash_bytes(bytes.first(kHeaderSize)));
    return data;
  };
  REQUIRE(with_size_added(0) == good);
  const Owned<VkPipelineCache> loaded = create_cache(device, with_size_added(uint64_t{1} << 60));
  CHECK(data_of(device, loaded) == good.substr(0, kHeaderSize));
}

TEST_CASE_METHOD(CacheFixture, "the whole blocks of a partial cache still hit", "[.][driver]") {
  pipelines.fill(cache, 0, 3);
  const size_t first_size = data_of(device, cache).size();
  pipelines.fill(cache, 3, 8);
  std::string data = data_of(device, cache);
  CHECK(pipelines.count_hits(create_cache(device, data + "and more"), 8) == 8);

  std::string part(data.size(), '?');
  size_t size = data.size() - 1;
  CHECK(vkGetPipelineCacheData(device, cache, &size, part.data()) == VK_INCOMPLETE);
  REQUIRE(size == first_size);
  CHECK(part.substr(size) == std::string(data.size() - size, '?'));
  CHECK(pipelines.count_hits(create_cache(device, part.substr(0, size)), 8) == 3);

  ++data[first_size - 1];
  CHECK(pipelines.count_hits(create_cache(device, data), 8) == 5);
}

TEST_CASE_METHOD(CacheFixture, "a merge keeps each pipeline once", "[.][driver]") {
  const auto other = create_cache(device);
  const auto merged = create_cache(device);
  pipelines.fill(cache, 0, 20);
  pipelines.fill(other, 10, 30);
  const std::array<VkPipelineCache, 2> sources = {cache, other};
  REQUIRE(vkMergePipelineCaches(device, merged, 2, sources.data()) == VK_SUCCESS);
  const std::string data = data_of(device, merged);
  REQUIRE(vkMergePipelineCaches(device, merged, 2, sources.data()) == VK_SUCCESS);
  CHECK(data_of(device, merged) == data);
  CHECK(pipelines.count_hits(create_cache(device, data), 40) == 30);
}

TEST_CASE_METHOD(CacheFixture, "threads fill, save and merge one cache", "[.][driver]") {
  constexpr uint32_t kCount = 300;  // More than one block holds.
  const auto merged = create_cache(device);
  std::vector<std::future<void>> threads;
  for (const uint32_t first : {0, 0, 100, 200}) {
    threads.push_back(
        std::async(std::launch::async, [&, first] { pipelines.fill(cache, first, kCount); }));
  }
  while (threads[0].wait_for(std::chrono::milliseconds(2)) != std::future_status::ready) {
    data_of(device, cache);
    check(vkMergePipelineCaches(device, merged, 1, cache.address()), "vkMergePipelineCaches");
  }
  for (std::future<void>& thread : threads) thread.get();
  CHECK(pipelines.count_hits(create_cache(device, data_of(device, cache)), kCount) == kCount);
  REQUIRE(vkMergePipelineCaches(device, merged, 1, cache.address()) == VK_SUCCESS);
  const std::string data = data_of(device, merged);
  CHECK(pipelines.count_hits(create_cache(device, data), kCount) == kCount);
  // The entries differ in their keys of 16 bytes alone, so they compress to little more.
  CHECK(data.size() < kCount * 40);
}

TEST_CASE_METHOD(CacheFixture, "a pipeline can refuse to be compiled", "[.][driver]") {
  const Created refused = pipelines.create(cache, {.flags = kNoCompile});
  CHECK_FALSE(refused.pipeline);
  CHECK(refused.whole.flags == 0);

  const auto create_both = [&](const Variant& first, const Variant& second, VkResult expected) {
    const std::array infos = {pipelines.info(first), pipelines.info(second)};
    std::array<VkPipeline, 2> made{};
    CHECK(vkCreateComputePipelines(device, cache, 2, infos.data(), nullptr, made.data()) ==
          expected);
    for (VkPipeline pipeline : made) vkDestroyPipeline(device, pipeline, nullptr);
    return std::pair(made[0] != VK_NULL_HANDLE, made[1] != VK_NULL_HANDLE);
  };
  const Variant cached{.flags = kNoCompile};
  const Variant early{.flags = kNoCompile | VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT};
  CHECK(create_both(early, {}, VK_PIPELINE_COMPILE_REQUIRED) == std::pair(false, false));
  CHECK(create_both(cached, {.entry_point = "no"}, VK_ERROR_UNKNOWN) == std::pair(false, false));
  CHECK(log.take().size() == 1);
  CHECK(create_both(cached, {}, VK_PIPELINE_COMPILE_REQUIRED) == std::pair(false, true));
  CHECK(create_both(early, cached, VK_SUCCESS) == std::pair(true, true));
}

TEST_CASE_METHOD(CacheFixture, "a cache survives a failed allocation", "[.][driver]") {
  size_t failing = 0;
  for (bool failed = true; failed; ++failing) {
    CAPTURE(failing);
    FailingAllocator allocator(failing);
    const auto retry = [&](const auto& step) {
      try {
        step();
      } catch (const std::runtime_error& error) {
        REQUIRE(std::string_view(error.what()).ends_with("VkResult -1"));
        step();
      }
    };
    std::string data;
    for (const uint32_t count : {5, 10}) {
      VkPipelineCache own = VK_NULL_HANDLE;
      const VkPipelineCacheCreateInfo loading{VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, nullptr,
                                              0, data.size(), data.data()};
      retry(
          [&] { check(vkCreatePipelineCache(device, &loading, allocator.callbacks(), &own), ""); });
      CHECK(pipelines.count_hits(own, count) == count - 5);
      retry([&] { pipelines.fill(own, 0, count); });
      retry([&] { data = data_of(device, own); });
      vkDestroyPipelineCache(device, own, allocator.callbacks());
    }
    CHECK(pipelines.count_hits(create_cache(device, data), 10) == 10);
    REQUIRE(allocator.live() == 0);
    failed = allocator.has_failed();
  }
  CHECK(failing > 20);
}

// Adds to the cache in a file, and prints whether the pipeline was in it.
TEST_CASE_METHOD(CacheFixture, "child: cache file", "[.][child]") {
  const char* path = std::getenv("SCORIA_TEST_CACHE");
  REQUIRE(path);
  std::ifstream file(path, std::ios::binary);
  cache = create_cache(device, std::string(std::istreambuf_iterator<char>(file), {}));
  const Created created = pipelines.create(cache, {.constant = {0, 1}});
  pipelines.check_runs(created);
  CHECK(describe_executable(device, created.pipeline).statistics ==
        describe_executable(device, pipelines.create(VK_NULL_HANDLE).pipeline).statistics);
  if (created.hit()) std::puts("was cached");
  std::ofstream(path, std::ios::binary) << data_of(device, cache);
}

TEST_CASE("a cache file serves another process, as the debug flags allow", "[.][scoria]") {
  std::string path = std::filesystem::temp_directory_path() / "scoria-cache-XXXXXX";
  REQUIRE(close(mkstemp(path.data())) == 0);
  const auto run = [&](const char* flags) {
    return run_child(fmt::format("SCORIA_TEST_CACHE='{}' SCORIA_DEBUG={}", path, flags),
                     "child: cache file");
  };
  const auto cached = contains("was cached");
  CHECK_THAT(run("nocache"), !cached);
  CHECK(std::filesystem::file_size(path) == kHeaderSize);
  CHECK_THAT(run("stats"), !cached);
  CHECK_THAT(run(""), cached);
  CHECK_THAT(run("flushall"), cached);
  for (const char* flags : {"nocache", "noopt", "validate", "shuffle=1", "shuffle=2"}) {
    CHECK_THAT(run(flags), !cached);
  }
  CHECK_THAT(run("shuffle=1"), cached);
  CHECK_THAT(run("asm"), !cached);
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace scoria::test
