#include "compiler/vtn/module.h"

#include <new>

#include "compiler/vtn/grammar.h"
#include "compiler/vtn/module_limits.h"
#include "util/hash.h"

namespace scoria::vtn {
namespace {

constexpr uint32_t kVersionWord = 1;
constexpr uint32_t kIdBoundWord = 3;
constexpr uint32_t kOldestVersion = 0x10000;
constexpr uint32_t kNewestVersion = 0x10600;

void check_header(std::span<const uint32_t> words) {
  if (words.size() < kHeaderWords) {
    fail(ErrorKind::invalid_input, "SPIR-V: {} words are too few for a header", words.size());
  }
  if (words[0] != spv::MagicNumber) {
    fail(ErrorKind::invalid_input, "SPIR-V word 0: {:#010x} is not the magic number{}", words[0],
         __builtin_bswap32(words[0]) == spv::MagicNumber ? " in this host's byte order" : "");
  }
  const uint32_t version = words[kVersionWord];
  if (version < kOldestVersion || version > kNewestVersion) {
    fail(ErrorKind::unsupported, "SPIR-V word 1: version {}.{} is not from 1.0 to 1.6",
         version >> 16, version >> 8 & 0xff);
  }
  if (words[kIdBoundWord] > kMaxIdBound) {
    fail(ErrorKind::unsupported, "SPIR-V word 3: the id bound exceeds the limit of {}",
         kMaxIdBound);
  }
  if (words.size() > kMaxModuleWords) {
    fail(ErrorKind::unsupported, "SPIR-V: the module exceeds the limit of {} words",
         kMaxModuleWords);
  }
}

void index_instructions(Module& module) {
  const auto size = static_cast<uint32_t>(module.words.size());
  module.first_function = size;
  for (uint32_t offset = kHeaderWords; offset < size;) {
    const uint32_t opcode = opcode_of(module.words[offset]);
    const uint32_t count = word_count_of(module.words[offset]);
    const uint32_t least = std::max<uint32_t>(shape_of(opcode).least_words, 1);
    if (count < least) {
      fail(ErrorKind::invalid_input, "SPIR-V word {}, {}: it has {} words and needs {}", offset,
           opcode_name(opcode), count, least);
    }
    if (count > size - offset) {
      fail(ErrorKind::invalid_input, "SPIR-V word {}, {}: it runs past the end of the module",
           offset, opcode_name(opcode));
    }
    if (opcode == spv::OpFunction && module.first_function == size) module.first_function = offset;
    ++module.instruction_count;
    offset += count;
  }
}

// Tables are sized by the bound, and a header may claim far more ids than any word names.
void tighten_id_bound(Module& module) {
  constexpr size_t kMostIdsForAWord = 4;
  if (module.id_bound <= kMostIdsForAWord * module.words.size()) return;
  uint32_t highest = 0;
  for (auto rest = module.words.subspan(kHeaderWords); !rest.empty();) {
    const uint32_t count = word_count_of(rest[0]);
    for (const uint32_t word : rest.subspan(1, count - 1)) {
      if (word < module.id_bound) highest = std::max(highest, word);
    }
    rest = rest.subspan(count);
  }
  module.id_bound = highest + 1;
}

}  // namespace

std::optional<CompileFailure> open_module(std::span<const uint32_t> words,
                                          Module& module) noexcept {
  try {
    try {
      check_header(words);
      module = {.words = words, .id_bound = words[kIdBoundWord]};
      index_instructions(module);
      tighten_id_bound(module);
      module.hash = hash_bytes(std::as_bytes(words));
      return std::nullopt;
    } catch (const CompileError& error) {
      return CompileFailure{error.kind(), error.what()};
    }
  } catch (const std::bad_alloc&) {  // While making a message.
    return CompileFailure{ErrorKind::out_of_memory, {}};
  }
}

}  // namespace scoria::vtn
