// What a module's debug instructions say of its other instructions. A compile never reads them: it
// only carries word offsets along, as locations, and a dump looks those up here.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "compiler/vtn/module.h"

namespace scoria::vtn {

// Whether it names a source file. This reads no further than the debug section.
bool may_have_lines(const Module& module);

// Its texts hold no control character. Any module will do, however malformed.
class SourceMap {
 public:
  explicit SourceMap(const Module& module);

  // "FILE:LINE", with ": TEXT" if the module holds its source. Empty if nothing is known.
  std::string_view line(uint32_t location) const;
  // The variable that the instruction reads, writes or makes the value of, such as "light.color".
  std::string_view name(uint32_t location) const;

 private:
  class Reader;

  std::map<uint32_t, std::string> lines_;  // Each holds up to the next.
  std::map<uint32_t, std::string> names_;
};

}  // namespace scoria::vtn
