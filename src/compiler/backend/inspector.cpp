#include "compiler/backend/inspector.h"

#include "util/text.h"

namespace scoria::backend {

std::string print_statistics(std::span<const Statistic> statistics) {
  std::string text;
  for (const Statistic& statistic : statistics) {
    append(text, "{}: {}\n", statistic.name, statistic.value);
  }
  return text;
}

}  // namespace scoria::backend
