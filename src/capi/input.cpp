// The C API's errors, pipelines and archives.
#include <algorithm>
#include <cstring>

#include "capi/handles.h"
#include "capi/pipeline_key.h"
#include "capture/capture.h"
#include "capture/fossilize.h"
#include "compiler/stage_text.h"
#include "compiler/vtn/assemble.h"
#include "compiler/vtn/module.h"
#include "util/text.h"

struct ScoriaArchive {
  std::vector<std::string> names;
  // It has the one or the other.
  std::vector<scoria::capture::Pipeline> captures;
  std::optional<scoria::capture::FossilizeArchive> fossilize;
};

namespace scoria::capi {
namespace {

// Never freed, as it stands in for an error that could not be allocated.
ScoriaError out_of_memory = {SCORIA_ERROR_OUT_OF_MEMORY, "out of memory"};

ScoriaErrorKind public_kind(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::invalid_input:
      return SCORIA_ERROR_INVALID_INPUT;
    case ErrorKind::unsupported:
      return SCORIA_ERROR_UNSUPPORTED;
    case ErrorKind::out_of_memory:
      return SCORIA_ERROR_OUT_OF_MEMORY;
    case ErrorKind::internal:
      break;
  }
  return SCORIA_ERROR_INTERNAL;
}

// The length of "FILE:LINE: " or "FILE: " at the start of the message, or 0.
size_t place_length(std::string_view message, std::string_view file) {
  if (!message.starts_with(file) || !message.substr(file.size()).starts_with(':')) return 0;
  const size_t end = message.find(": ", file.size());
  return end == std::string_view::npos ? 0 : end + 2;
}

std::string_view as_bytes(const void* data, size_t size) {
  return {static_cast<const char*>(data), size};
}

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

std::vector<uint32_t> read_words(std::string_view bytes) {
  if (is_utf16(bytes)) fail(ErrorKind::invalid_input, "the text is in UTF-16; save it as UTF-8");
  if (bytes.empty() || bytes.size() % sizeof(uint32_t) != 0) {
    fail(ErrorKind::invalid_input, "not SPIR-V, which is made of 4-byte words: it has {} bytes",
         bytes.size());
  }
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

// A missing or malformed entry point is for the compile to report: the module can still be printed.
Stage stage_of(std::span<const uint32_t> words, std::string_view entry_point) {
  vtn::Module module;
  check(vtn::open_module(words, module));
  try {
    return vtn::find_stage(module, entry_point).value_or(Stage::compute);
  } catch (const CompileError&) {
    return Stage::compute;
  }
}

// The content decides, and the extension where the content does not: it may be damaged.
TextForm text_form(std::string_view file, std::string_view bytes) {
  if (vtn::is_binary_module(bytes) || is_utf16(bytes)) return TextForm::none;
  if (const TextForm form = form_of_text(bytes); form != TextForm::none) return form;
  const bool should_be_binary =
      file.size() >= 4 && equals_ignoring_case(file.substr(file.size() - 4), ".spv");
  return should_be_binary ? TextForm::none : form_of_file(file);
}

void add_shader(ScoriaPipeline& pipeline, std::string_view file, std::string_view bytes,
                std::string_view entry_point) {
  if (pipeline.has_layout) throw ArgumentError{"a pipeline from an archive takes no more shaders"};
  capture::Shader shader = {.entry_point = std::string(entry_point)};
  ScoriaPipeline::Origin origin = {std::string(file), text_form(file, bytes)};
  if (origin.form == TextForm::none) {
    shader.words = read_words(bytes);
    shader.stage = stage_of(shader.words, entry_point);
  } else {
    const TextInfo info = describe_text({origin.form, file, bytes}, entry_point);
    shader.stage = info.stage;
    origin.text = bytes;
    origin.needs_key = info.needs_key;
  }

  std::vector<capture::Shader>& shaders = pipeline.description.shaders;
  if (!shaders.empty() &&
      (shaders.back().stage != Stage::vertex || shader.stage != Stage::fragment)) {
    fail(ErrorKind::invalid_input, "the stage {} cannot follow the stage {}",
         stage_name(shader.stage), stage_name(shaders.back().stage));
  }
  // Nothing changes before the last allocation.
  std::string name = fmt::format("{}{}{}", pipeline.name, shaders.empty() ? "" : ", ", file);
  shaders.reserve(shaders.size() + 1);
  pipeline.origins.push_back(std::move(origin));
  shaders.push_back(std::move(shader));
  pipeline.name = std::move(name);
}

void specialize(std::vector<capture::Shader>& shaders, Specialization constant) {
  for (capture::Shader& shader : shaders) {
    shader.specializations.reserve(shader.specializations.size() + 1);
  }
  for (capture::Shader& shader : shaders) {
    std::erase_if(shader.specializations,
                  [&](const Specialization& earlier) { return earlier.id == constant.id; });
    shader.specializations.push_back(constant);
  }
}

void open_archive(std::string_view file, std::string_view bytes, ScoriaArchive& archive) {
  if (capture::FossilizeArchive::begins(bytes)) {
    for (const std::string& name : archive.fossilize.emplace(bytes).pipeline_names()) {
      archive.names.push_back(fmt::format("{}#{}", file, name));
    }
    return;
  }
  if (!capture::is_capture(bytes)) {
    fail(ErrorKind::invalid_input, "neither a capture nor a Fossilize archive");
  }
  archive.captures = capture::parse_captures(file, bytes);
  const size_t count = archive.captures.size();
  for (size_t i = 1; i <= count; ++i) {
    archive.names.push_back(count == 1 ? std::string(file) : fmt::format("{}#{}", file, i));
  }
}

void read_pipeline(const ScoriaArchive& archive, size_t index, ScoriaPipeline& pipeline) {
  if (index >= archive.names.size()) {
    throw ArgumentError{fmt::format("the archive has no pipeline {}", index)};
  }
  pipeline.description =
      archive.fossilize ? archive.fossilize->read_pipeline(index) : archive.captures[index];
  std::vector<capture::Shader>& shaders = pipeline.description.shaders;
  // Vulkan takes the stages in any order.
  if (shaders.size() == 2 && shaders[0].stage == Stage::fragment) std::swap(shaders[0], shaders[1]);
  const bool is_alone = shaders.size() == 1 && shaders[0].stage != Stage::fragment;
  const bool is_pair = shaders.size() == 2 && shaders[0].stage == Stage::vertex &&
                       shaders[1].stage == Stage::fragment;
  if (!is_alone && !is_pair) {
    fail(ErrorKind::invalid_input,
         "a pipeline is a compute shader, or a vertex shader and perhaps a fragment shader");
  }
  pipeline.name = archive.names[index];
  pipeline.origins.resize(shaders.size(), {pipeline.name});
  pipeline.has_layout = true;
}

const capture::Shader* find_shader(const ScoriaPipeline& pipeline, size_t index) {
  const std::vector<capture::Shader>& shaders = pipeline.description.shaders;
  return index < shaders.size() ? &shaders[index] : nullptr;
}

}  // namespace

ScoriaError* make_error(const CompileFailure& failure, std::string_view place,
                        std::span<const ScoriaPipeline::Origin> files) noexcept {
  size_t placed = place.empty() ? 0 : place_length(failure.message, place);
  for (const ScoriaPipeline::Origin& origin : files) {
    placed = std::max(placed, place_length(failure.message, origin.file));
  }
  try {
    if (placed != 0 || place.empty()) {
      return new ScoriaError{public_kind(failure.kind), failure.message, placed};
    }
    return new ScoriaError{public_kind(failure.kind), fmt::format("{}: {}", place, failure.message),
                           place.size() + 2};
  } catch (const std::bad_alloc&) {
    return &out_of_memory;
  }
}

ScoriaError* make_error(ArgumentError&& error) noexcept {
  auto* made =
      new (std::nothrow) ScoriaError{SCORIA_ERROR_INVALID_ARGUMENT, std::move(error.message)};
  return made ? made : &out_of_memory;
}

}  // namespace scoria::capi

using namespace scoria;
using namespace scoria::capi;

ScoriaErrorKind scoria_error_kind(const ScoriaError* error) { return error->kind; }

const char* scoria_error_message(const ScoriaError* error) { return error->message.c_str(); }

const char* scoria_error_cause(const ScoriaError* error) {
  return error->message.c_str() + error->cause_offset;
}

void scoria_error_destroy(ScoriaError* error) {
  if (error != &out_of_memory) delete error;
}

ScoriaError* scoria_pipeline_create(ScoriaPipeline** pipeline) {
  return create(pipeline, {}, [](ScoriaPipeline& created) {
    created.description = {.robust_buffer_access = true, .graphics = plain_graphics()};
  });
}

void scoria_pipeline_destroy(ScoriaPipeline* pipeline) { delete pipeline; }

ScoriaError* scoria_pipeline_add_shader(ScoriaPipeline* pipeline, const char* name,
                                        const void* data, size_t size, const char* entry_point) {
  return guard(name, [&] {
    add_shader(*pipeline, name, as_bytes(data, size), entry_point ? entry_point : "main");
  });
}

ScoriaError* scoria_pipeline_specialize(ScoriaPipeline* pipeline, uint32_t id, uint64_t bits) {
  return guard({}, [&] { specialize(pipeline->description.shaders, {id, bits}); });
}

void scoria_pipeline_set_robust_buffer_access(ScoriaPipeline* pipeline, bool enabled) {
  pipeline->description.robust_buffer_access = enabled;
}

const char* scoria_pipeline_stage(const ScoriaPipeline* pipeline, size_t shader) {
  const capture::Shader* found = find_shader(*pipeline, shader);
  return found ? stage_name(found->stage).data() : nullptr;  // The names are literals.
}

const char* scoria_pipeline_entry_point(const ScoriaPipeline* pipeline, size_t shader) {
  const capture::Shader* found = find_shader(*pipeline, shader);
  return found ? found->entry_point.c_str() : nullptr;
}

bool scoria_is_archive(const void* data, size_t size) {
  const std::string_view bytes = as_bytes(data, size);
  return capture::FossilizeArchive::begins(bytes) || capture::is_capture(bytes);
}

ScoriaError* scoria_archive_open(const char* name, const void* data, size_t size,
                                 ScoriaArchive** archive) {
  return create(archive, name,
                [&](ScoriaArchive& created) { open_archive(name, as_bytes(data, size), created); });
}

void scoria_archive_destroy(ScoriaArchive* archive) { delete archive; }

const char* scoria_archive_pipeline_name(const ScoriaArchive* archive, size_t index) {
  return index < archive->names.size() ? archive->names[index].c_str() : nullptr;
}

ScoriaError* scoria_archive_read(const ScoriaArchive* archive, size_t index,
                                 ScoriaPipeline** pipeline) {
  const char* name = scoria_archive_pipeline_name(archive, index);
  return create(pipeline, name ? name : "",
                [&](ScoriaPipeline& created) { read_pipeline(*archive, index, created); });
}
