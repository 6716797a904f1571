// The C API's handles and errors in C++, and a little text handling. Of Scoria, scoriac sees only
// what any other user of the library does.
#pragma once

#include <fmt/core.h>
#include <scoria/scoria.h>

#include <strings.h>
#include <cctype>

#include <memory>
#include <string>
#include <string_view>

namespace scoria::scoriac {

// Where several things go wrong, the highest is returned.
enum class ExitCode : uint8_t { success, bad_file, bad_usage, internal_error };

// The program's one exception.
struct Failure {
  ExitCode code;
  std::string message;
  std::string cause;  // The message without its place.
};

[[noreturn]] inline void fail_at(std::string_view place, const std::string& cause) {
  throw Failure{ExitCode::bad_file, fmt::format("{}: {}", place, cause), cause};
}

struct Destroy {
  void operator()(ScoriaError* error) const { scoria_error_destroy(error); }
  void operator()(ScoriaPipeline* pipeline) const { scoria_pipeline_destroy(pipeline); }
  void operator()(ScoriaArchive* archive) const { scoria_archive_destroy(archive); }
  void operator()(ScoriaCompiler* compiler) const { scoria_compiler_destroy(compiler); }
  void operator()(ScoriaResult* result) const { scoria_result_destroy(result); }
};

template <typename Object>
using Handle = std::unique_ptr<Object, Destroy>;

inline void check(ScoriaError* error) {
  if (!error) return;
  const Handle<ScoriaError> owner(error);
  const ScoriaErrorKind kind = scoria_error_kind(error);
  const bool is_input = kind == SCORIA_ERROR_INVALID_INPUT || kind == SCORIA_ERROR_UNSUPPORTED;
  throw Failure{is_input ? ExitCode::bad_file : ExitCode::internal_error,
                scoria_error_message(error), scoria_error_cause(error)};
}

// Calls a function whose last parameter receives a new object.
template <typename Object, typename Function, typename... Args>
Handle<Object> make(Function function, Args... arguments) {
  Object* object = nullptr;
  check(function(arguments..., &object));
  return Handle<Object>(object);
}

inline std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  return text;
}

inline std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

inline bool same_name(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.empty() || strncasecmp(a.data(), b.data(), a.size()) == 0);
}

}  // namespace scoria::scoriac
