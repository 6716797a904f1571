#include "sim/drm/buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <utility>

#include "sim/drm/ioctl.h"

namespace scoria::sim {
namespace {

void* map_file(int file, size_t size) {
  return mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
}

// An old size of zero asks for another mapping of the same shared pages.
void* duplicate(std::byte* bytes, size_t size) { return mremap(bytes, 0, size, MREMAP_MAYMOVE); }

// qemu-user cannot.
bool can_duplicate(std::byte* bytes) {
  static const bool kCan = [&] {
    void* copy = duplicate(bytes, 1);
    return copy != MAP_FAILED && munmap(copy, 1) == 0;
  }();
  return kCan;
}

}  // namespace

Buffer::Buffer(uint64_t size) : size_(size), file_(memfd_create("scoria-sim buffer", MFD_CLOEXEC)) {
  if (file_ < 0) refuse(ENOMEM, "cannot create a memfd: {}", std::strerror(errno));
  void* bytes =
      ftruncate(file_, static_cast<off_t>(size)) == 0 ? map_file(file_, size) : MAP_FAILED;
  bytes_ = static_cast<std::byte*>(bytes);
  if (bytes == MAP_FAILED || can_duplicate(bytes_)) close(std::exchange(file_, -1));
  if (bytes == MAP_FAILED) refuse_quietly(ENOMEM);
}

Buffer::~Buffer() {
  if (!borrowed_) munmap(bytes_, size_);
  if (file_ >= 0) close(file_);
}

void* Buffer::map_again(size_t size) const {
  if (borrowed_ || size > size_) refuse(EINVAL, "the buffer does not have {} bytes to map", size);
  void* bytes = file_ < 0 ? duplicate(bytes_, size) : map_file(file_, size);
  if (bytes == MAP_FAILED) refuse_quietly(errno);
  return bytes;
}

}  // namespace scoria::sim
