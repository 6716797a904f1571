#include "vulkan/command_stream.h"

#include <algorithm>

#include "util/bits.h"
#include "util/text.h"
#include "vulkan/device.h"

namespace scoria::vk {
namespace {

constexpr size_t kFirstChunkSize = 4 << 10;
// Command processors count the words of a segment in 20 bits.
constexpr size_t kLargestChunkSize = 2 << 20;
constexpr size_t kUploadAlignment = 64;

}  // namespace

void CommandStream::emit(std::span<const uint32_t> words) {
  if (status_ != VK_SUCCESS || words.empty()) return;
  if (!has_room(commands_, words.size_bytes())) {
    if (commands_.size() == kMaxChunks) return fail(VK_ERROR_OUT_OF_DEVICE_MEMORY);
    pad_segment();
    if (!add_chunk(commands_, words.size_bytes())) return;
  }
  Chunk& chunk = commands_.back();
  std::memcpy(chunk.memory.host + chunk.used, words.data(), words.size_bytes());
  chunk.used += words.size_bytes();
  word_count_ += words.size();
}

void CommandStream::append(const CommandStream& other, size_t begin, size_t end) {
  fail(other.status_);
  const Note* note = std::partition_point(other.notes_.begin(), other.notes_.end(),
                                          [&](const Note& item) { return item.position < begin; });
  size_t chunk_start = 0;
  for (const Chunk& chunk : other.commands_) {
    const size_t first = std::max(begin, chunk_start);
    const size_t last = std::min(end, chunk_start + chunk.words().size());
    if (first < last) emit(chunk.words().subspan(first - chunk_start, last - first));
    chunk_start += chunk.words().size();
    const size_t noted = last == other.word_count_ ? last + 1 : last;
    for (; status_ == VK_SUCCESS && note != other.notes_.end() && note->position < noted; ++note) {
      fail(notes_.push_back({word_count_ - (last - note->position), note->text}));
    }
  }
}

uint64_t CommandStream::upload(std::span<const std::byte> data, size_t alignment) {
  const size_t size = align_up(data.size(), kUploadAlignment);
  const size_t room = size + alignment - 1;
  if (status_ != VK_SUCCESS || (!has_room(uploads_, room) && !add_chunk(uploads_, room))) return 0;
  Chunk& chunk = uploads_.back();
  chunk.used = align_up(chunk.memory.address + chunk.used, alignment) - chunk.memory.address;
  std::memcpy(chunk.memory.host + chunk.used, data.data(), data.size());
  return chunk.memory.address + std::exchange(chunk.used, chunk.used + size);
}

void CommandStream::annotate(std::string_view prefix, std::string_view text) {
  if (!device_.debug().has(DebugFlag::cmds)) return;
  Note note{.position = word_count_};
  copy_text(prefix, note.text);
  copy_text(text, std::span(note.text).subspan(prefix.size()));
  std::replace(note.text.begin(), note.text.end(), '\n', ' ');
  fail(notes_.push_back(note));
}

void CommandStream::fail(VkResult error) {
  if (status_ == VK_SUCCESS) status_ = error;
}

VkResult CommandStream::finish() {
  pad_segment();
  return status_;
}

void CommandStream::reset() {
  for (HostVec<Chunk>* chunks : {&commands_, &uploads_}) {
    for (const Chunk& chunk : *chunks) device_.command_memory().release(chunk.memory);
    chunks->clear();
  }
  notes_.clear();
  word_count_ = 0;
  status_ = VK_SUCCESS;
}

CommandSegment CommandStream::segment(size_t index) const {
  const Chunk& chunk = commands_[index];
  return {.address = chunk.memory.address,
          .word_count = static_cast<uint32_t>(chunk.words().size()),
          .bo_handle = chunk.memory.bo_handle};
}

std::string CommandStream::print() const {
  std::string text;
  const Note* note = notes_.begin();
  size_t position = 0;
  for (const Chunk& chunk : commands_) {
    std::span<const uint32_t> words = chunk.words();
    scoria::append(text, "; {} words at {:#x}\n", words.size(), chunk.memory.address);
    const size_t end = position + words.size();
    for (; note != notes_.end() && note->position <= end; ++note) {
      const size_t count = note->position - std::exchange(position, note->position);
      device_.hardware().print_commands(words.first(count), text);
      words = words.subspan(count);
      scoria::append(text, "; {}\n", note->text.data());
    }
    device_.hardware().print_commands(words, text);
    position = end;
  }
  return text;
}

bool CommandStream::has_room(const HostVec<Chunk>& chunks, size_t size) {
  if (chunks.empty()) return false;
  const Chunk& last = chunks[chunks.size() - 1];
  return last.memory.size - last.used >= size;
}

bool CommandStream::add_chunk(HostVec<Chunk>& chunks, size_t size) {
  const size_t ordinary =
      chunks.empty() ? kFirstChunkSize : std::min(2 * chunks.back().memory.size, kLargestChunkSize);
  Chunk chunk;
  fail(chunks.reserve(chunks.size() + 1));
  if (status_ != VK_SUCCESS) return false;
  fail(device_.command_memory().allocate(std::max(ordinary, size), chunk.memory));
  if (status_ != VK_SUCCESS) return false;
  chunks.push_reserved(chunk);
  return true;
}

// The size of a chunk is a multiple of any alignment, so there is room.
void CommandStream::pad_segment() {
  if (commands_.empty()) return;
  const StreamFormat& format = device_.description().stream_format;
  Chunk& chunk = commands_.back();
  while (chunk.words().size() % format.alignment_words != 0) {
    std::memcpy(chunk.memory.host + chunk.used, &format.padding_word, sizeof(uint32_t));
    chunk.used += sizeof(uint32_t);
    ++word_count_;
  }
}

}  // namespace scoria::vk
