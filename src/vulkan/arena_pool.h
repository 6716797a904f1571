// A device's arenas, lent to compiling threads. A warm one makes a compile call no allocator.
#pragma once

#include <mutex>

#include "util/arena.h"
#include "vulkan/host_memory.h"
#include "vulkan/list.h"

namespace scoria::vk {

class ArenaPool {
  struct Entry : ListLink<Entry> {
    explicit Entry(ChunkSource source) : arena(source) {}
    Arena arena;
  };

 public:
  // An empty arena for as long as the loan lives.
  class Loan {
   public:
    explicit Loan(ArenaPool& pool) : pool_(pool), entry_(pool.take()) {}
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() {
      if (entry_) pool_.give_back(entry_);
    }

    // Null if there is no memory.
    Arena* arena() const { return entry_ ? &entry_->arena : nullptr; }

   private:
    ArenaPool& pool_;
    Entry* entry_;
  };

  explicit ArenaPool(const Allocator& allocator) : allocator_(allocator) {}
  ArenaPool(const ArenaPool&) = delete;
  ArenaPool& operator=(const ArenaPool&) = delete;
  ~ArenaPool();

 private:
  Entry* take();
  void give_back(Entry* entry);

  Allocator allocator_;
  std::mutex mutex_;
  List<Entry> idle_;
};

}  // namespace scoria::vk
