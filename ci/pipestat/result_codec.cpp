#include "result_codec.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace scoria::pipestat {

std::string encode(const Result& result) {
  std::ostringstream out;
  out << std::fixed << result.status << ' ' << std::quoted(result.detail) << ' '
      << std::quoted(result.specialization) << ' ' << result.spirv_instructions << ' '
      << result.first_us << ' ' << result.min_us << ' ' << result.peak_kib;
  for (const auto& [name, value] : result.statistics)
    out << ' ' << std::quoted(name) << ' ' << value;
  std::string line = out.str();
  std::ranges::replace(line, '\n', ' ');
  return line;
}

Result decode(const std::string& line) {
  std::istringstream in(line);
  Result result;
  in >> result.status >> std::quoted(result.detail) >> std::quoted(result.specialization) >>
      result.spirv_instructions >> result.first_us >> result.min_us >> result.peak_kib;
  for (Statistic statistic; in >> std::quoted(statistic.name) >> statistic.value;) {
    result.statistics.push_back(statistic);
  }
  return result;
}

}  // namespace scoria::pipestat
