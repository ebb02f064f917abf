#pragma once

#include <algorithm>
#include <iterator>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "sim/math/prefetch.hpp"
#include "sim/math/types.hpp"

namespace truearc {

/// A map for up to a few thousand large objects that each tick goes through, in order of id. They
/// stay where they are, as in a std::map, but finding or visiting one reads none of the others.
template <typename Id, typename Value>
class IdMap {
 public:
  using Entry = std::pair<const Id, Value>;

  template <typename Visited>
  class Iterator {
   public:
    using value_type = Entry;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    explicit Iterator(const std::unique_ptr<Entry>* place) : place_(place) {}

    Visited& operator*() const { return **place_; }
    Iterator& operator++() {
      ++place_;
      return *this;
    }
    Iterator operator++(int) { return Iterator(place_++); }
    friend bool operator==(Iterator, Iterator) = default;

   private:
    const std::unique_ptr<Entry>* place_ = nullptr;
  };

  [[nodiscard]] Iterator<Entry> begin() { return Iterator<Entry>(entries_.data()); }
  [[nodiscard]] Iterator<Entry> end() { return Iterator<Entry>(entries_.data() + size()); }
  [[nodiscard]] Iterator<const Entry> begin() const {
    return Iterator<const Entry>(entries_.data());
  }
  [[nodiscard]] Iterator<const Entry> end() const {
    return Iterator<const Entry>(entries_.data() + size());
  }
  [[nodiscard]] std::size_t size() const { return ids_.size(); }
  [[nodiscard]] bool empty() const { return ids_.empty(); }
  [[nodiscard]] const std::vector<Id>& ids() const { return ids_; }

  /// Null if there is none.
  [[nodiscard]] Value* find(Id id) { return value_of(id); }
  [[nodiscard]] const Value* find(Id id) const { return value_of(id); }
  [[nodiscard]] Value& at(Id id) {
    ensure(find(id) != nullptr, "a map has the id");
    return *find(id);
  }

  /// Makes a value, unless the id has one, and returns the one that it then has.
  template <typename... Arguments>
  Value& add(Id id, Arguments&&... arguments) {
    if (Value* known = find(id)) return *known;
    auto entry =
        std::make_unique<Entry>(std::piecewise_construct, std::tuple(id),
                                std::forward_as_tuple(std::forward<Arguments>(arguments)...));
    const std::ptrdiff_t place = place_of(id);
    ids_.insert(ids_.begin() + place, id);
    return (*entries_.insert(entries_.begin() + place, std::move(entry)))->second;
  }
  /// Takes an entry out. Null if there is none.
  std::unique_ptr<Entry> take(Id id) {
    if (find(id) == nullptr) return nullptr;
    const std::ptrdiff_t place = place_of(id);
    std::unique_ptr<Entry> entry = std::move(entries_[place]);
    ids_.erase(ids_.begin() + place);
    entries_.erase(entries_.begin() + place);
    return entry;
  }
  /// `is_gone(value)` is asked once of each, in order.
  template <typename Test>
  void erase_if(Test is_gone) {
    if (std::erase_if(entries_, [&](const auto& entry) { return is_gone(entry->second); }) == 0)
      return;
    ids_.resize(entries_.size());
    std::ranges::transform(entries_, ids_.begin(), [](const auto& entry) { return entry->first; });
  }

  /// Calls `visit(value)` for each, having fetched it and then called `fetch_buffers(value)` a
  /// little earlier. By a room's next tick, other work has had the processor's caches.
  template <typename Fetch, typename Visitor>
  void for_each_fetched(Fetch fetch_buffers, Visitor visit) {
    pipeline<1>(
        size(), [&](std::size_t i) { prefetch(entries_[i]->second); },
        [&](std::size_t i) { fetch_buffers(entries_[i]->second); },
        [&](std::size_t i) { visit(entries_[i]->second); });
  }

 private:
  [[nodiscard]] std::ptrdiff_t place_of(Id id) const {
    std::size_t first = 0;
    for (std::size_t count = size(); count > 1;
         count -= count / 2)  // With no branch to mispredict.
      first += ids_[first + count / 2 - 1] < id ? count / 2 : 0;
    return static_cast<std::ptrdiff_t>(first + (!empty() && ids_[first] < id ? 1 : 0));
  }
  [[nodiscard]] Value* value_of(Id id) const {
    const auto place = static_cast<std::size_t>(place_of(id));
    return place < size() && ids_[place] == id ? &entries_[place]->second : nullptr;
  }

  std::vector<Id> ids_;
  std::vector<std::unique_ptr<Entry>> entries_;
};

}  // namespace truearc
