#include "tools/scoriac/files.h"

#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <system_error>

#include "util/error.h"

namespace scoria::scoriac {
namespace {

[[noreturn]] void fail_with(int error) {
  fail(ErrorKind::invalid_input, "{}", std::generic_category().message(error));
}

std::string read_bytes(const std::string& path) {
  std::FILE* file = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (!file) fail_with(errno);
  std::string bytes;
  std::array<char, BUFSIZ> buffer = {};
  while (const size_t count = std::fread(buffer.data(), 1, buffer.size(), file)) {
    bytes.append(buffer.data(), count);
  }
  const int error = std::ferror(file) ? errno : 0;
  if (file != stdin) std::fclose(file);
  if (error) fail_with(error);
  return bytes;
}

bool is_regular_file(const std::string& path) {
  struct stat status = {};
  return lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

}  // namespace

std::vector<uint32_t> read_words(const std::string& path) {
  const std::string bytes = read_bytes(path);
  if (bytes.empty() || bytes.size() % sizeof(uint32_t) != 0) {
    fail(ErrorKind::invalid_input, "not SPIR-V, which is made of 4-byte words: it has {} bytes",
         bytes.size());
  }
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

void write_file(const std::string& path, std::string_view contents) {
  std::FILE* file = path == "-" ? stdout : std::fopen(path.c_str(), "wb");
  if (!file) fail_with(errno);
  const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  const bool finished = (file == stdout ? std::fflush(file) : std::fclose(file)) == 0;
  if (written && finished) return;
  const int error = errno;
  if (path != "-" && is_regular_file(path)) std::remove(path.c_str());
  fail_with(error);
}

}  // namespace scoria::scoriac
