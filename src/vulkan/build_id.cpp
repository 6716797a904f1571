#include "vulkan/build_id.h"

#include <elf.h>

#include <cstring>
#include <span>

#include "util/bits.h"

// The linker defines it as the start of the library in memory.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[];

namespace scoria::vk {
namespace {

std::string_view find_in_notes(std::string_view notes, size_t alignment) {
  constexpr std::string_view kOwner(ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU));
  Elf64_Nhdr note{};
  for (size_t at = 0; at + sizeof(note) <= notes.size();) {
    std::memcpy(&note, &notes[at], sizeof(note));
    const std::string_view owner = notes.substr(at + sizeof(note), note.n_namesz);
    at = align_up(at + sizeof(note) + note.n_namesz, alignment);
    if (note.n_type == NT_GNU_BUILD_ID && owner == kOwner) return notes.substr(at, note.n_descsz);
    at = align_up(at + note.n_descsz, alignment);
  }
  return {};
}

}  // namespace

std::string_view build_id() {
  const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(__ehdr_start);
  const auto* segments = reinterpret_cast<const Elf64_Phdr*>(__ehdr_start + header.e_phoff);
  for (const Elf64_Phdr& segment : std::span(segments, header.e_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    const std::string_view id =
        find_in_notes({__ehdr_start + segment.p_vaddr, segment.p_memsz}, segment.p_align);
    if (!id.empty()) return id;
  }
  return {};
}

}  // namespace scoria::vk
