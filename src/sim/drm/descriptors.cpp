#include "sim/drm/descriptors.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <mutex>
#include <vector>

#include "sim/core/immortal.h"

namespace scoria::sim {
namespace {

struct Export {
  std::shared_ptr<Exportable> object;
  int other_end;
  bool announced = false;
};

struct Exports {
  std::mutex mutex;
  std::map<ino_t, Export> by_inode;
};

Exports& exports() {
  static Immortal<Exports> table;
  return table.value;
}

std::vector<Export> take_closed() {
  const std::lock_guard lock(exports().mutex);
  std::map<ino_t, Export>& table = exports().by_inode;
  std::vector<pollfd> ends;
  ends.reserve(table.size());
  for (const auto& entry : table) ends.push_back({.fd = entry.second.other_end, .events = POLLIN});
  poll(ends.data(), ends.size(), 0);

  std::vector<Export> closed;
  auto next = table.begin();
  for (const pollfd& end : ends) {
    const auto entry = next++;
    if (end.revents & POLLHUP) closed.push_back(std::move(table.extract(entry).mapped()));
  }
  return closed;
}

}  // namespace

int export_object(std::shared_ptr<Exportable> object) {
  release_closed_objects();
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return -errno;
  struct stat file = {};
  fstat(ends[0], &file);
  {
    const std::lock_guard lock(exports().mutex);
    exports().by_inode.emplace(file.st_ino, Export{std::move(object), ends[1]});
  }
  announce_ready_objects();
  return ends[0];
}

std::shared_ptr<Exportable> find_exported(const struct stat& file) {
  if (!S_ISSOCK(file.st_mode)) return nullptr;
  const std::lock_guard lock(exports().mutex);
  const auto found = exports().by_inode.find(file.st_ino);
  return found == exports().by_inode.end() ? nullptr : found->second.object;
}

void announce_ready_objects() {
  const std::lock_guard lock(exports().mutex);
  for (auto& [inode, entry] : exports().by_inode) {
    if (entry.announced || !entry.object->is_ready()) continue;
    entry.announced = true;
    send(entry.other_end, "", 1, MSG_NOSIGNAL);
  }
}

// Objects die outside the lock: a device waits for its queues, which announce their fences.
void release_closed_objects() {
  for (const Export& entry : take_closed()) close(entry.other_end);
}

}  // namespace scoria::sim
