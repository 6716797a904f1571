#include "sim/drm/buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include "sim/drm/ioctl.h"

namespace scoria::sim {
namespace {

std::byte* allocate(uint64_t size) {
  const int file = memfd_create("scoria-sim buffer", MFD_CLOEXEC);
  if (file < 0) refuse(ENOMEM, "cannot create a memfd: {}", std::strerror(errno));
  void* bytes = ftruncate(file, static_cast<off_t>(size)) == 0
                    ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                    : MAP_FAILED;
  close(file);
  if (bytes == MAP_FAILED) refuse_quietly(ENOMEM);
  return static_cast<std::byte*>(bytes);
}

}  // namespace

Buffer::Buffer(uint64_t size) : bytes_(allocate(size)), size_(size) {}

Buffer::~Buffer() {
  if (!borrowed_) munmap(bytes_, size_);
}

void* Buffer::map_again(uint64_t offset, size_t size) const {
  if (borrowed_ || offset > size_ || size > size_ - offset) {
    refuse(EINVAL, "the buffer does not have {} bytes at {:#x} to map", size, offset);
  }
  // An old size of zero asks for another mapping of the same shared pages.
  void* bytes = mremap(bytes_ + offset, 0, size, MREMAP_MAYMOVE);
  if (bytes == MAP_FAILED) refuse_quietly(errno);
  return bytes;
}

}  // namespace scoria::sim
