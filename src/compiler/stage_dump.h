// The files of SCORIA_DUMP_DIR and SCORIA_REPLACE_DIR. Both are named HASH.STAGE.PIPELINE.*.
#pragma once

#include <string>
#include <string_view>

#include "compiler/request.h"
#include "util/dump.h"

namespace scoria {

// Of the module, with its entry point and specialization. Only without a module does a text count.
uint64_t shader_hash(const StageSource& source);
// Of the GPU, the shaders and the key: all that decides the code, but for the debug flags.
uint32_t pipeline_hash(const CompileRequest& request, std::string_view gpu);

// Writes what SCORIA_DEBUG asks for about one stage, with all of its filters.
class StageDump final : public DumpSink {
 public:
  StageDump(const CompileRequest& request, size_t stage_index, std::string_view gpu);
  ~StageDump() override;

  bool wants(DebugFlag kind) const override;
  void write(DebugFlag kind, std::string_view step, std::string_view extension,
             std::string_view text) override;

 private:
  void write_pass(std::string_view step, std::string_view extension, std::string_view text);

  DebugFlags debug_;
  std::string subject_;
  bool is_chosen_;
  DebugDump dump_;
  std::string steps_;  // All so far.
  bool has_met_chosen_pass_ = false;
  std::string previous_extension_;
  std::string previous_;
};

// The lines that differ, with a few around them, in the style of diff -u. Comments do not count,
// and nor do the numbers of values as long as they stand for the same ones. Empty if nothing
// differs.
std::string print_difference(std::string_view before, std::string_view after);

// The file in `directory` that replaces a stage, if there is one, which it then says on standard
// error. A failure is a CompileError.
class Replacement {
 public:
  Replacement(const std::string& directory, const CompileRequest& request, size_t stage_index,
              std::string_view gpu);

  // It points into this object, and has the form `none` if there is no such file.
  StageText text() const { return {form_, path_, bytes_}; }

 private:
  TextForm form_ = TextForm::none;
  std::string path_;
  std::string bytes_;
};

}  // namespace scoria
