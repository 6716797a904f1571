#include "generated/draft.h"

#include <cctype>

#include "util/lines.h"

namespace scoria::test {
namespace {

// A part is kOpen, its simplest form, kBody, its text, and kClose.
constexpr char kOpen = '\1';
constexpr char kBody = '\2';
constexpr char kClose = '\3';
constexpr size_t kNowhere = std::string_view::npos;

struct Part {
  std::string_view whole;
  std::string_view simplest;
  std::string_view text;
};

Part part_at(std::string_view text, size_t start) {
  const size_t body = text.find(kBody, start) + 1;
  size_t end = body;
  for (int depth = 1; depth > 0; ++end) depth += (text[end] == kOpen) - (text[end] == kClose);
  return {text.substr(start, end - start), text.substr(start + 1, body - start - 2),
          text.substr(body, end - body - 1)};
}

std::vector<std::string> replacements(const Part& part) {
  std::vector<std::string> all = {std::string(part.simplest)};
  std::string statements;
  for (size_t at = part.text.find(kOpen); at != kNowhere;) {
    const Part inner = part_at(part.text, at);
    if (inner.simplest == part.simplest) {
      if (part.simplest.empty()) {
        statements += inner.whole;
      } else {
        all.emplace_back(inner.whole);
      }
    }
    at = part.text.find(kOpen, at + inner.whole.size());
  }
  if (!statements.empty()) all.push_back(statements);
  return all;
}

class Reducer {
 public:
  Reducer(Drafts& drafts, const std::function<bool(const Drafts&)>& still_fails)
      : drafts_(drafts), still_fails_(still_fails) {}

  // From the end, since a declaration can go only after its uses.
  bool drop_statements(std::string& text, size_t start, size_t end) {
    std::vector<size_t> starts;
    for (size_t at = text.find(kOpen, start); at < end;) {
      starts.push_back(at);
      at = text.find(kOpen, at + part_at(text, at).whole.size());
    }
    bool changed = false;
    for (; !starts.empty(); starts.pop_back()) {
      const size_t at = starts.back();
      const Part part = part_at(text, at);
      if (!part.simplest.empty()) continue;
      const size_t size = part.whole.size();
      changed |= attempt(text, at, size, "") || drop_statements(text, at + 1, at + size);
    }
    return changed;
  }

  bool simplify(std::string& text) {
    bool changed = false;
    for (size_t at = text.find(kOpen); at != kNowhere; at = text.find(kOpen, at)) {
      const Part part = part_at(text, at);
      const size_t size = part.whole.size();
      bool replaced = false;
      for (const std::string& other : replacements(part)) {
        replaced = replaced || (!other.empty() && attempt(text, at, size, other));
      }
      changed |= replaced;
      at += !replaced;
    }
    return changed;
  }

 private:
  bool attempt(std::string& text, size_t at, size_t size, std::string_view other) {
    std::string before = text;
    text.replace(at, size, other);
    if (still_fails_(drafts_)) return true;
    text = std::move(before);
    return false;
  }

  Drafts& drafts_;
  const std::function<bool(const Drafts&)>& still_fails_;
};

std::string without_marks(std::string_view text) {
  std::string plain(cut(text, kOpen));
  while (!text.empty()) {
    cut(text, kBody);
    plain += cut(text, kOpen);
  }
  std::erase(plain, kClose);
  return plain;
}

bool starts_a_word(std::string_view name, std::string_view text) {
  for (size_t at = text.find(name); at != kNowhere; at = text.find(name, at + 1)) {
    const unsigned char before = at == 0 ? ' ' : text[at - 1];
    if (!std::isalnum(before) && before != '_') return true;
  }
  return false;
}

bool is_needed(std::string_view names, Stage stage, std::string_view later) {
  constexpr std::string_view kStages[] = {"compute", "vertex", "fragment"};
  std::string_view keys = cut(names, '@');
  if (!names.empty() && names != kStages[static_cast<size_t>(stage)]) return false;
  while (!keys.empty()) {
    if (starts_a_word(cut(keys, ' '), later)) return true;
  }
  return false;
}

}  // namespace

std::string marked(std::string_view simplest, std::string_view text) {
  return std::string(1, kOpen).append(simplest).append(1, kBody).append(text).append(1, kClose);
}

std::string to_glsl(const Draft& draft, std::string_view frame) {
  constexpr std::string_view kComment = " // ";
  const std::string plain = without_marks(draft.text);
  const size_t head = plain.find("\n\n") + 1;
  std::string later = plain.substr(head);
  std::vector<std::string_view> lines;
  while (!frame.empty()) lines.push_back(cut(frame, '\n'));
  for (; !lines.empty(); lines.pop_back()) {
    const std::string_view line = lines.back();
    const size_t end = line.find(kComment);
    if (end != kNowhere && is_needed(line.substr(end + kComment.size()), draft.stage, later)) {
      later.insert(0, std::string(line.substr(0, end)) + '\n');
    }
  }
  return plain.substr(0, head) + later;
}

Drafts reduce(Drafts drafts, const std::function<bool(const Drafts&)>& still_fails) {
  Reducer reducer(drafts, still_fails);
  for (bool changed = true; changed;) {
    changed = false;
    for (Draft& draft : drafts) changed |= reducer.drop_statements(draft.text, 0, kNowhere);
    for (Draft& draft : drafts) changed |= reducer.simplify(draft.text);
  }
  return drafts;
}

}  // namespace scoria::test
