/* Scoria's shader compiler, without Vulkan or a GPU. It is C99, and compiles as C++.
 *
 * Compatibility: later releases add functions, targets, outputs and enumerators, and change or
 * remove none. The code, the texts, the statistics and the passes follow the compiler.
 *
 * Errors: a function that can fail returns a ScoriaError for the caller to destroy, or NULL. If it
 * fails, it changes no object and sets its result to NULL. No function throws or ends the process.
 *
 * Pointers: none may be NULL unless its function says so, but every destroy function takes NULL.
 * Arguments are copied, except by scoria_archive_open(). What a function returns of an object lives
 * until that object is changed or destroyed. An index past the end gives NULL.
 *
 * Threads: any number may use an object at once through const pointers. A call that takes it
 * without const must be the only one on that object.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SCORIA_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ScoriaError ScoriaError;
typedef struct ScoriaPipeline ScoriaPipeline; /* Shaders with their layout and state. */
typedef struct ScoriaArchive ScoriaArchive;   /* A file of pipelines. */
typedef struct ScoriaCompiler ScoriaCompiler; /* A target, and how to compile for it. */
typedef struct ScoriaResult ScoriaResult;

/* Such as "0.1.0". */
SCORIA_API const char* scoria_version(void);

/* The GPUs of this build, such as "gfx1030". Each is a target that takes every kind of pipeline. */
SCORIA_API const char* scoria_target_name(size_t index);

/* A further target, in every build. It takes only compute shaders, and its code is a DXIL container
 * for Direct3D 12. */
#define SCORIA_TARGET_DXIL "dxil"

/* Errors */

typedef enum ScoriaErrorKind {
  SCORIA_ERROR_INVALID_ARGUMENT = 1, /* Such as an unknown target or pass. */
  SCORIA_ERROR_INVALID_INPUT = 2,    /* A malformed shader or archive. */
  SCORIA_ERROR_UNSUPPORTED = 3,      /* Well formed, but beyond Scoria or the target. */
  SCORIA_ERROR_OUT_OF_MEMORY = 4,
  SCORIA_ERROR_INTERNAL = 5, /* A fault in Scoria. */
  SCORIA_ERROR_MAX_ENUM = 0x7fffffff
} ScoriaErrorKind;

SCORIA_API ScoriaErrorKind scoria_error_kind(const ScoriaError* error);
/* "NAME: cause" or "NAME:LINE: cause", or the cause alone if it lies in no input. */
SCORIA_API const char* scoria_error_message(const ScoriaError* error);
SCORIA_API const char* scoria_error_cause(const ScoriaError* error);
SCORIA_API void scoria_error_destroy(ScoriaError* error);

/* Pipelines */

/* It has no shaders yet, and robust buffer access. Its layout will be derived from the shaders, and
 * its graphics state is a plain one. */
SCORIA_API ScoriaError* scoria_pipeline_create(ScoriaPipeline** pipeline);
SCORIA_API void scoria_pipeline_destroy(ScoriaPipeline* pipeline);

/* Adds a SPIR-V module, or the text of SPIR-V, nir, a back end's IR or assembly. `data` may have
 * any alignment. `name` stands in messages, and its extension may tell the form of a text.
 * `entry_point` gives SPIR-V its stage; NULL means "main".
 *
 * A pipeline is one compute shader, or a vertex shader and then perhaps a fragment shader. */
SCORIA_API ScoriaError* scoria_pipeline_add_shader(ScoriaPipeline* pipeline, const char* name,
                                                   const void* data, size_t size,
                                                   const char* entry_point);

/* Sets a specialization constant in the shaders that the pipeline has by now. `bits` is the value
 * as it lies in memory, zero-extended. */
SCORIA_API ScoriaError* scoria_pipeline_specialize(ScoriaPipeline* pipeline, uint32_t id,
                                                   uint64_t bits);
SCORIA_API void scoria_pipeline_set_robust_buffer_access(ScoriaPipeline* pipeline, bool enabled);

/* "cs", "vs" or "fs". Shaders count from 0, in the order of their stages. */
SCORIA_API const char* scoria_pipeline_stage(const ScoriaPipeline* pipeline, size_t shader);
SCORIA_API const char* scoria_pipeline_entry_point(const ScoriaPipeline* pipeline, size_t shader);

/* Archives: the driver's captures, and Fossilize's .foz files */

/* Whether the data begins as an archive does. */
SCORIA_API bool scoria_is_archive(const void* data, size_t size);

/* `data` is not copied, and must stay unchanged until the archive is destroyed. */
SCORIA_API ScoriaError* scoria_archive_open(const char* name, const void* data, size_t size,
                                            ScoriaArchive** archive);
SCORIA_API void scoria_archive_destroy(ScoriaArchive* archive);

/* "NAME#HASH" for Fossilize. For captures "NAME#NUMBER", or "NAME" if the file holds one. */
SCORIA_API const char* scoria_archive_pipeline_name(const ScoriaArchive* archive, size_t index);

/* The pipeline does not need the archive afterwards. If one fails, the others can still be read. */
SCORIA_API ScoriaError* scoria_archive_read(const ScoriaArchive* archive, size_t index,
                                            ScoriaPipeline** pipeline);

/* Compiling */

typedef enum ScoriaOutput {
  SCORIA_OUTPUT_CODE = 1 << 0,       /* For a GPU, the bytes that the driver would upload. */
  SCORIA_OUTPUT_STATISTICS = 1 << 1, /* As text, and for scoria_result_statistic(). */
  SCORIA_OUTPUT_SPIRV = 1 << 2,      /* As text. Needs no compile. */
  SCORIA_OUTPUT_NIR = 1 << 3,        /* As it goes to the back end. */
  SCORIA_OUTPUT_IR = 1 << 4,         /* The back end's, after instruction selection. */
  SCORIA_OUTPUT_ASSEMBLY = 1 << 5,
  SCORIA_OUTPUT_CAPTURE = 1 << 6, /* The pipeline as a capture. Needs no compile. */
  SCORIA_OUTPUT_MAX_ENUM = 0x7fffffff
} ScoriaOutput;

/* Names of targets and passes ignore letter case, and spaces around them. */
SCORIA_API ScoriaError* scoria_compiler_create(const char* target, ScoriaCompiler** compiler);
SCORIA_API void scoria_compiler_destroy(ScoriaCompiler* compiler);

/* For SCORIA_TARGET_DXIL only: 6.0 to 6.6. It is 6.2 at first. */
SCORIA_API ScoriaError* scoria_compiler_set_shader_model(ScoriaCompiler* compiler, uint32_t major,
                                                         uint32_t minor);

/* The target's passes, in their order. `form` is SCORIA_OUTPUT_NIR or SCORIA_OUTPUT_IR, and
 * SCORIA_DEBUG can skip an optional pass. Either pointer may be NULL. */
SCORIA_API const char* scoria_compiler_pass(const ScoriaCompiler* compiler, size_t index,
                                            ScoriaOutput* form, bool* is_optional);

/* From now on the compiler runs only the passes that were added, in that order. It then takes one
 * shader as nir or IR text, and gives the output of the same form. */
SCORIA_API ScoriaError* scoria_compiler_add_pass(ScoriaCompiler* compiler, const char* name);

/* `outputs` is a set of ScoriaOutput bits. The same input gives the same bytes on any thread.
 * SCORIA_DEBUG and the variables that go with it work as in the driver, and are read once. */
SCORIA_API ScoriaError* scoria_compile(const ScoriaCompiler* compiler,
                                       const ScoriaPipeline* pipeline, uint32_t outputs,
                                       ScoriaResult** result);
SCORIA_API void scoria_result_destroy(ScoriaResult* result);

/* The bytes of one output, followed by a NUL that `size` does not count. `size` may be NULL. What
 * covers the whole pipeline, a GPU's code and a capture, belongs to shader 0. NULL if the output
 * was not asked for or the shader has none, as assembly has no nir. */
SCORIA_API const char* scoria_result_output(const ScoriaResult* result, size_t shader,
                                            ScoriaOutput output, size_t* size);

/* Returns the name of a statistic of VK_KHR_pipeline_executable_properties. */
SCORIA_API const char* scoria_result_statistic(const ScoriaResult* result, size_t shader,
                                               size_t index, uint64_t* value);

#ifdef __cplusplus
}
#endif
