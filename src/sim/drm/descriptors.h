// File descriptors that stand for the simulator's objects: open devices, sync objects, sync files.
//
// Each is one end of a socket pair. Its inode identifies it however it is duplicated, the other
// end hangs up when the last duplicate is closed, and a byte sent from there makes it poll ready.
#pragma once

#include <sys/stat.h>

#include <memory>

namespace scoria::sim {

class Exportable {
 public:
  virtual ~Exportable() = default;
  // Whether poll(2) finds it readable. Once true, it stays so.
  virtual bool is_ready() const { return false; }
};

// Returns a new descriptor that closes on exec, or a negative errno.
int export_object(std::shared_ptr<Exportable> object);

// Null if the file is none of ours.
std::shared_ptr<Exportable> find_exported(const struct stat& file);

template <typename T>
std::shared_ptr<T> find_exported(int descriptor) {
  struct stat file = {};
  if (fstat(descriptor, &file) != 0) return nullptr;
  return std::dynamic_pointer_cast<T>(find_exported(file));
}

// Wakes those who poll for objects that have become ready.
void announce_ready_objects();

// Lets go of the objects whose descriptors have all been closed.
void release_closed_objects();

}  // namespace scoria::sim
