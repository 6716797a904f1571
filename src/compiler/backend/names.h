// The words of the text form, in the order of their enumerations.
#pragma once

#include <array>
#include <string_view>

namespace scoria::backend {

constexpr std::array<std::string_view, 10> kPseudoNames = {
    "phi",   "linear_phi", "parallel_copy", "collect",     "split",
    "spill", "reload",     "logical_begin", "logical_end", "entry"};
constexpr std::array<std::string_view, 7> kBlockKindNames = {
    "plain", "invert", "merge", "loop_header", "break_lanes", "loop_exit", "edge"};
constexpr std::array<std::string_view, 6> kBranchNames = {
    "none", "uniform_if", "uniform_break", "divergent_if", "divergent_else", "divergent_break"};
constexpr std::array<std::string_view, 5> kConstraintNames = {"", "fixed", "prefer", "reuse",
                                                              "tied"};

}  // namespace scoria::backend
