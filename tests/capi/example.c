/* Prints the assembly of a shader: example GPU FILE */
#include <scoria/scoria.h>
#include <stdio.h>
#include <stdlib.h>

static void check(ScoriaError* error) {
  if (!error) return;
  fprintf(stderr, "%s\n", scoria_error_message(error));
  exit(EXIT_FAILURE);
}

int main(int argc, char** argv) {
  static char data[1 << 20];
  FILE* file = argc == 3 ? fopen(argv[2], "rb") : NULL;
  if (!file) {
    fputs("usage: example GPU FILE\n", stderr);
    return EXIT_FAILURE;
  }
  const size_t size = fread(data, 1, sizeof data, file);
  fclose(file);

  ScoriaCompiler* compiler;
  ScoriaPipeline* pipeline;
  ScoriaResult* result;
  check(scoria_compiler_create(argv[1], &compiler));
  check(scoria_pipeline_create(&pipeline));
  check(scoria_pipeline_add_shader(pipeline, argv[2], data, size, NULL));
  check(scoria_compile(compiler, pipeline, SCORIA_OUTPUT_ASSEMBLY, &result));
  fputs(scoria_result_output(result, 0, SCORIA_OUTPUT_ASSEMBLY, NULL), stdout);
  scoria_result_destroy(result);
  scoria_pipeline_destroy(pipeline);
  scoria_compiler_destroy(compiler);
  return EXIT_SUCCESS;
}
