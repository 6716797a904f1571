// A shader as the generator writes it: without the definitions of frame.glsl, and with marks around
// each part that the reducer may replace.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/stage.h"

namespace scoria::test {

struct Draft {
  Stage stage;
  std::string text;  // The definitions go after its first empty line.
};

// A compute shader, or a vertex and a fragment shader.
using Drafts = std::vector<Draft>;

// Marks a part. The shader stays defined with `simplest` in its place, and with any part right
// inside it that has the same `simplest`. That of a statement is empty.
std::string marked(std::string_view simplest, std::string_view text);

// The GLSL, with the lines of `frame` that it needs.
std::string to_glsl(const Draft& draft, std::string_view frame);

// Replaces parts, the outer ones first, for as long as `still_fails` holds.
Drafts reduce(Drafts drafts, const std::function<bool(const Drafts&)>& still_fails);

}  // namespace scoria::test
