/* Uses the shared library from C, on every target. Takes the path of version1.capture. */
#include <pthread.h>
#include <scoria/scoria.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)
#define SUCCEEDS(call) succeeds(call, __LINE__)
#define FAILS(call, kind, start) fails(call, kind, start, __LINE__)

enum { kThreads = 4, kRounds = 20, kLargestFile = 1 << 16 };

/* layout(constant_id = 1) const uint kValue = 1; buffer Data { uint word; }; word = kValue; */
/* clang-format off */
static const uint32_t kModule[] = {
    0x07230203, 0x00010300, 0, 14, 0,
    0x00020011, 1,                                    /* OpCapability Shader */
    0x0003000e, 0, 1,                                 /* OpMemoryModel */
    0x0005000f, 5, 1, 0x6c6c6966, 0,                  /* OpEntryPoint "fill" */
    0x00060010, 1, 17, 1, 1, 1,                       /* OpExecutionMode LocalSize */
    0x00040047, 5, 1, 1,                              /* OpDecorate SpecId */
    0x00030047, 6, 2,                                 /* OpDecorate Block */
    0x00050048, 6, 0, 35, 0,                          /* OpMemberDecorate Offset */
    0x00040047, 8, 34, 0, 0x00040047, 8, 33, 0,       /* OpDecorate DescriptorSet, Binding */
    0x00020013, 2, 0x00030021, 3, 2,                  /* OpTypeVoid, OpTypeFunction */
    0x00040015, 4, 32, 0, 0x00040032, 4, 5, 1,        /* OpTypeInt, OpSpecConstant */
    0x0003001e, 6, 4, 0x00040020, 7, 12, 6,           /* OpTypeStruct, OpTypePointer */
    0x0004003b, 7, 8, 12, 0x00040020, 9, 12, 4,       /* OpVariable, OpTypePointer */
    0x0004002b, 4, 10, 0,                             /* OpConstant */
    0x00050036, 2, 1, 0, 3, 0x000200f8, 11,           /* OpFunction, OpLabel */
    0x00050041, 9, 12, 8, 10, 0x0003003e, 12, 5,      /* OpAccessChain, OpStore */
    0x000100fd, 0x00010038};                          /* OpReturn, OpFunctionEnd */
/* clang-format on */

static void check(bool holds, const char* what, int line) {
  if (holds) return;
  fprintf(stderr, "capi_test.c:%d: %s\n", line, what);
  exit(EXIT_FAILURE);
}

static void succeeds(const ScoriaError* error, int line) {
  check(!error, error ? scoria_error_message(error) : "", line);
}

static void fails(ScoriaError* error, ScoriaErrorKind kind, const char* start, int line) {
  check(error, "no error", line);
  const char* message = scoria_error_message(error);
  check(scoria_error_kind(error) == kind && strstr(message, start) == message, message, line);
  scoria_error_destroy(error);
}

static void test_a_module(const ScoriaCompiler* compiler) {
  ScoriaPipeline* pipeline = NULL;
  ScoriaResult* result = NULL;
  SUCCEEDS(scoria_pipeline_create(&pipeline));
  FAILS(scoria_compile(compiler, pipeline, SCORIA_OUTPUT_CODE, &result),
        SCORIA_ERROR_INVALID_ARGUMENT, "the pipeline has no shader");
  FAILS(scoria_pipeline_add_shader(pipeline, "cut", kModule, 7, "fill"), SCORIA_ERROR_INVALID_INPUT,
        "cut: not SPIR-V");
  CHECK(!scoria_pipeline_stage(pipeline, 0));

  char bytes[1 + sizeof(kModule)];
  memcpy(bytes + 1, kModule, sizeof(kModule));
  SUCCEEDS(scoria_pipeline_add_shader(pipeline, "a.spv", bytes + 1, sizeof(kModule), "fill"));
  memset(bytes, 0, sizeof(bytes));
  FAILS(scoria_pipeline_add_shader(pipeline, "b.spv", kModule, sizeof(kModule), "fill"),
        SCORIA_ERROR_INVALID_INPUT, "b.spv: the stage cs cannot follow");
  CHECK(strcmp(scoria_pipeline_stage(pipeline, 0), "cs") == 0);
  CHECK(strcmp(scoria_pipeline_entry_point(pipeline, 0), "fill") == 0);
  CHECK(!scoria_pipeline_stage(pipeline, 1));
  SUCCEEDS(scoria_pipeline_specialize(pipeline, 1, 0x54321));
  scoria_pipeline_set_robust_buffer_access(pipeline, false);

  FAILS(scoria_compile(compiler, pipeline, 1U << 20, &result), SCORIA_ERROR_INVALID_ARGUMENT,
        "unknown outputs");
  const uint32_t outputs =
      SCORIA_OUTPUT_ASSEMBLY | SCORIA_OUTPUT_STATISTICS | SCORIA_OUTPUT_CAPTURE;
  SUCCEEDS(scoria_compile(compiler, pipeline, outputs, &result));
  scoria_pipeline_destroy(pipeline);

  size_t size = 0;
  const char* assembly = scoria_result_output(result, 0, SCORIA_OUTPUT_ASSEMBLY, &size);
  CHECK(strstr(assembly, "0x54321") && strlen(assembly) == size);
  CHECK(strstr(scoria_result_output(result, 0, SCORIA_OUTPUT_CAPTURE, NULL), "buffer_access=0"));
  CHECK(!scoria_result_output(result, 0, SCORIA_OUTPUT_NIR, &size) && size == 0);
  CHECK(!scoria_result_output(result, 1, SCORIA_OUTPUT_ASSEMBLY, NULL));

  uint64_t code_size = 0;
  uint64_t value = 0;
  const char* name = NULL;
  for (size_t i = 0; (name = scoria_result_statistic(result, 0, i, &value)); ++i) {
    if (strcmp(name, "Code size") == 0) code_size = value;
  }
  CHECK(code_size > 0);
  scoria_result_destroy(result);
}

static void test_dxil(const ScoriaArchive* archive) {
  ScoriaCompiler* compiler = NULL;
  ScoriaPipeline* pipeline = NULL;
  ScoriaResult* result = NULL;
  SUCCEEDS(scoria_compiler_create(scoria_target_name(0), &compiler));
  FAILS(scoria_compiler_set_shader_model(compiler, 6, 2), SCORIA_ERROR_INVALID_ARGUMENT, "");
  scoria_compiler_destroy(compiler);

  SUCCEEDS(scoria_compiler_create(SCORIA_TARGET_DXIL, &compiler));
  SUCCEEDS(scoria_compiler_set_shader_model(compiler, 6, 5));
  FAILS(scoria_compiler_set_shader_model(compiler, 6, 7), SCORIA_ERROR_INVALID_ARGUMENT,
        "unknown shader model 6.7");
  SUCCEEDS(scoria_pipeline_create(&pipeline));
  SUCCEEDS(scoria_pipeline_add_shader(pipeline, "a.spv", kModule, sizeof(kModule), "fill"));
  SUCCEEDS(
      scoria_compile(compiler, pipeline, SCORIA_OUTPUT_CODE | SCORIA_OUTPUT_ASSEMBLY, &result));
  CHECK(memcmp(scoria_result_output(result, 0, SCORIA_OUTPUT_CODE, NULL), "DXBC", 4) == 0);
  CHECK(strstr(scoria_result_output(result, 0, SCORIA_OUTPUT_ASSEMBLY, NULL), "; cs_6_5"));
  scoria_result_destroy(result);
  scoria_pipeline_destroy(pipeline);

  SUCCEEDS(scoria_archive_read(archive, 1, &pipeline));
  FAILS(scoria_compile(compiler, pipeline, SCORIA_OUTPUT_CODE, &result), SCORIA_ERROR_UNSUPPORTED,
        "old#2: the dxil target takes only compute shaders");
  scoria_pipeline_destroy(pipeline);
  scoria_compiler_destroy(compiler);
}

struct Shared {
  const ScoriaCompiler* compiler;
  const ScoriaArchive* archive;
  const ScoriaPipeline* pipeline;
  const ScoriaResult* expected;
};

static void* compile_again(void* argument) {
  const struct Shared* shared = argument;
  size_t expected_size = 0;
  const char* expected =
      scoria_result_output(shared->expected, 0, SCORIA_OUTPUT_CODE, &expected_size);
  for (int round = 0; round < kRounds; ++round) {
    ScoriaPipeline* own = NULL;
    ScoriaResult* result = NULL;
    SUCCEEDS(scoria_archive_read(shared->archive, 1, &own));
    SUCCEEDS(scoria_compile(shared->compiler, round % 2 ? own : shared->pipeline,
                            SCORIA_OUTPUT_CODE, &result));
    size_t size = 0;
    const char* code = scoria_result_output(result, 0, SCORIA_OUTPUT_CODE, &size);
    CHECK(size > 0 && size == expected_size && memcmp(code, expected, size) == 0);
    scoria_result_destroy(result);
    scoria_pipeline_destroy(own);
  }
  return NULL;
}

static void test_threads(const ScoriaCompiler* compiler, const ScoriaArchive* archive) {
  ScoriaPipeline* pipeline = NULL;
  ScoriaResult* result = NULL;
  SUCCEEDS(scoria_archive_read(archive, 1, &pipeline));
  CHECK(strcmp(scoria_pipeline_stage(pipeline, 1), "fs") == 0);
  SUCCEEDS(scoria_compile(compiler, pipeline, SCORIA_OUTPUT_CODE, &result));

  struct Shared shared = {compiler, archive, pipeline, result};
  pthread_t threads[kThreads];
  for (int i = 0; i < kThreads; ++i) {
    CHECK(pthread_create(&threads[i], NULL, compile_again, &shared) == 0);
  }
  for (int i = 0; i < kThreads; ++i) CHECK(pthread_join(threads[i], NULL) == 0);
  scoria_result_destroy(result);
  scoria_pipeline_destroy(pipeline);
}

static void test_errors(const ScoriaArchive* archive) {
  ScoriaCompiler* compiler = NULL;
  FAILS(scoria_compiler_create("gfx1", &compiler), SCORIA_ERROR_INVALID_ARGUMENT, "unknown name");
  ScoriaPipeline* pipeline = (ScoriaPipeline*)&compiler;
  FAILS(scoria_archive_read(archive, 2, &pipeline), SCORIA_ERROR_INVALID_ARGUMENT, "the archive");
  CHECK(!pipeline);

  const char text[] = "capture 1\n\nshader stage=gs entry=main\n";
  ScoriaArchive* bad = NULL;
  ScoriaError* error = scoria_archive_open("a: b", text, strlen(text), &bad);
  CHECK(error && strstr(scoria_error_cause(error), "stage: ") == scoria_error_cause(error));
  FAILS(error, SCORIA_ERROR_INVALID_INPUT, "a: b:3: stage: unknown name 'gs'");
  CHECK(!scoria_is_archive(kModule, sizeof(kModule)));
  FAILS(scoria_archive_open("a", "", 0, &bad), SCORIA_ERROR_INVALID_INPUT, "a: neither");

  scoria_error_destroy(NULL);
  scoria_archive_destroy(bad);
  scoria_compiler_destroy(compiler);
}

int main(int argc, char** argv) {
  static char captures[kLargestFile];
  FILE* file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  CHECK(file);
  const size_t size = fread(captures, 1, sizeof(captures), file);
  fclose(file);

  ScoriaArchive* archive = NULL;
  CHECK(scoria_is_archive(captures, size));
  SUCCEEDS(scoria_archive_open("old", captures, size, &archive));
  CHECK(strcmp(scoria_archive_pipeline_name(archive, 1), "old#2") == 0);
  CHECK(!scoria_archive_pipeline_name(archive, 2));
  test_errors(archive);
  test_dxil(archive);

  CHECK(scoria_target_name(0));
  for (size_t i = 0; scoria_target_name(i); ++i) {
    ScoriaCompiler* compiler = NULL;
    SUCCEEDS(scoria_compiler_create(scoria_target_name(i), &compiler));
    test_a_module(compiler);
    test_threads(compiler, archive);
    scoria_compiler_destroy(compiler);
    printf("Scoria %s: %s works\n", scoria_version(), scoria_target_name(i));
  }
  scoria_archive_destroy(archive);
  return EXIT_SUCCESS;
}
