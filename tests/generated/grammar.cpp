#include "generated/grammar.h"

#include <stdexcept>

#include "util/bits.h"
#include "util/lines.h"
#include "util/text.h"

namespace scoria::test {
namespace {

uint32_t number(std::string_view text) { return low_word(parse_unsigned(text).value()); }

}  // namespace

Grammar::Grammar(std::string_view text) {
  Section* section = nullptr;
  while (!text.empty()) {
    const std::string_view line = trim(cut(text, '\n'));
    if (line.empty() || line.front() == ';') continue;
    if (line.front() == '[' && line.back() == ']') {
      section = &add_section(line.substr(1, line.size() - 2));
    } else if (section) {
      section->lines.push_back(line);
    }
  }
  for (std::string_view line : every("features", 0)) {
    const std::string_view name = cut(line, ' ');
    features_.push_back({name, declare(name), number(line)});
  }
}

TraitSet Grammar::declare(std::string_view name) {
  if (traits_.size() == 64) throw std::runtime_error("the grammar has too many traits");
  return traits_.try_emplace(name, TraitSet{1} << traits_.size()).first->second;
}

Grammar::Section& Grammar::add_section(std::string_view heading) {
  std::string_view weight = cut(heading, ' ');
  Section& section = pools_[cut(weight, ':')].emplace_back();
  if (!weight.empty()) section.weight = number(weight);
  while (!heading.empty()) {
    const std::string_view name = cut(heading, ' ');
    if (name.front() == '!') {
      section.forbidden |= declare(name.substr(1));
    } else {
      section.needed |= declare(name);
    }
  }
  return section;
}

TraitSet Grammar::traits(std::string_view names) const {
  TraitSet set = 0;
  while (!names.empty()) {
    const auto found = traits_.find(cut(names, ' '));
    if (found != traits_.end()) set |= found->second;
  }
  return set;
}

TraitSet Grammar::all_features() const {
  TraitSet set = 0;
  for (const Feature& feature : features_) set |= feature.trait;
  return set;
}

TraitSet Grammar::parse_features(std::string_view list) const {
  TraitSet set = 0;
  for (const ListItem& item : split_list(list)) {
    const bool removes = item.name.starts_with('-');
    const std::string_view name = item.name.substr(removes);
    TraitSet named = equals_ignoring_case(name, "all") ? all_features() : 0;
    std::string valid = "all";
    for (const Feature& feature : features_) {
      if (equals_ignoring_case(name, feature.name)) named = feature.trait;
      append(valid, ", {}", feature.name);
    }
    if (named == 0 || item.value) {
      throw std::runtime_error(fmt::format("'{}' is none of the features: {}", name, valid));
    }
    set = removes ? set & ~named : set | named;
  }
  return set;
}

TraitSet Grammar::choose_features(Random& random) const {
  TraitSet set = 0;
  for (const Feature& feature : features_) {
    if (random.below(16) < feature.sixteenths) set |= feature.trait;
  }
  return set;
}

std::string_view Grammar::pick(std::string_view pool, TraitSet traits, Random& random) const {
  const Section* chosen = nullptr;
  uint32_t total = 0;
  for (const Section& section : pools_.at(pool)) {
    if (!section.suits(traits)) continue;
    total += section.weight;
    if (random.below(total) < section.weight) chosen = &section;
  }
  return chosen ? random.among(chosen->lines) : std::string_view();
}

std::vector<std::string_view> Grammar::every(std::string_view pool, TraitSet traits) const {
  std::vector<std::string_view> lines;
  for (const Section& section : pools_.at(pool)) {
    if (section.suits(traits))
      lines.insert(lines.end(), section.lines.begin(), section.lines.end());
  }
  return lines;
}

}  // namespace scoria::test
