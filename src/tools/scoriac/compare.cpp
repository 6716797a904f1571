#include "compare.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace scoria::scoriac {
namespace {

constexpr size_t kListedChanges = 5;

// For all others, less is better.
constexpr std::array kMoreIsBetter = {"Subgroups per SIMD", "Max Waves Per Core", "Subgroup size"};

struct Matching {
  std::vector<std::pair<const Row*, const Row*>> pairs;
  std::vector<const Row*> lost;
  std::vector<const Row*> gained;
};

struct Change {
  const Row* row = nullptr;
  uint64_t before = 0;
  uint64_t after = 0;

  void add(const Change& other) {
    before += other.before;
    after += other.after;
  }
  // Infinite for a rise from 0.
  double relative() const {
    const auto base = static_cast<double>(before);
    return before == after ? 0 : (static_cast<double>(after) - base) / base;
  }
};

std::string describe(const Row& row) {
  return fmt::format("{} {}{}", row.name, row.stage, row.entry == "main" ? "" : " " + row.entry);
}

std::string describe(const Change& change) {
  const std::string values = fmt::format("{} -> {}", change.before, change.after);
  return change.before == 0 ? values
                            : fmt::format("{} ({:+.2f}%)", values, 100 * change.relative());
}

// Rows with the same labels, as of one vertex shader in two pipelines, pair up in their order.
Matching match(std::span<const Row> before, std::span<const Row> after) {
  using Labels = std::array<std::string_view, 3>;
  std::multimap<Labels, const Row*> unpaired;
  for (const Row& row : after) unpaired.emplace(Labels{row.name, row.stage, row.entry}, &row);
  Matching matching;
  for (const Row& row : before) {
    const auto [first, end] = unpaired.equal_range({row.name, row.stage, row.entry});
    if (first == end) {
      matching.lost.push_back(&row);
    } else {
      matching.pairs.emplace_back(&row, first->second);
      unpaired.erase(first);
    }
  }
  for (const auto& entry : unpaired) matching.gained.push_back(entry.second);
  return matching;
}

std::string list_largest(std::string_view title, std::vector<Change> changes) {
  std::sort(changes.begin(), changes.end(), [](const Change& a, const Change& b) {
    return std::pair(-std::abs(a.relative()), a.row) < std::pair(-std::abs(b.relative()), b.row);
  });
  changes.resize(std::min(changes.size(), kListedChanges));
  std::string text;
  for (const Change& change : changes) {
    text += fmt::format("  {:9} {}: {}\n", title, describe(*change.row), describe(change));
  }
  return text;
}

// One statistic, over the shaders that have it in both files.
struct Summary {
  Summary(const Matching& matching, std::string_view statistic) {
    const bool more_is_better =
        std::any_of(kMoreIsBetter.begin(), kMoreIsBetter.end(),
                    [&](std::string_view name) { return same_name(name, statistic); });
    for (const auto& [old_row, new_row] : matching.pairs) {
      const uint64_t* before = old_row->find(statistic);
      const uint64_t* after = new_row->find(statistic);
      if (!before || !after) continue;
      const Change change = {old_row, *before, *after};
      ++shaders;
      total.add(change);
      if (*before == *after) continue;
      affected.add(change);
      ((*after > *before) == more_is_better ? helped : hurt).push_back(change);
    }
  }

  size_t shaders = 0;
  Change total;
  Change affected;
  std::vector<Change> helped;
  std::vector<Change> hurt;
};

std::string list_names(std::string_view title, const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : ", ") + name;
  return names.empty() ? "" : fmt::format("{}: {}\n", title, text);
}

}  // namespace

std::string compare(std::span<const Row> before, std::span<const Row> after) {
  const Matching matching = match(before, after);
  std::vector<Row> all(before.begin(), before.end());
  all.insert(all.end(), after.begin(), after.end());

  std::string text;
  std::vector<std::string> unchanged;
  std::vector<std::string> uncompared;
  for (const std::string& statistic : statistic_names(all)) {
    const Summary summary(matching, statistic);
    if (summary.helped.empty() && summary.hurt.empty()) {
      (summary.shaders ? unchanged : uncompared).push_back(statistic);
      continue;
    }
    text +=
        fmt::format("{}\n  total     {}\n  affected  {}\n  helped    {}\n  hurt      {}\n{}{}\n",
                    statistic, describe(summary.total), describe(summary.affected),
                    summary.helped.size(), summary.hurt.size(),
                    list_largest("best", summary.helped), list_largest("worst", summary.hurt));
  }
  text += list_names("unchanged", unchanged) + list_names("not compared", uncompared);
  for (const Row* row : matching.lost) text += fmt::format("lost: {}\n", describe(*row));
  for (const Row* row : matching.gained) text += fmt::format("gained: {}\n", describe(*row));
  return text + fmt::format("shaders: {} compared, {} lost, {} gained\n", matching.pairs.size(),
                            matching.lost.size(), matching.gained.size());
}

}  // namespace scoria::scoriac
