#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "sim/math/bytes.hpp"
#include "sim/math/types.hpp"

/// The bytes of a saved state: little-endian numbers, field by field, so that no struct's layout is
/// stored. A struct joins in by listing its fields, in a `fields_of` that serves both directions.
namespace truearc {

static_assert(std::endian::native == std::endian::little);

template <typename T, typename Plain>
concept MaybeConst = std::same_as<const T, const Plain>;
template <typename T>
concept Number = std::is_arithmetic_v<T> || std::is_enum_v<T>;

auto fields_of(MaybeConst<Vec3> auto& v) { return std::tie(v.x, v.y, v.z); }

auto fields_of(MaybeConst<Bounds> auto& box) { return std::tie(box.min, box.max); }

class StateWriter {
 public:
  /// It appends to `bytes`.
  explicit StateWriter(std::vector<std::byte>& bytes) : bytes_(bytes) {}

  template <typename... Fields>
  void operator()(const Fields&... fields) {
    (put(fields), ...);
  }
  void count(std::size_t items) { put(static_cast<std::uint32_t>(items)); }
  template <typename Items>
  void list(const Items& items) {
    count(items.size());
    for (const auto& item : items) put(item);
  }
  /// The same, at one copy, for items that have no padding.
  template <typename Item>
  void array(const std::vector<Item>& items) {
    count(items.size());
    const Bytes more = std::as_bytes(std::span(items));
    bytes_.resize(bytes_.size() + more.size());
    ByteWriter(std::span(bytes_).last(more.size())).bytes(more);
  }

 private:
  template <typename Field>
  void put(const Field& field) {
    if constexpr (Number<Field>) {
      bytes_.resize(bytes_.size() + sizeof field);
      std::memcpy(&bytes_[bytes_.size() - sizeof field], &field, sizeof field);
    } else {
      std::apply(*this, fields_of(field));
    }
  }
  void put(Duration time) { put(std::int64_t{time.count()}); }
  void put(const std::string& text) { list(text); }
  template <typename Item>
  void put(const std::vector<Item>& items) {
    list(items);
  }
  template <typename Item, std::size_t kCount>
  void put(const std::array<Item, kCount>& items) {
    std::apply(*this, items);
  }
  template <typename First, typename Second>
  void put(const std::pair<First, Second>& pair) {
    std::apply(*this, pair);
  }
  template <typename Item>
  void put(const std::optional<Item>& item) {
    put(item.has_value());
    if (item) put(*item);
  }

  std::vector<std::byte>& bytes_;
};

struct BadState : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws BadState at the first fault.
class StateReader {
 public:
  explicit StateReader(Bytes bytes) : reader_(bytes) {}

  template <typename... Fields>
  void operator()(Fields&... fields) {
    (get(fields), ...);
  }
  template <typename Field>
  [[nodiscard]] Field next() {
    Field field{};
    get(field);
    return field;
  }
  /// Every item takes a byte at least, so no count asks for much more memory than the state's own.
  [[nodiscard]] std::size_t count(std::size_t most = SIZE_MAX) {
    const std::size_t items = next<std::uint32_t>();
    require(items <= std::min(most, reader_.rest().size()), "a list is too long");
    return items;
  }
  /// Reads a list of items that were stored as they lie in memory.
  template <typename Item>
  [[nodiscard]] std::vector<Item> array() {
    const Bytes bytes = take(count() * sizeof(Item));
    std::vector<Item> items(bytes.size() / sizeof(Item));
    ByteWriter(std::as_writable_bytes(std::span(items))).bytes(bytes);
    return items;
  }

  void finish() const { require(reader_.rest().empty(), "it has bytes left over"); }

  static void require(bool holds, const char* fault) {
    if (!holds) throw BadState(fault);
  }

 private:
  Bytes take(std::size_t size) {
    const Bytes bytes = reader_.bytes(size);
    require(reader_.ok(), "it ends too soon");
    return bytes;
  }
  template <typename Field>
  void get(Field& field) {
    if constexpr (Number<Field>) {
      std::memcpy(&field, take(sizeof field).data(), sizeof field);
      if constexpr (std::floating_point<Field>) require(!std::isnan(field), "it holds a NaN");
    } else {
      std::apply(*this, fields_of(field));
    }
  }
  void get(bool& flag) { flag = next<std::uint8_t>() != 0; }
  void get(Duration& time) { time = Duration{next<std::int64_t>()}; }
  void get(std::string& text) { get_list(text); }
  template <typename Item>
  void get(std::vector<Item>& items) {
    get_list(items);
  }
  template <typename Item, std::size_t kCount>
  void get(std::array<Item, kCount>& items) {
    std::apply(*this, items);
  }
  template <typename First, typename Second>
  void get(std::pair<First, Second>& pair) {
    std::apply(*this, pair);
  }
  template <typename Item>
  void get(std::optional<Item>& item) {
    item = next<bool>() ? std::optional(next<Item>()) : std::nullopt;
  }
  template <typename Items>
  void get_list(Items& items) {
    items.clear();
    for (std::size_t left = count(); left > 0; --left) get(items.emplace_back());
  }
  void get_list(std::string& text) {
    text.resize(count());
    for (char& letter : text) get(letter);
  }

  ByteReader reader_;
};

}  // namespace truearc
