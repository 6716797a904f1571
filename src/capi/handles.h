// What the files of the C API share: errors and pipelines.
#pragma once

#include <scoria/scoria.h>

#include <memory>

#include "capture/pipeline.h"
#include "compiler/compile.h"

struct ScoriaError {
  ScoriaErrorKind kind;
  std::string message;
  size_t cause_offset = 0;
};

struct ScoriaPipeline {
  // Where a shader came from. One that is text has no words in the description.
  struct Origin {
    std::string file;
    scoria::TextForm form = scoria::TextForm::none;
    std::string text;
    bool needs_key = true;  // A dump has its layout and state in its head.
  };

  scoria::capture::Pipeline description;
  std::vector<Origin> origins;  // One for each shader.
  std::string name;
  bool has_layout = false;
};

namespace scoria::capi {

// The message gets `place` before it, unless it begins with a line of one of `files`.
ScoriaError* make_error(const CompileFailure& failure, std::string_view place,
                        std::span<const ScoriaPipeline::Origin> files = {}) noexcept;

// What is wrong with an argument of a call, as opposed to the input that it carries.
struct ArgumentError {
  std::string message;
};
ScoriaError* make_error(ArgumentError&& error) noexcept;

// The edge of the library.
template <typename Body>
ScoriaError* guard(std::string_view place, const Body& body,
                   std::span<const ScoriaPipeline::Origin> files = {}) noexcept {
  ScoriaError* bad_argument = nullptr;
  const std::optional<CompileFailure> failure = run_compile([&] {
    try {
      body();
    } catch (ArgumentError& error) {
      bad_argument = make_error(std::move(error));
    }
  });
  return failure ? make_error(*failure, place, files) : bad_argument;
}

// For a call that makes an object. `fill` gets the new one.
template <typename Handle, typename Fill>
ScoriaError* create(Handle** handle, std::string_view place, const Fill& fill,
                    std::span<const ScoriaPipeline::Origin> files = {}) noexcept {
  *handle = nullptr;
  const auto body = [&] {
    auto object = std::make_unique<Handle>();
    fill(*object);
    *handle = object.release();
  };
  return guard(place, body, files);
}

inline void check(const std::optional<CompileFailure>& failure) {
  if (failure) throw CompileError(failure->kind, failure->message);
}

}  // namespace scoria::capi
