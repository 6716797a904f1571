#include "report.h"

#include <algorithm>
#include <iomanip>
#include <map>

namespace scoria::pipestat {
namespace {

// Warm processor caches alone make a repeat well under this much faster than the first run.
constexpr double kSuspiciousSpeedup = 3;

std::string csv_field(const std::string& text) {
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::vector<std::string> statistic_columns(std::span<const Result> results) {
  std::vector<std::string> columns;
  for (const Result& result : results) {
    for (const Statistic& statistic : result.statistics) {
      if (std::ranges::find(columns, statistic.name) == columns.end()) {
        columns.push_back(statistic.name);
      }
    }
  }
  return columns;
}

}  // namespace

void write_csv(std::ostream& out, std::span<const Job> jobs, std::span<const Result> results) {
  const auto columns = statistic_columns(results);
  out << "name,status,detail,specialization,spirv_instructions,first_us,min_us,peak_kib";
  for (const std::string& column : columns) out << ',' << csv_field(column);
  out << '\n' << std::fixed << std::setprecision(2);

  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const Result& result = results[i];
    out << csv_field(jobs[i].name) << ',' << result.status << ',' << csv_field(result.detail) << ','
        << result.specialization << ',' << result.spirv_instructions << ',';
    if (result.status == "ok") {
      out << result.first_us << ',' << result.min_us << ',' << result.peak_kib;
    } else {
      out << ",,";
    }
    for (const std::string& column : columns) {
      const auto found = std::ranges::find(result.statistics, column, &Statistic::name);
      out << ',' << (found == result.statistics.end() ? "" : found->value);
    }
    out << '\n';
  }
}

void write_summary(std::ostream& out, std::span<const Result> results) {
  std::map<std::string, int> counts;
  int suspicious = 0;
  for (const Result& result : results) {
    ++counts[result.detail.empty() ? result.status : result.status + ": " + result.detail];
    suspicious += result.first_us > kSuspiciousSpeedup * result.min_us;
  }
  for (const auto& [outcome, count] : counts)
    out << std::setw(6) << count << ' ' << outcome << '\n';
  if (suspicious > 1 && suspicious > counts["ok"] / 4) {
    out << "warning: " << suspicious << " pipelines were far faster when repeated;"
        << " is a driver cache on?\n";
  }
}

}  // namespace scoria::pipestat
