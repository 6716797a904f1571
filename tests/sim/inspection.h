// For the tests of reports and traces.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <string>

#include "drm/kernel.h"

namespace scoria::sim {

// What `run` writes to standard error, with each run of spaces made one.
std::string standard_error_of(const auto& run) {
  const int file = memfd_create("stderr", 0);
  const int saved = dup(STDERR_FILENO);
  dup2(file, STDERR_FILENO);
  run();
  dup2(saved, STDERR_FILENO);
  close(saved);
  std::string text;
  lseek(file, 0, SEEK_SET);
  for (char next = 0; read(file, &next, 1) == 1;) {
    if (next != ' ' || !text.ends_with(' ')) text += next;
  }
  close(file);
  return text;
}

// As if each 16 bytes of a page of code were a line of its source.
struct SourceLines final : drm::CodeNames {
  std::string describe(uint64_t address) const override {
    return "line " + std::to_string(address % 4096 / 16 + 1);
  }
};

}  // namespace scoria::sim
