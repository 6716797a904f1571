// Files of statistics, with a row for each shader. docs/formats.md defines them.
#pragma once

#include <span>
#include <vector>

#include "common.h"

namespace scoria::scoriac {

enum class StatisticsFormat : uint8_t { table, csv, json };

struct Row {
  std::string target;
  std::string name;
  std::string stage;
  std::string entry;
  std::vector<std::pair<std::string, uint64_t>> values;

  const uint64_t* find(std::string_view statistic) const;
};

// Of all rows, in the order in which they first appear.
std::vector<std::string> statistic_names(std::span<const Row> rows);

std::string print_statistics(std::span<const Row> rows, StatisticsFormat format);

// Tells the format from the text.
std::vector<Row> parse_statistics(std::string_view file, std::string_view text);

}  // namespace scoria::scoriac
