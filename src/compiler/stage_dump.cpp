#include "compiler/stage_dump.h"

#include <algorithm>
#include <cctype>
#include <unordered_map>
#include <vector>

#include "compiler/stage_text.h"
#include "compiler/vtn/module.h"
#include "util/bits.h"
#include "util/hash.h"
#include "util/lines.h"
#include "util/text.h"

namespace scoria {
namespace {

constexpr size_t kPipelineDigits = 8;
constexpr size_t kContextLines = 2;
constexpr int kMostEdits = 2000;  // Beyond which all lines are taken to differ.

uint64_t hash_text(std::string_view text, uint64_t seed) {
  return hash_bytes(std::as_bytes(std::span(text)), seed);
}

std::string shader_name(const StageSource& source) {
  return fmt::format("{:016x}.{}", shader_hash(source), stage_name(source.stage));
}

std::string subject_of(const CompileRequest& request, size_t stage_index, std::string_view gpu) {
  return fmt::format("{}.{:08x}", shader_name(request.stages[stage_index]),
                     pipeline_hash(request, gpu));
}

bool passes_filters(const DebugFlags& debug, Stage stage, std::string_view subject) {
  constexpr std::array kFilters = {DebugFlag::cs, DebugFlag::vs, DebugFlag::fs};  // By Stage.
  const bool by_stage = std::any_of(kFilters.begin(), kFilters.end(),
                                    [&](DebugFlag filter) { return debug.has(filter); });
  if (by_stage && !debug.has(kFilters[static_cast<size_t>(stage)])) return false;
  const std::string_view pipeline = subject.substr(subject.size() - kPipelineDigits);
  const std::vector<std::string_view> hashes = debug.dumped_shaders.names();
  return hashes.empty() || std::any_of(hashes.begin(), hashes.end(), [&](std::string_view hash) {
           return subject.starts_with(hash) || pipeline.starts_with(hash);
         });
}

struct Line {
  std::string_view text;
  std::string shape;  // Without the numbers of its values.
  std::vector<std::string_view> values;
};

std::vector<Line> split_into_lines(std::string_view text) {
  std::vector<Line> lines;
  while (!text.empty()) {
    const std::string_view whole = cut(text, '\n');
    std::string_view rest = trim(whole.substr(0, whole.find(';')));
    if (rest.empty()) continue;
    Line& line = lines.emplace_back(Line{whole});
    while (!rest.empty()) {
      line.shape += cut(rest, '%');
      line.shape += '%';
      line.values.push_back(rest.substr(0, rest.find_first_not_of("0123456789")));
      rest.remove_prefix(line.values.back().size());
    }
  }
  return lines;
}

using Match = std::pair<size_t, size_t>;

// Pairs of lines with the same shape, as many as can be: Myers's shortest edit script. After d
// edits, reach[d][i] is the furthest line of `before` on the diagonal 2i - d.
std::vector<Match> match_shapes(std::span<const Line> before, std::span<const Line> after) {
  const auto [width, height] =
      std::pair(static_cast<int>(before.size()), static_cast<int>(after.size()));
  std::vector<std::vector<int>> reach;
  const auto inserts = [&](int d, int i) {
    return i == 0 || (i < d && reach[d - 1][i - 1] < reach[d - 1][i]);
  };
  const auto start = [&](int d, int i) {
    if (d == 0) return 0;
    return inserts(d, i) ? reach[d - 1][i] : reach[d - 1][i - 1] + 1;
  };
  int end = -1;
  for (int d = 0; end < 0; ++d) {
    if (d > kMostEdits) return {};
    reach.emplace_back(d + 1);
    for (int i = 0; i <= d; ++i) {
      int& x = reach[d][i] = start(d, i);
      int y = x - (2 * i - d);
      for (; x < width && y < height && before[x].shape == after[y].shape; ++y) ++x;
      if (x == width && y == height) end = i;
    }
  }
  std::vector<Match> matches;
  for (int d = static_cast<int>(reach.size()) - 1, i = end; d >= 0; --d) {
    for (int x = reach[d][i]; x-- > start(d, i);) matches.emplace_back(x, x - (2 * i - d));
    if (d != 0 && !inserts(d, i)) --i;
  }
  std::reverse(matches.begin(), matches.end());
  return matches;
}

// Drops the pairs in which a value does not have the number that it had when first seen.
std::vector<Match> match_lines(std::span<const Line> before, std::span<const Line> after) {
  std::unordered_map<std::string_view, std::string_view> renamed;
  std::vector<Match> matches;
  for (const auto& [x, y] : match_shapes(before, after)) {
    bool is_same = true;
    for (size_t i = 0; i < before[x].values.size(); ++i) {
      const std::string_view value = after[y].values[i];
      is_same &= renamed.try_emplace(before[x].values[i], value).first->second == value;
    }
    if (is_same) matches.emplace_back(x, y);
  }
  return matches;
}

}  // namespace

uint64_t shader_hash(const StageSource& source) {
  uint64_t hash = source.module ? source.module->hash : hash_text(source.text.text, 0);
  if (source.entry_point != "main") hash = hash_text(source.entry_point, hash);
  for (const Specialization& specialization : source.specializations) {
    hash = hash_word(hash_word(hash, specialization.id), specialization.bits);
  }
  return hash;
}

uint32_t pipeline_hash(const CompileRequest& request, std::string_view gpu) {
  const PipelineKey& key = request.key;
  uint64_t hash = hash_bytes(std::as_bytes(std::span(&key.graphics, 1)), hash_text(gpu, 0));
  const auto add = [&](auto... numbers) {
    ((hash = hash_word(hash, static_cast<uint64_t>(numbers))), ...);
  };
  for (const StageSource& source : request.stages) add(shader_hash(source));
  add(key.robust_buffer_access, key.dispatch_base, key.subgroup_size);
  for (const SetLayout& set : key.sets) {
    add(set.bindings.size(), set.first_dynamic_buffer);
    for (const BindingLayout& layout : set.bindings) {
      add(layout.binding, layout.kind, layout.count, layout.offset, layout.stride);
    }
  }
  return high_word(hash);
}

StageDump::StageDump(const CompileRequest& request, size_t stage_index, std::string_view gpu)
    : debug_(request.debug),
      subject_(subject_of(request, stage_index, gpu)),
      is_chosen_(passes_filters(debug_, request.stages[stage_index].stage, subject_)),
      dump_(debug_options(), subject_) {}

StageDump::~StageDump() {
  if (!debug_.has(DebugFlag::pass) || has_met_chosen_pass_ || steps_.empty()) return;
  dump_.report(fmt::format("{} met no pass of SCORIA_DEBUG=pass=NAME, only{}", subject_, steps_));
}

bool StageDump::wants(DebugFlag kind) const {
  return is_chosen_ &&
         (debug_.has(kind) || (kind == DebugFlag::ir && debug_.has(DebugFlag::passes)));
}

void StageDump::write(DebugFlag kind, std::string_view step, std::string_view extension,
                      std::string_view text) {
  if (kind != DebugFlag::passes && debug_.has(kind)) {
    dump_.write(kind, step, extension, text);
  } else {
    write_pass(step, extension, text);
  }
  if (kind != DebugFlag::passes && kind != DebugFlag::ir) return;
  append(steps_, " {}", step);
  has_met_chosen_pass_ |= debug_.dumped_passes.contains(step);
  previous_extension_ = extension;
  previous_ = text;
}

void StageDump::write_pass(std::string_view step, std::string_view extension,
                           std::string_view text) {
  if (debug_.has(DebugFlag::pass) && !debug_.dumped_passes.contains(step)) return dump_.skip();
  if ((debug_.has(DebugFlag::changed) || debug_.has(DebugFlag::diff)) &&
      extension == previous_extension_) {
    const std::string difference = print_difference(previous_, text);
    if (difference.empty()) return dump_.skip();
    if (debug_.has(DebugFlag::diff))
      return dump_.write(DebugFlag::passes, step, "diff", difference);
  }
  dump_.write(DebugFlag::passes, step, extension, text);
}

std::string print_difference(std::string_view before, std::string_view after) {
  const std::vector<Line> old_lines = split_into_lines(before);
  const std::vector<Line> new_lines = split_into_lines(after);
  std::vector<Match> matches = match_lines(old_lines, new_lines);
  matches.emplace_back(old_lines.size(), new_lines.size());

  std::string text;
  size_t shown = 0;  // Of the new lines.
  const auto show_context = [&](size_t end) {
    for (; shown < end; ++shown) append(text, " {}\n", new_lines[shown].text);
  };
  size_t x = 0;
  size_t y = 0;
  for (const auto& [next_x, next_y] : matches) {
    if (x != next_x || y != next_y) {
      if (!text.empty()) show_context(std::min(shown + kContextLines, y));
      if (text.empty() || shown + kContextLines < y) text += "@@\n";
      shown = std::max(shown, y - std::min(y, kContextLines));
      show_context(y);
      for (; x < next_x; ++x) append(text, "-{}\n", old_lines[x].text);
      for (; shown < next_y; ++shown) append(text, "+{}\n", new_lines[shown].text);
    }
    x = next_x + 1;
    y = next_y + 1;
  }
  if (!text.empty()) show_context(std::min(shown + kContextLines, new_lines.size()));
  return text;
}

// A name with this pipeline's hash goes before one that has no such hash, which is for all.
Replacement::Replacement(const std::string& directory, const CompileRequest& request,
                         size_t stage_index, std::string_view gpu) {
  const std::string shader = shader_name(request.stages[stage_index]) + '.';
  const std::string pipeline = fmt::format("{:08x}", pipeline_hash(request, gpu));
  std::vector<std::string> for_this;
  std::vector<std::string> for_all;
  for (const std::string& name : list_replacements(directory)) {
    if (!equals_ignoring_case(name.substr(0, shader.size()), shader)) continue;
    if (form_of_file(name) == TextForm::none) continue;
    std::string_view rest = std::string_view(name).substr(shader.size());
    const std::string_view part = cut(rest, '.');
    const bool is_hash = part.size() == kPipelineDigits &&
                         std::all_of(part.begin(), part.end(),
                                     [](unsigned char digit) { return std::isxdigit(digit); });
    if (!is_hash) for_all.push_back(name);
    if (equals_ignoring_case(part, pipeline)) for_this.push_back(name);
  }
  const std::vector<std::string>& names = for_this.empty() ? for_all : for_this;
  if (names.empty()) return;
  if (names.size() > 1) {
    fail(ErrorKind::invalid_input, "SCORIA_REPLACE_DIR: both {} and {} would replace the shader",
         names[0], names[1]);
  }
  form_ = form_of_file(names[0]);
  path_ = fmt::format("{}/{}", directory, names[0]);
  bytes_ = read_replacement(path_);
  fmt::print(stderr, "scoria: a shader is replaced by {}\n", path_);
}

}  // namespace scoria
