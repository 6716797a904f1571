#include "generated/draft.h"

#include "generated/grammar.h"
#include "support/catch.h"

namespace scoria::test {
namespace {

std::string statement(const std::string& text) { return marked("", text + "\n"); }
std::string number(const std::string& text) { return marked("1", text); }

TEST_CASE("the reducer keeps only what the failure needs") {
  const std::string wrong = number("bad(" + number("x + " + number("y")) + ")");
  const std::string use = statement("use(" + number("-" + wrong) + ", a);");
  const std::string body =
      statement("int a;") + statement("int b;") +
      statement("if (" + marked("true", "c") + ") {" + use + statement("b;") + "}");
  const auto still_fails = [](const Drafts& drafts) {
    const std::string text = to_glsl(drafts[0], "");
    return text.find("bad(") != std::string::npos && text.find("int a;") != std::string::npos;
  };
  const Drafts reduced = reduce({{Stage::compute, "head\n\n" + body}}, still_fails);
  CHECK(to_glsl(reduced[0], "") == "head\n\nint a;\nuse(bad(1), a);\n");
}

TEST_CASE("a shader gets the definitions that it needs") {
  constexpr const char* kFrame =
      "// A comment.\nint words; // words\nint table; // table\n"
      "#define id 0 // id @vertex\n#define id table // id @compute\n";
  CHECK(to_glsl({Stage::compute, "head\n\nout_words[id]"}, kFrame) ==
        "head\nint table;\n#define id table\n\nout_words[id]");
}

TEST_CASE("features are chosen by name") {
  const Grammar grammar("[features]\nint8 4\nimages 5\n[value images !int8]\nfetch\n");
  const TraitSet images = grammar.parse_features(" All , -INT8");
  CHECK(images == grammar.parse_features("images"));
  Random random(0);
  CHECK(grammar.pick("value", images, random) == "fetch");
  CHECK(grammar.pick("value", grammar.all_features(), random).empty());
  CHECK_THROWS_WITH(grammar.parse_features("int9"),
                    "'int9' is none of the features: all, int8, images");
}

}  // namespace
}  // namespace scoria::test
