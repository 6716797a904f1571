// The disk cache. A device reads its settings when it is created, so each case sets its own.
#include <sys/fsuid.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>

#include "util/text.h"
#include "vulkan/cached_pipelines.h"
#include "vulkan/harness/executable.h"

namespace scoria::test {
namespace {

namespace fs = std::filesystem;

// Sets an environment variable for as long as it lives.
class Setting {
 public:
  Setting(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), /*overwrite=*/1);
  }
  Setting(const Setting&) = delete;
  Setting& operator=(const Setting&) = delete;
  ~Setting() { old_ ? setenv(name_, old_->c_str(), /*overwrite=*/1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

// A new device, which knows only what is on the disk.
struct Run : ExtensionFeatures {
  explicit Run(const Device& like) : device(like.physical(), with_extensions()) {}

  void fill(uint32_t first, uint32_t end) const { pipelines.fill(VK_NULL_HANDLE, first, end); }

  uint32_t count_stored(uint32_t first, uint32_t end) const {
    uint32_t count = 0;
    for (uint32_t value = first; value < end; ++value) {
      const Variant variant{.constant = {0, value}, .flags = kNoCompile};
      if (pipelines.create(VK_NULL_HANDLE, variant).pipeline) ++count;
    }
    return count;
  }

  void check_compiles() const { pipelines.check_runs(pipelines.create(VK_NULL_HANDLE)); }

  Device device;
  Pipelines pipelines{device};
};

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  return files;
}

std::string temporary_folder() {
  std::string folder = fs::temp_directory_path() / "scoria-disk-cache-XXXXXX";
  REQUIRE(mkdtemp(folder.data()));
  return folder;
}

// The fixture's own device has no disk cache. The harness turns it off for the first instance.
struct DiskFixture : ExtensionFixture {
  ~DiskFixture() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }

  // Runs a case in another process, which shares the folder.
  std::string child(const std::string& settings, const char* test = "child: disk cache") const {
    return run_child(fmt::format("SCORIA_TEST_CACHE='{}' {}", folder, settings), test);
  }

  std::string folder = temporary_folder();
  Setting place{"SCORIA_CACHE_DIR", folder};
  Setting size{"SCORIA_CACHE_SIZE", ""};
};

struct ChildFixture : ExtensionFixture {
  const char* folder = std::getenv("SCORIA_TEST_CACHE");
  Setting place{"SCORIA_CACHE_DIR", folder ? folder : ""};
  Setting size{"SCORIA_CACHE_SIZE", folder ? "" : "0"};
};

// No file grows beyond this while it lives. A write then stops short or fails, as on a full disk.
class FileSizeLimit {
 public:
  FileSizeLimit(rlim_t bytes, sighandler_t handler) : handler_(std::signal(SIGXFSZ, handler)) {
    getrlimit(RLIMIT_FSIZE, &old_);
    const rlimit limit{bytes, old_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &old_);
    static_cast<void>(std::signal(SIGXFSZ, handler_));
  }

 private:
  sighandler_t handler_;
  rlimit old_{};
};

TEST_CASE_METHOD(DiskFixture, "the disk spares a compile, and is no application's cache",
                 "[.][driver]") {
  const Run cold(device);
  CHECK(cold.count_stored(1, 2) == 0);
  const Created compiled = cold.pipelines.create(VK_NULL_HANDLE, {.constant = {0, 1}});

  const Run warm(device);
  const auto cache = create_cache(warm.device);
  const Variant variant{.constant = {0, 1}, .flags = kNoCompile};
  const Created loaded = warm.pipelines.create(cache, variant);
  REQUIRE(loaded.pipeline);
  CHECK(loaded.whole.flags == VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT);
  warm.pipelines.check_runs(loaded);
  CHECK(describe_executable(warm.device, loaded.pipeline).statistics ==
        describe_executable(cold.device, compiled.pipeline).statistics);
  CHECK(warm.pipelines.create(cache, variant).hit());

  const Created captured = warm.pipelines.create(cache, {{0, 1}, kCaptureFlags});
  CHECK_FALSE(describe_executable(warm.device, captured.pipeline).representations.empty());
}

TEST_CASE_METHOD(DiskFixture, "the disk cache is where the environment says", "[.][driver]") {
  const auto files_made = [&](const std::string& xdg, const char* limit, const char* expected) {
    const Setting no_place("SCORIA_CACHE_DIR", "");
    const Setting home("HOME", folder + "/home");
    const Setting cache_home("XDG_CACHE_HOME", xdg);
    const Setting other_size("SCORIA_CACHE_SIZE", limit);
    fs::remove_all(folder);
    Run(device).check_compiles();
    if (!expected) return fs::exists(folder);
    return files_in(folder + expected).size() == 2;
  };
  CHECK(files_made(folder + "/a b", "", "/a b/scoria/pipelines"));
  CHECK(files_made("", " 2 gb\r", "/home/.cache/scoria/pipelines"));
  CHECK(files_made("relative", "16M", "/home/.cache/scoria/pipelines"));
  CHECK_FALSE(files_made("", "0", nullptr));
}

TEST_CASE_METHOD(DiskFixture, "a damaged entry costs one recompile", "[.][driver]") {
  const Run run(device);
  REQUIRE(files_in(folder).size() == 1);
  const fs::path other = files_in(folder)[0];
  const auto read = [](const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    return std::string(std::istreambuf_iterator<char>(file), {});
  };
  const std::string foreign = read(other);
  fs::remove(other);
  run.check_compiles();
  const fs::path path = files_in(folder).at(0);
  const std::string good = read(path);

  // Written in place, as a file that is replaced goes to the disk at once.
  const auto is_used = [&](const std::string& bytes) {
    std::fstream(path, std::ios::binary | std::ios::in | std::ios::out) << bytes;
    fs::resize_file(path, bytes.size());
    return run.count_stored(0, 1) == 1;
  };
  REQUIRE(is_used(good));
  for (size_t at = 1; at <= good.size(); ++at) {
    CAPTURE(at);
    std::string bad = good;
    bad[at - 1] = static_cast<char>(bad[at - 1] ^ 1 << at % 8);
    REQUIRE_FALSE(is_used(bad));
    REQUIRE_FALSE(is_used(good.substr(0, good.size() - at)));
  }
  CHECK_FALSE(is_used(foreign));
  run.check_compiles();
  CHECK(read(path) == good);
}

TEST_CASE_METHOD(DiskFixture, "a full disk costs a recompile", "[.][driver]") {
  const Run run(device);
  for (const rlim_t room : {0, 100}) {
    Created created;
    {
      const FileSizeLimit full(room, SIG_IGN);
      created = run.pipelines.create(VK_NULL_HANDLE);
    }
    run.pipelines.check_runs(created);
    CHECK(run.count_stored(0, 1) == 0);
    CHECK(files_in(folder).size() == 1);
  }
  run.check_compiles();
  CHECK(run.count_stored(0, 1) == 1);
}

TEST_CASE_METHOD(DiskFixture, "a read-only cache serves what it has", "[.][driver]") {
  Run(device).fill(1, 3);
  const auto permit = [&](unsigned mode) {
    fs::permissions(folder, static_cast<fs::perms>(mode));
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      fs::permissions(entry, static_cast<fs::perms>(mode));
    }
  };
  permit(0555);
  constexpr uid_t kNobody = 65534;  // Permissions do not bind root.
  const int user = setfsuid(kNobody);
  {
    const Run run(device);
    run.check_compiles();
    CHECK(run.count_stored(0, 1) == 0);
    CHECK(run.count_stored(1, 3) == 2);
  }
  setfsuid(user);
  permit(0700);

  const Setting below_a_file("SCORIA_CACHE_DIR", files_in(folder).at(0) / "cache");
  Run(device).check_compiles();
}

TEST_CASE_METHOD(ChildFixture, "child: killed while it writes", "[.][child]") {
  const Run run(device);
  const FileSizeLimit limit(0, [](int /*signal*/) { static_cast<void>(raise(SIGKILL)); });
  run.fill(0, 1);
}

TEST_CASE_METHOD(DiskFixture, "a killed writer costs one recompile", "[.][driver]") {
  const std::string command = fmt::format(
      "SCORIA_TEST_CACHE='{}' exec /proc/{}/exe 'child: killed while it writes'", folder, getpid());
  const int status = std::system(command.c_str());  // NOLINT(cert-env33-c)
  REQUIRE((WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
  CHECK(files_in(folder).size() == 2);
  const Run run(device);
  CHECK(run.count_stored(0, 1) == 0);
  run.check_compiles();
  CHECK(run.count_stored(0, 1) == 1);
  CHECK(files_in(folder).size() == 2);
}

constexpr uint32_t kSharedCount = 200;

TEST_CASE_METHOD(ChildFixture, "child: one of two writers", "[.][child]") {
  const Run run(device);
  REQUIRE(folder);
  std::ofstream(fmt::format("{}/{}.ready", folder, getpid())).close();
  const auto is_ready = [](const fs::path& path) { return path.extension() == ".ready"; };
  for (int tries = 0; std::ranges::count_if(files_in(folder), is_ready) < 2; ++tries) {
    REQUIRE(tries < 60'000);
    usleep(1000);
  }
  auto second_thread = std::async(std::launch::async, [&] { run.fill(0, kSharedCount); });
  run.fill(0, kSharedCount);
  second_thread.get();
}

TEST_CASE_METHOD(DiskFixture, "two processes write the same entries at once", "[.][driver]") {
  const std::string writer = fmt::format("/proc/{}/exe 'child: one of two writers'", getpid());
  const std::string command =
      fmt::format("export SCORIA_TEST_CACHE='{0}'; {1} >&2 & {1} >&2 && wait $!", folder, writer);
  REQUIRE(std::system(command.c_str()) == 0);  // NOLINT(cert-env33-c)
  const Run run(device);
  CHECK(run.count_stored(0, kSharedCount) == kSharedCount);
  run.pipelines.check_runs(run.pipelines.create(VK_NULL_HANDLE, {.flags = kNoCompile}));
}

TEST_CASE_METHOD(DiskFixture, "the disk cache keeps to its size, and to its own files",
                 "[.][driver]") {
  constexpr uint32_t kBlocksInLimit = 256;
  constexpr uint32_t kCount = 3 * kBlocksInLimit;
  const Setting small("SCORIA_CACHE_SIZE", "1M");
  const Run run(device);
  const fs::path stranger = files_in(folder).at(0).replace_filename("notes.txt");
  std::ofstream(stranger) << "not an entry";
  run.fill(0, kCount);
  CHECK(files_in(folder).size() <= kBlocksInLimit);
  CHECK(files_in(folder).size() > kBlocksInLimit / 2);
  CHECK(fs::exists(stranger));
  CHECK(run.count_stored(kCount - 50, kCount) > 40);
  CHECK(run.count_stored(0, 50) < 10);
}

// Prints whether the pipeline was on the disk.
TEST_CASE_METHOD(ChildFixture, "child: disk cache", "[.][child]") {
  const char* limit = std::getenv("SCORIA_TEST_CACHE_SIZE");
  const Setting other_size("SCORIA_CACHE_SIZE", limit ? limit : "");
  REQUIRE(folder);
  const Run run(device);
  if (run.count_stored(0, 1) == 1) std::puts("was stored");
  run.check_compiles();
}

TEST_CASE_METHOD(DiskFixture, "the disk serves another process, as the settings allow",
                 "[.][scoria]") {
  const auto stored = contains("was stored");
  CHECK_THAT(child("SCORIA_DEBUG=nocache"), !stored);
  CHECK(fs::is_empty(folder));
  CHECK_THAT(child("SCORIA_DEBUG="), !stored);
  CHECK_THAT(child("SCORIA_DEBUG=asm"), stored && contains(".cs."));
  for (const char* flags : {"nocache", "noopt", "validate"}) {
    CHECK_THAT(child(fmt::format("SCORIA_DEBUG={}", flags)), !stored);
  }
  CHECK_THAT(child("SCORIA_DEBUG= SCORIA_REPLACE_DIR=" + folder), !stored);
  CHECK_THAT(child("SCORIA_DEBUG= SCORIA_TEST_CACHE_SIZE=500"),
             stored && contains("ignoring '500'") && contains("M or G"));
}

}  // namespace
}  // namespace scoria::test
