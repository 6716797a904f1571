// Telling what a text is, and where in a compile it stands.
#pragma once

#include <string>
#include <string_view>

#include "compiler/request.h"

namespace scoria {

class StateReader;

// By the extension, in any letter case.
TextForm form_of_file(std::string_view name);
// By the content. A binary module is SPIR-V.
TextForm form_of_text(std::string_view text);

struct TextInfo {
  Stage stage;
  bool needs_key;  // It is SPIR-V, or nir that is no dump.
};

// A failure is a CompileError.
TextInfo describe_text(const StageText& text, std::string_view entry_point);

// How far a stage has come. The first three are nir, and a compute stage is never linked.
enum class Phase : uint8_t { unlinked, linked, lowered, ir, assembly };

// The first line of a dump.
struct Title {
  std::string_view gpu;  // Empty for a text that has no title.
  Stage stage = Stage::compute;
  Phase phase = Phase::unlinked;
  std::string_view step;
};

std::string print_title(const Title& title);
// It points into the reader. Without a title, nir stands after vtn and IR after selection.
Title read_title(const StageText& text, const StateReader& reader);

}  // namespace scoria
