// The patterns of grammar.txt, and the traits that decide which of them a shader may use.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "generated/random.h"

namespace scoria::test {

// A set of features, and of facts about a stage or a type.
using TraitSet = uint64_t;

class Grammar {
 public:
  // `text` must outlive it.
  explicit Grammar(std::string_view text);

  // Of names with spaces between them. One that no section asks for adds nothing.
  TraitSet traits(std::string_view names) const;
  TraitSet all_features() const;
  // From a list such as "int8,bytes" or "all,-images". Throws std::runtime_error.
  TraitSet parse_features(std::string_view list) const;
  TraitSet choose_features(Random& random) const;

  // A line of the pool, or nothing if the traits allow none.
  std::string_view pick(std::string_view pool, TraitSet traits, Random& random) const;
  std::vector<std::string_view> every(std::string_view pool, TraitSet traits) const;

 private:
  struct Section {
    uint32_t weight = 1;
    TraitSet needed = 0;
    TraitSet forbidden = 0;
    std::vector<std::string_view> lines;

    bool suits(TraitSet traits) const { return (traits & (needed | forbidden)) == needed; }
  };
  struct Feature {
    std::string_view name;
    TraitSet trait;
    uint32_t sixteenths;
  };

  TraitSet declare(std::string_view name);
  Section& add_section(std::string_view heading);

  std::map<std::string_view, TraitSet> traits_;
  std::map<std::string_view, std::vector<Section>> pools_;
  std::vector<Feature> features_;
};

}  // namespace scoria::test
