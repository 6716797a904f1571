#include "vulkan/meta/query_results.h"

#include <cstddef>

#include "util/bits.h"
#include "vulkan/device.h"
#include "vulkan/meta/launch.h"
#include "vulkan/meta/spirv_writer.h"

namespace scoria::vk::meta {
namespace {

constexpr uint32_t kWord = sizeof(uint32_t);
constexpr uint32_t kWorkgroupSize = 64;

// In words.
struct Parameters {
  uint32_t count;
  uint32_t first_source;
  uint32_t first_destination;
  uint32_t stride;
};

// A 64-bit number.
struct Wide {
  Value low;
  Value high;
};

Value bit_of(SpirvWriter& w, Value condition) {
  const Value one = w.constant(1);
  return w.select(condition, one, w.constant(0));
}

Wide add(SpirvWriter& w, Wide a, Wide b) {
  const Value low = w.add(a.low, b.low);
  const Value carry = bit_of(w, w.test(spv::OpULessThan, low, a.low));
  return {low, w.add(w.add(a.high, b.high), carry)};
}

Wide subtract(SpirvWriter& w, Wide a, Wide b) {
  const Value borrow = bit_of(w, w.test(spv::OpULessThan, a.low, b.low));
  return {w.binary(spv::OpISub, a.low, b.low),
          w.binary(spv::OpISub, w.binary(spv::OpISub, a.high, b.high), borrow)};
}

// An invocation for each query. Binding 0 is the pool and binding 1 the destination.
struct ResultShader {
  QuerySlot slot;
  VkQueryResultFlags flags;

  void write(SpirvWriter& w) const {
    w.set_mode(spv::ExecutionModeLocalSize, {kWorkgroupSize, 1, 1});
    const Id ids = w.vector_type(w.uint_type(), 3);
    const Value query =
        w.extract(w.load_built_in(spv::BuiltInGlobalInvocationId, ids), w.uint_type(), 0);
    const Id end =
        w.begin_if(w.test(spv::OpULessThan, query, w.parameter(offsetof(Parameters, count))));

    const Id pool = w.word_buffer(0);
    const Value start = w.multiply(query, w.constant(slot.size / kWord));
    const Value first = w.add(start, w.parameter(offsetof(Parameters, first_source)));
    const auto load = [&](uint32_t offset) {
      return w.load_word(pool, w.add(first, w.constant(offset / kWord)));
    };
    const Value available = load(slot.availability_offset);
    Wide sum{w.constant(0), w.constant(0)};
    for (uint32_t i = 0; i < slot.counter_count; ++i) {
      const uint32_t at = i * slot.counter_stride;
      sum = add(w, sum, {load(at + slot.end_offset), load(at + slot.end_offset + kWord)});
      sum = subtract(w, sum, {load(at), load(at + kWord)});
    }
    write_result(w, query, sum, available);
    w.end_if(end);
  }

  void write_result(SpirvWriter& w, Value query, Wide sum, Value available) const {
    const uint32_t words = flags & VK_QUERY_RESULT_64_BIT ? 2 : 1;
    const Id out = w.word_buffer(1);
    const Value start = w.multiply(query, w.parameter(offsetof(Parameters, stride)));
    const Value first = w.add(start, w.parameter(offsetof(Parameters, first_destination)));
    const auto store = [&](uint32_t index, Wide value) {
      w.store_word(out, w.add(first, w.constant(index * words)), value.low);
      if (words == 2) w.store_word(out, w.add(first, w.constant(index * words + 1)), value.high);
    };
    const Value zero = w.constant(0);
    if (flags & VK_QUERY_RESULT_PARTIAL_BIT) store(0, {zero, zero});
    if (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) store(1, {available, zero});
    const Id end = w.begin_if(w.test(spv::OpINotEqual, available, zero));
    store(0, sum);
    w.end_if(end);
  }
};

void copy_batch(CommandBuffer& commands, const QueryCopy& copy) {
  const uint64_t alignment = commands.device().description().buffer_alignment;
  const uint64_t before_source = copy.source % alignment;
  const uint64_t before_destination = copy.destination % alignment;
  const uint32_t values = copy.flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT ? 2 : 1;
  const uint32_t result_size = values * (copy.flags & VK_QUERY_RESULT_64_BIT ? 2 * kWord : kWord);
  Arguments arguments(commands,
                      Parameters{.count = copy.count,
                                 .first_source = low_word(before_source / kWord),
                                 .first_destination = low_word(before_destination / kWord),
                                 .stride = low_word(copy.stride / kWord)});
  arguments.add_buffer(
      {copy.source - before_source, before_source + uint64_t{copy.count} * copy.slot.size});
  arguments.add_buffer({copy.destination - before_destination,
                        before_destination + (copy.count - 1) * copy.stride + result_size});
  arguments.dispatch(Recipe(ResultShader{copy.slot, copy.flags & ~VK_QUERY_RESULT_WAIT_BIT}),
                     {div_round_up(copy.count, kWorkgroupSize), 1, 1});
}

}  // namespace

void copy_query_results(CommandBuffer& commands, const QueryCopy& copy) {
  const uint64_t range = commands.device().description().properties.maxStorageBufferRange / 2;
  const uint64_t most = 1 + range / std::max<uint64_t>(copy.stride, copy.slot.size);
  for (uint64_t done = 0; done < copy.count; done += most) {
    QueryCopy batch = copy;
    batch.source += done * copy.slot.size;
    batch.destination += done * copy.stride;
    batch.count = low_word(std::min(most, copy.count - done));
    copy_batch(commands, batch);
  }
}

}  // namespace scoria::vk::meta
