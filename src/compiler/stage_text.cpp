#include "compiler/stage_text.h"

#include <algorithm>

#include "compiler/backend/route.h"
#include "compiler/compile.h"
#include "compiler/vtn/assemble.h"
#include "compiler/vtn/module.h"
#include "util/lines.h"
#include "util/state_text.h"
#include "util/text.h"

namespace scoria {
namespace {

constexpr std::string_view kPhaseNames[] = {"unlinked", "linked", "lowered", "ir", "assembly"};
constexpr TextForm kPhaseForms[] = {TextForm::nir, TextForm::nir, TextForm::nir, TextForm::ir,
                                    TextForm::assembly};

struct Extension {
  std::string_view name;
  TextForm form;
};

constexpr Extension kExtensions[] = {{"spvasm", TextForm::spirv}, {"spv", TextForm::spirv},
                                     {"nir", TextForm::nir},      {"aco", TextForm::ir},
                                     {"ir3", TextForm::ir},       {"s", TextForm::assembly}};

template <typename Enum>
std::optional<Enum> find_name(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

std::string_view first_line(std::string_view text) {
  Scanner scanner(text);
  scanner.next_line();
  return scanner.rest_of_line();
}

// From "nir 1 vs" or "program GPU stage=vertex".
Stage stage_of_untitled(std::string_view text) {
  std::string words(first_line(text));
  std::replace_if(
      words.begin(), words.end(), [](char at) { return at == '\t' || at == '='; }, ' ');
  for (std::string_view rest = words; !rest.empty();) {
    const std::string_view word = cut(rest, ' ');
    if (word == "vs" || word == "vertex") return Stage::vertex;
    if (word == "fs" || word == "pixel") return Stage::fragment;
  }
  return Stage::compute;
}

}  // namespace

TextForm form_of_file(std::string_view name) {
  const size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return TextForm::none;
  for (const Extension& extension : kExtensions) {
    if (equals_ignoring_case(extension.name, name.substr(dot + 1))) return extension.form;
  }
  return TextForm::none;
}

TextForm form_of_text(std::string_view text) {
  Scanner line(first_line(text));
  line.next_line();
  if (vtn::is_binary_module(text) || line.accept("OpCapability")) return TextForm::spirv;
  if (line.accept("nir")) return TextForm::nir;
  if (line.accept("program")) return TextForm::ir;
  return text.find(";! scoria") != std::string_view::npos ? TextForm::assembly : TextForm::none;
}

TextInfo describe_text(const StageText& text, std::string_view entry_point) {
  Arena arena;
  if (text.form == TextForm::spirv) {
    return {find_stage(assemble_module(text, arena).module, entry_point).value_or(Stage::compute),
            true};
  }
  const StateReader reader(text.file, text.text, arena);
  const Title title = read_title(text, reader);
  return {title.stage, title.gpu.empty() && text.form == TextForm::nir};
}

std::string print_title(const Title& title) {
  return fmt::format(";! scoria {} {} {} {} after {}\n", kDumpVersion, title.gpu,
                     stage_name(title.stage), kPhaseNames[static_cast<size_t>(title.phase)],
                     title.step);
}

Title read_title(const StageText& text, const StateReader& reader) {
  const std::vector<std::string>& words = reader.title();
  if (words.empty()) {
    if (text.form == TextForm::assembly) {
      reader.refuse_title("assembly needs the lines of its dump that start with ';!'");
    }
    const Stage stage = stage_of_untitled(text.text);
    return text.form == TextForm::nir ? Title{{}, stage, Phase::unlinked, nir::kTranslateStep}
                                      : Title{{}, stage, Phase::ir, backend::kSelectStep};
  }
  const bool has_shape = words.size() == 5 && words[3] == "after";
  const auto stage = has_shape ? find_name<Stage>(kStageNames, words[1]) : std::nullopt;
  const auto phase = has_shape ? find_name<Phase>(kPhaseNames, words[2]) : std::nullopt;
  if (!stage || !phase) reader.refuse_title("expected 'scoria VERSION GPU STAGE PHASE after STEP'");
  if (kPhaseForms[static_cast<size_t>(*phase)] != text.form) {
    reader.refuse_title(fmt::format("the file's extension does not fit the phase '{}'", words[2]));
  }
  return {words[0], *stage, *phase, words[4]};
}

}  // namespace scoria
