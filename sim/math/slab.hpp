#pragma once

#include <cstdint>
#include <vector>

namespace truearc {

/// Items that keep their numbers. It uses freed places again, so it stops allocating once it has
/// been as full as it gets.
template <typename Item>
class Slab {
 public:
  /// References to items last until the next call.
  std::uint32_t add(const Item& item) {
    if (free_.empty()) {
      items_.push_back(item);
      free_.reserve(items_.capacity());
      return static_cast<std::uint32_t>(items_.size() - 1);
    }
    const std::uint32_t place = free_.back();
    free_.pop_back();
    items_[place] = item;
    return place;
  }
  void remove(std::uint32_t place) { free_.push_back(place); }

  [[nodiscard]] Item& operator[](std::uint32_t place) { return items_[place]; }
  [[nodiscard]] const Item& operator[](std::uint32_t place) const { return items_[place]; }

 private:
  std::vector<Item> items_;
  std::vector<std::uint32_t> free_;
};

}  // namespace truearc
