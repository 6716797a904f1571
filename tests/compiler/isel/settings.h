// For the text tests of lowering and selection.
#pragma once

#include <string>
#include <vector>

#include "compiler/request.h"
#include "support/catch.h"

namespace scoria::test {

// After "run:" come SCORIA_DEBUG flags.
inline DebugFlags flags_of(const std::vector<std::string>& run) {
  std::string list = "validate";
  for (const std::string& word : run) list += "," + word;
  std::string messages;
  const DebugFlags flags = parse_debug_flags(list, messages);
  REQUIRE(messages.empty());
  return flags;
}

// Sets 0 and 2 are alike, and set 1 is empty.
template <uint32_t kDescriptorBytes>
PipelineKey test_key() {
  static constexpr std::array<BindingLayout, 4> kBindings = {{
      {0, DescriptorKind::storage_buffer, 1, 0, kDescriptorBytes},
      {1, DescriptorKind::uniform_buffer, 4, kDescriptorBytes, kDescriptorBytes},
      {3, DescriptorKind::dynamic_storage_buffer, 2, 0, 1},
      {4, DescriptorKind::other, 1, 5 * kDescriptorBytes, 2 * kDescriptorBytes},
  }};
  PipelineKey key;
  key.sets[0] = {kBindings, 0};
  key.sets[2] = {kBindings, 2};
  return key;
}

}  // namespace scoria::test
