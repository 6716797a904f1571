#include "fuzz/mutators/mutators.h"

#include <algorithm>
#include <cctype>

#include "util/bits.h"

namespace scoria::fuzz {
namespace {

constexpr uint32_t kEdges[] = {0,   1,    2,    3,      4,       7,       8,         16,
                               31,  32,   33,   63,     64,      65,      128,       255,
                               256, 1023, 1025, 0xffff, 0x10000, 1 << 22, INT32_MAX, 1U << 31};
// Attempts at finding a token or a line that is like another.
constexpr unsigned kTries = 40;

uint32_t place_in(std::string_view text, Random& random) {
  return random.below(static_cast<uint32_t>(text.size()));
}

// The longest run of such characters around `at`, or else the one character there.
template <typename Belongs>
std::string_view run_around(std::string_view text, size_t at, const Belongs& belongs) {
  if (text.empty() || !belongs(text[at])) return text.substr(at, 1);
  size_t end = at;
  while (at != 0 && belongs(text[at - 1])) --at;
  while (end != text.size() && belongs(text[end])) ++end;
  return text.substr(at, end - at);
}

bool is_digit(unsigned char character) { return std::isdigit(character); }

// With its newline.
std::string_view some_line(std::string_view text, Random& random) {
  const auto line = run_around(text, place_in(text, random), [](char at) { return at != '\n'; });
  return text.substr(line.data() - text.data(), line.size() + 1);
}

// A word, or a group of them such as "%4:v1{kill}" or "count=3".
std::string_view some_token(std::string_view text, bool is_group, Random& random) {
  const auto belongs = [&](unsigned char at) {
    return is_group ? !std::isspace(at) && at != ',' : std::isalnum(at) || at == '_' || at == '.';
  };
  size_t at = place_in(text, random);
  while (at + 1 < text.size() && !belongs(text[at])) ++at;
  return run_around(text, at, belongs);
}

void replace(std::string& text, std::string_view part, const std::string& with) {
  text.replace(part.data() - text.data(), part.size(), with);
}

// Tokens that start alike, or follow the same characters, tend to be of one kind.
void replace_token(std::string& text, std::string_view from, Random& random) {
  const bool is_group = random.below(2);
  const std::string_view old = some_token(text, is_group, random);
  const auto context = [by_start = random.below(2)](std::string_view whole,
                                                    std::string_view token) {
    const size_t at = token.data() - whole.data();
    return by_start ? token.substr(0, 1) : whole.substr(at - std::min<size_t>(at, 2), 2);
  };
  std::string_view token = some_token(from, is_group, random);
  for (unsigned i = 0; i < kTries && (token == old || context(from, token) != context(text, old));
       ++i) {
    token = some_token(from, is_group, random);
  }
  replace(text, old, std::string(token));
}

void replace_number(std::string& text, Random& random) {
  const size_t at = text.find_first_of("0123456789", place_in(text, random));
  if (at == std::string::npos) return;
  const std::string_view digits = run_around(text, at, is_digit);
  uint32_t number = 0;
  for (const char digit : digits) number = 10 * number + (digit - '0');
  number = random.below(2) ? number + random.below(7) - 3 : mutated_word(number, random);
  replace(text, digits, std::to_string(number));
}

// Such as "%12", of those that `text` has.
std::string_view some_name(std::string_view text, Random& random) {
  const size_t sign = text.rfind('%', place_in(text, random));
  if (sign == std::string_view::npos) return "0";
  return run_around(text, sign,
                    [](unsigned char at) { return at == '%' || at == '_' || std::isalnum(at); });
}

// A line of `from` takes the place of one here and the name of its result, and reads earlier names.
void graft_line(std::string& text, std::string_view from, Random& random) {
  constexpr size_t kNearBytes = 300;
  const std::string_view old = some_line(text, random);
  const std::string_view before(text.data(), old.data() - text.data());
  const std::string_view near = before.substr(before.size() - std::min(before.size(), kNearBytes));
  std::string line(some_line(from, random));
  const size_t equals = line.find(" = ");
  for (size_t at = line.size(); at-- > 0;) {
    if (line[at] != '%') continue;
    const bool is_result = equals != std::string::npos && at < equals;
    const std::string_view names = is_result ? old.substr(0, old.find(" = ")) : near;
    const size_t end = std::min(line.find_first_of(":,@{[ \n", at), line.size());
    line.replace(at, end - at, some_name(names, random));
  }
  replace(text, equals == std::string::npos ? old.substr(0, 0) : old, line);
}

// capture/fossilize.cpp describes the format.
struct FossilizeEntry {
  static constexpr size_t kFileHeaderBytes = 16;
  static constexpr size_t kSizeOffset = 40;
  static constexpr size_t kPayloadOffset = 56;

  size_t start;
  uint32_t size;
};

std::vector<FossilizeEntry> entries_of(std::string_view archive) {
  std::vector<FossilizeEntry> entries;
  size_t start = FossilizeEntry::kFileHeaderBytes;
  while (start + FossilizeEntry::kPayloadOffset <= archive.size()) {
    const uint32_t size = words_of(archive.substr(start + FossilizeEntry::kSizeOffset, 4))[0];
    entries.push_back({start, size});
    start += FossilizeEntry::kPayloadOffset + size;
  }
  return entries;
}

}  // namespace

uint32_t mutated_word(uint32_t word, Random& random) {
  const uint32_t field = low_word(low_mask(1 + random.below(12)) << random.below(32));
  // clang-format off
  switch (random.below(9)) {
    case 0:  return pick(kEdges, random);
    case 1:  return ~pick(kEdges, random);
    case 2:  return word + random.below(9) - 4;
    case 3:  return word | field;
    case 4:  return word & ~field;
    case 5:
    case 6:  return word ^ (low_word(random.next()) & field);
    default: return word ^ 1U << random.below(32);
  }
  // clang-format on
}

void mutate_bytes(std::string& bytes, Random& random) {
  const size_t at = place_in(bytes, random);
  const size_t word_at = at / sizeof(uint32_t) * sizeof(uint32_t);
  const Words word = words_of(std::string_view(bytes).substr(word_at, sizeof(uint32_t)));
  // clang-format off
  switch (random.below(8)) {
    case 0:  bytes.resize(at); break;
    case 1:  bytes.erase(at, 1 + random.below(16)); break;
    case 2:  bytes.insert(at, 1, static_cast<char>(random.next())); break;
    case 3:  bytes.insert(at, bytes.substr(place_in(bytes, random), random.below(64))); break;
    default: if (word.empty()) break;
             bytes.replace(word_at, sizeof(uint32_t), bytes_of({mutated_word(word[0], random)}));
  }
  // clang-format on
}

void mutate_text(std::string& text, std::string_view other, Random& random) {
  const std::string own = text;
  const std::string_view from = random.below(3) ? own : other;
  const std::string_view line = some_line(text, random);
  const std::string_view token = some_token(text, true, random);
  // clang-format off
  switch (random.below(20)) {
    case 0:  return mutate_bytes(text, random);
    case 1:
    case 2:  return replace(text, line, "");
    case 3:  return replace(text, line.substr(0, 0), std::string(some_line(from, random)));
    case 4: {
      const std::string moved(line);
      replace(text, line, "");
      return replace(text, some_line(text, random).substr(0, 0), moved);
    }
    case 5:  return replace(text, token, "");
    case 6:  return replace(text, token.substr(token.size()), (random.below(2) ? ", " : " ") +
                            std::string(some_token(from, true, random)));
    case 7:
    case 8:
    case 9:
    case 10: return replace_number(text, random);
    case 11:
    case 12:
    case 13:
    case 14: return graft_line(text, other, random);
    default: return replace_token(text, from, random);
  }
  // clang-format on
}

void mutate_archive(std::string& archive, std::string_view other, Random& random) {
  if (!archive.starts_with('\x81')) {
    // A capture is mostly words of SPIR-V, which has a target of its own.
    const size_t start = random.below(2) ? 0 : std::min(archive.rfind("capture "), archive.size());
    const size_t size = random.below(8) ? archive.find("spirv", start) - start : std::string::npos;
    std::string head = archive.substr(start, size);
    mutate_text(head, other.substr(0, other.find("spirv")), random);
    archive.replace(start, size, head);
    return;
  }
  const std::vector<FossilizeEntry> entries = entries_of(archive);
  if (entries.empty() || random.below(8) == 0) return mutate_bytes(archive, random);
  const auto [start, size] = std::max(pick(entries, random), pick(entries, random),
                                      [](auto a, auto b) { return a.size < b.size; });
  std::string payload = archive.substr(start + FossilizeEntry::kPayloadOffset, size);
  mutate_text(payload, other, random);
  archive.replace(start + FossilizeEntry::kPayloadOffset, size, payload);
  archive.replace(start + FossilizeEntry::kSizeOffset, 4, bytes_of({low_word(payload.size())}));
}

}  // namespace scoria::fuzz
