#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sim/math/prefetch.hpp"

namespace truearc {

/// A queue in one piece of memory. Unlike a std::deque, it stops allocating once it has been as
/// long as it gets.
template <typename Item>
class Fifo {
 public:
  void push(const Item& item) { items_.push_back(item); }
  void append(std::span<const Item> items) {
    items_.insert(items_.end(), items.begin(), items.end());
  }

  void pop(std::size_t count = 1) {
    head_ += count;
    if (head_ < size()) return;
    items_.erase(items_.begin(), begin());
    head_ = 0;
  }
  void clear() { pop(size()); }

  [[nodiscard]] std::size_t size() const { return items_.size() - head_; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] auto begin() const { return items_.begin() + static_cast<std::ptrdiff_t>(head_); }
  [[nodiscard]] auto end() const { return items_.end(); }
  [[nodiscard]] Item& operator[](std::size_t index) { return items_[head_ + index]; }
  [[nodiscard]] const Item& operator[](std::size_t index) const { return items_[head_ + index]; }
  [[nodiscard]] std::span<const Item> items() const { return std::span(items_).subspan(head_); }
  [[nodiscard]] const Item& front() const { return items_[head_]; }
  [[nodiscard]] const Item& back() const { return items_.back(); }

  /// Starts to fetch its last `count` items, and the place of the next.
  void prefetch(std::size_t count = 1) const { prefetch_tail(items(), count); }

 private:
  std::vector<Item> items_;
  std::size_t head_ = 0;
};

}  // namespace truearc
