#pragma once

#include <cstddef>
#include <type_traits>

namespace truearc {

/// The number inside a typed id or other enumeration.
template <typename Id>
constexpr std::underlying_type_t<Id> raw(Id id) {
  return static_cast<std::underlying_type_t<Id>>(id);
}

/// The id of the item at `index` in its table. The caller has checked the table's size.
template <typename Id>
constexpr Id id_at(std::size_t index) {
  return static_cast<Id>(index);
}

}  // namespace truearc
