// A doubly linked list through its items, so that adding one cannot fail. It owns nothing.
#pragma once

namespace scoria::vk {

template <typename T>
class List;

// The base of an item, which is in one list at most.
template <typename T>
class ListLink {
 private:
  friend class List<T>;
  T* previous_ = nullptr;
  T* next_ = nullptr;
};

template <typename T>
class List {
 public:
  class Iterator {
   public:
    explicit Iterator(T* item) : item_(item) {}
    T& operator*() const { return *item_; }
    void operator++() { item_ = item_->next_; }
    bool operator==(const Iterator&) const = default;

   private:
    T* item_;
  };

  Iterator begin() const { return Iterator(first_); }
  Iterator end() const { return Iterator(nullptr); }
  bool empty() const { return first_ == nullptr; }
  T* front() const { return first_; }

  void push_back(T* item) {
    item->previous_ = last_;
    item->next_ = nullptr;
    (last_ ? last_->next_ : first_) = item;
    last_ = item;
  }

  void remove(T* item) {
    (item == first_ ? first_ : item->previous_->next_) = item->next_;
    (item->next_ ? item->next_->previous_ : last_) = item->previous_;
  }

  // Null if the list is empty.
  T* pop_front() {
    T* item = first_;
    if (item) remove(item);
    return item;
  }

 private:
  T* first_ = nullptr;
  T* last_ = nullptr;
};

}  // namespace scoria::vk
