#include "compiler/vtn/source_map.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "compiler/vtn/grammar.h"
#include "util/lines.h"
#include "util/text.h"

namespace scoria::vtn {
namespace {

constexpr size_t kLongestText = 160;
constexpr unsigned kFirstDebugOperand = 5;

// Fit for a comment.
std::string printable(std::string_view text) {
  size_t size = std::min(text.size(), kLongestText);
  while (size != 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;  // Within UTF-8.
  std::string result(text.substr(0, size));
  std::replace_if(
      result.begin(), result.end(), [](unsigned char code) { return code < ' '; }, ' ');
  return size < text.size() ? result + "..." : result;
}

struct SourceFile {
  std::string_view name;
  std::string text;
  std::map<uint64_t, std::string> lines;  // By number, made from the text when first needed.

  std::string describe(uint32_t number) {
    if (lines.empty()) number_lines();
    const std::string place = fmt::format("{}:{}", printable(name), number);
    const auto line = lines.find(number);
    return line == lines.end() || line->second.empty() ? place : place + ": " + line->second;
  }

  // glslang puts lines of its own before the source, and then "#line 1".
  void number_lines() {
    constexpr std::string_view kDirective = "#line ";
    uint64_t number = 1;
    bool is_this_file = true;
    for (std::string_view rest = text; !rest.empty();) {
      std::string_view line = trim(cut(rest, '\n'));
      if (line.starts_with(kDirective)) {
        line = trim(line.substr(kDirective.size()));
        number = parse_unsigned(cut(line, ' ')).value_or(number + 1);
        if (line.starts_with('"')) is_this_file = line == fmt::format("\"{}\"", name);
      } else if (is_this_file) {
        lines[number++] = printable(line);
      }
    }
  }
};

}  // namespace

class SourceMap::Reader {
 public:
  explicit Reader(SourceMap& map) : map_(map) {}

  void read(uint32_t offset, std::span<const uint32_t> words) {
    offset_ = offset;
    words_ = words;
    const uint32_t opcode = opcode_of(words[0]);
    if (const unsigned result_word = shape_of(opcode).result_word) {
      Id& result = ids_[word(result_word)];
      result.offset = offset;
      result.words = words;
      if (!result.name.empty()) map_.names_[offset] = result.name;
    }
    read_debug_instruction(opcode);
    read_access(opcode);
  }

 private:
  struct Id {
    uint32_t offset = 0;
    std::span<const uint32_t> words;
    std::string_view string;
    std::string name;
    std::map<uint32_t, std::string_view> member_names;
  };

  void read_debug_instruction(uint32_t opcode) {
    switch (opcode) {
      case spv::OpString:
      case spv::OpExtInstImport:
        ids_[word(1)].string = string_at(2);
        break;
      case spv::OpName:
        ids_[word(1)].name = printable(string_at(2));
        break;
      case spv::OpMemberName:
        ids_[word(1)].member_names[word(2)] = string_at(3);
        break;
      case spv::OpSource:
        open_file(word(3), string_at(4));
        break;
      case spv::OpSourceContinued:
        files_[open_file_].text += string_at(1);
        break;
      case spv::OpLine:
        set_line(word(1), word(2));
        break;
      case spv::OpNoLine:
      case spv::OpFunctionEnd:
        map_.lines_[offset_].clear();
        break;
      case spv::OpExtInst:
        if (ids_[word(3)].string == "NonSemantic.Shader.DebugInfo.100") read_debug_info();
        break;
      default:
        break;
    }
  }

  // Its operands are all ids.
  void read_debug_info() {
    const auto operand = [&](unsigned index) { return word(kFirstDebugOperand + index); };
    constexpr unsigned kGlobalVariableOperand = 7;
    switch (word(4)) {
      case NonSemanticShaderDebugInfo100DebugSource:
        open_file(operand(0), ids_[operand(1)].string);
        break;
      case NonSemanticShaderDebugInfo100DebugSourceContinued:
        files_[open_file_].text += ids_[operand(0)].string;
        break;
      case NonSemanticShaderDebugInfo100DebugLine:
        set_line(word_of(operand(0), kFirstDebugOperand), constant(operand(1)));
        break;
      case NonSemanticShaderDebugInfo100DebugNoLine:
        map_.lines_[offset_].clear();
        break;
      case NonSemanticShaderDebugInfo100DebugGlobalVariable:
        suggest_name(operand(kGlobalVariableOperand), printable(ids_[operand(0)].string));
        break;
      case NonSemanticShaderDebugInfo100DebugDeclare:
      case NonSemanticShaderDebugInfo100DebugValue:
        suggest_name(operand(1), printable(ids_[word_of(operand(0), kFirstDebugOperand)].string));
        break;
      default:
        break;
    }
  }

  void read_access(uint32_t opcode) {
    if (opcode == spv::OpAccessChain || opcode == spv::OpInBoundsAccessChain) {
      suggest_name(word(2), chain_name());
    } else if (opcode == spv::OpStore) {
      map_.names_[offset_] = ids_[word(1)].name;
      suggest_name(word(2), ids_[word(1)].name);
    } else if (opcode == spv::OpLoad || shape_of(opcode).topic == Topic::atomic) {
      if (shape_of(opcode).result_word != 0) suggest_name(word(2), ids_[word(3)].name);
    }
  }

  std::string chain_name() {
    std::string name = ids_[word(3)].name;
    uint32_t type = word_of(word_of(word(3), 1), 3);
    for (size_t index = 4; index < words_.size(); ++index) {
      if (opcode_of(word_of(type, 0)) != spv::OpTypeStruct) {
        type = word_of(type, 2);
        continue;
      }
      const uint32_t member = constant(words_[index]);
      const std::string_view member_name = ids_[type].member_names[member];
      if (!name.empty() && !member_name.empty()) name += '.';
      name += member_name;
      type = word_of(type, size_t{member} + 2);
    }
    return printable(name);
  }

  void suggest_name(uint32_t number, const std::string& name) {
    Id& id = ids_[number];
    if (!id.name.empty() || id.offset == 0) return;
    map_.names_[id.offset] = id.name = name;
  }

  void open_file(uint32_t name, std::string_view text) {
    open_file_ = text.empty() ? 0 : name;
    files_[open_file_].text = text;
  }

  void set_line(uint32_t name, uint32_t number) {
    SourceFile& file = files_[name];
    file.name = ids_[name].string;
    map_.lines_[offset_] = number == 0 ? "" : file.describe(number);
  }

  uint32_t constant(uint32_t id) { return word_of(id, 3); }

  // These give 0, or nothing, beyond the end of the instruction.
  uint32_t word(size_t index) const { return index < words_.size() ? words_[index] : 0; }

  uint32_t word_of(uint32_t id, size_t index) {
    const std::span<const uint32_t> words = ids_[id].words;
    return index < words.size() ? words[index] : 0;
  }

  std::string_view string_at(size_t index) const {
    if (index >= words_.size()) return {};
    const char* start = reinterpret_cast<const char*>(&words_[index]);
    return {start, strnlen(start, words_.subspan(index).size_bytes())};
  }

  SourceMap& map_;
  std::unordered_map<uint32_t, Id> ids_;
  std::unordered_map<uint32_t, SourceFile> files_;  // By the id of the name.
  uint32_t open_file_ = 0;
  uint32_t offset_ = 0;
  std::span<const uint32_t> words_;
};

bool may_have_lines(const Module& module) {
  for (uint32_t at = kHeaderWords; at < module.first_function;) {
    const uint32_t opcode = opcode_of(module.words[at]);
    if (opcode == spv::OpString) return true;
    const Topic topic = shape_of(opcode).topic;
    if (opcode == spv::OpName || topic == Topic::annotation || topic == Topic::type) break;
    at += word_count_of(module.words[at]);
  }
  return false;
}

SourceMap::SourceMap(const Module& module) {
  Reader reader(*this);
  for (uint32_t at = kHeaderWords; at < module.words.size();) {
    const uint32_t count = word_count_of(module.words[at]);
    reader.read(at, module.words.subspan(at, count));
    at += count;
  }
}

std::string_view SourceMap::line(uint32_t location) const {
  const auto next = lines_.upper_bound(location);
  return next == lines_.begin() ? std::string_view() : std::prev(next)->second;
}

std::string_view SourceMap::name(uint32_t location) const {
  const auto found = names_.find(location);
  return found == names_.end() ? std::string_view() : found->second;
}

}  // namespace scoria::vtn
