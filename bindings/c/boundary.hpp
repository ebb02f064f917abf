#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <functional>
#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <truearc.h>

/// What every function of the C API does on the way in and out.
namespace truearc::capi {

/// Unwinds to the boundary, where it becomes the call's status and message.
struct Failure : std::runtime_error {
  Failure(truearc_status code, const std::string& message) : runtime_error(message), status(code) {}
  truearc_status status;
};

[[noreturn, gnu::cold, gnu::noinline]] void fail(truearc_status status, std::string_view message);
/// Fails the call without unwinding, for answers that a game may get every frame.
truearc_status decline(truearc_status status, std::string_view message) noexcept;

inline void require(bool holds, std::string_view problem) {
  if (!holds) fail(TRUEARC_BAD_ARGUMENT, problem);
}
/// NaN is in no range.
double in_range(std::string_view name, double value, double min, double max);

truearc_status run_guarded(truearc_status (*run)(const void* body), const void* body) noexcept;

/// Runs a call's body in the default floating-point mode, and lets no exception out. The body is
/// called through a pointer, so that none of its arithmetic can be moved across the change of mode.
template <typename Body>
truearc_status guarded(const Body& body) {
  const auto run = [](const void* erased) -> truearc_status {
    const Body& typed = *static_cast<const Body*>(erased);
    if constexpr (std::is_void_v<decltype(typed())>) {
      typed();
      return TRUEARC_OK;
    } else {
      return typed();
    }
  };
  return run_guarded(run, &body);
}

void write_log(const truearc_log& log, std::int32_t level, const std::string& line);

[[noreturn, gnu::cold, gnu::noinline]] void fail_on_null(std::string_view name);

template <typename Thing>
Thing& pointee(Thing* pointer, std::string_view name) {
  if (pointer == nullptr) fail_on_null(name);
  return *pointer;
}

template <typename Item>
std::span<Item> span_of(Item* items, std::size_t count, std::string_view name) {
  if (count > 0 && items == nullptr) fail_on_null(name);
  return {items, count};
}

inline std::string_view text_of(const char* text, std::string_view name) {
  return &pointee(text, name);
}

template <typename Value>
void set_if_wanted(Value* destination, Value value) {
  if (destination != nullptr) *destination = value;
}

/// Makes a handle, and leaves null if that fails.
template <typename Handle, typename Maker>
truearc_status create(Handle** handle, const Maker& make) {
  return guarded([&] {
    pointee(handle, "the new handle's pointer") = nullptr;
    *handle = make().release();
  });
}

/// The size that a struct had when it was first released. Specialise it when that struct grows.
template <typename Struct>
inline constexpr std::size_t kFirstSize = sizeof(Struct);
template <>
inline constexpr std::size_t kFirstSize<truearc_air> = offsetof(truearc_air, humidity);
template <>
inline constexpr std::size_t kFirstSize<truearc_material> = offsetof(truearc_material, breaks);
template <>
inline constexpr std::size_t kFirstSize<truearc_weapon> = offsetof(truearc_weapon, navigation);
template <>
inline constexpr std::size_t kFirstSize<truearc_aim> = offsetof(truearc_aim, power);
template <>
inline constexpr std::size_t kFirstSize<truearc_event> = offsetof(truearc_event, serial);
template <>
inline constexpr std::size_t kFirstSize<truearc_client_info> = offsetof(truearc_client_info, cook);
template <>
inline constexpr std::size_t kFirstSize<truearc_weapon_info> = offsetof(truearc_weapon_info, fuse);
template <>
inline constexpr std::size_t kFirstSize<truearc_object_info> = offsetof(truearc_object_info, mover);
template <>
inline constexpr std::size_t kFirstSize<truearc_target> = offsetof(truearc_target, boxes);
template <>
inline constexpr std::size_t kFirstSize<truearc_pose> = offsetof(truearc_pose, animation);
template <>
inline constexpr std::size_t kFirstSize<truearc_notice> = offsetof(truearc_notice, player_state);
template <>
inline constexpr std::size_t kFirstSize<truearc_match_options> = offsetof(truearc_match_options,
                                                                          muted_events);
template <>
inline constexpr std::size_t kFirstSize<truearc_client_options> = offsetof(truearc_client_options,
                                                                           muted_events);

void check_size(std::size_t size, std::size_t first_size, std::string_view name);
/// Refuses a later header's struct that uses a field of which this library knows nothing.
void check_unknown_fields(const void* theirs, std::size_t size, std::size_t known,
                          std::string_view name);

/// Copies a struct of any version. Fields that the caller's lacks are zero.
template <typename Struct>
Struct read_struct(const Struct* theirs, std::string_view name) {
  const auto size = static_cast<std::size_t>(pointee(theirs, name).size);
  check_size(size, kFirstSize<Struct>, name);
  check_unknown_fields(theirs, size, sizeof(Struct), name);
  Struct ours{};
  std::memcpy(&ours, theirs, std::min(size, sizeof ours));
  return ours;
}

/// Copies one entry of an array of any version of a struct. The first entry's `size` is the stride.
template <typename Struct>
Struct read_entry(const Struct* theirs, std::size_t index, std::string_view name) {
  const auto stride = static_cast<std::size_t>(pointee(theirs, name).size);
  check_size(stride, kFirstSize<Struct>, name);
  require(stride % alignof(Struct) == 0, "an array's 'size' is not its struct's sizeof");
  const auto* entry =
      reinterpret_cast<const Struct*>(reinterpret_cast<const std::byte*>(theirs) + index * stride);
  require(entry->size == stride, "every entry of an array must have the same 'size'");
  return read_struct(entry, name);
}

/// Hands back a struct that `read_struct` took, with its results filled in.
template <typename Struct>
void write_back(const Struct& ours, Struct* theirs) {
  std::memcpy(theirs, &ours, std::min<std::size_t>(ours.size, sizeof ours));
}

/// A caller's array of any version of a struct. Fields that ours lacks are left zero.
template <typename Struct>
class OutputArray {
 public:
  OutputArray(Struct* items, std::size_t item_size, std::size_t capacity, std::string_view name)
      : items_(span_of(items, capacity, name).data()), item_size_(item_size), capacity_(capacity) {
    check_size(item_size, kFirstSize<Struct>, name);
  }

  /// Writes as many as fit, and returns how many that was.
  template <typename Items, typename Converter>
  std::size_t fill(const Items& items, Converter convert) {
    const std::size_t count = std::min(std::size(items), capacity_);
    if (item_size_ == sizeof(Struct)) {
      // Each is made where it will lie, with no copy.
      for (std::size_t index = 0; index < count; ++index)
        new (items_ + index) Struct(convert(items[index]));
      return count;
    }
    auto* const bytes = reinterpret_cast<std::byte*>(items_);
    const std::size_t shared = std::min(item_size_, sizeof(Struct));
    for (std::size_t index = 0; index < count; ++index) {
      const Struct ours = convert(items[index]);
      std::memcpy(bytes + index * item_size_, &ours, shared);
      std::memset(bytes + index * item_size_ + shared, 0, item_size_ - shared);
    }
    return count;
  }

 private:
  Struct* items_;
  std::size_t item_size_;
  std::size_t capacity_;
};

template <typename Struct>
void write_struct(const Struct& ours, Struct* theirs, std::size_t size, std::string_view name) {
  OutputArray(theirs, size, 1, name).fill(std::span(&ours, 1), std::identity{});
}

/// Sets `size` whether or not the bytes fit.
truearc_status write_bytes(std::span<const std::byte> ours, void* theirs, std::size_t capacity,
                           std::size_t* size);
std::span<const std::byte> bytes_of(const void* bytes, std::size_t size);

/// Cuts at a whole UTF-8 character if it must, and always terminates.
void copy_text(std::string_view text, std::span<char> destination) noexcept;

/// Results that wait to be read. It keeps its memory, so a steady game allocates nothing.
template <typename Item>
class Unread {
 public:
  void add(const Item& item) { log().push_back(item); }
  /// For appending in place. What has been read goes first, once it is the greater part.
  [[nodiscard]] std::vector<Item>& log() {
    if (2 * first_ > items_.size())
      items_.erase(items_.begin(),
                   items_.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_, 0)));
    return items_;
  }
  [[nodiscard]] std::size_t size() const { return items_.size() - first_; }
  [[nodiscard]] std::span<const Item> items() const { return std::span(items_).subspan(first_); }
  [[nodiscard]] bool is_full() const { return size() >= TRUEARC_MAX_UNREAD; }
  void clear() {
    items_.clear();
    first_ = 0;
  }

  void read(OutputArray<Item> output, std::size_t* count) {
    std::size_t& taken = pointee(count, "count");
    first_ += taken = output.fill(items(), std::identity{});
  }
  void pop(std::size_t count) { first_ += count; }

 private:
  std::vector<Item> items_;
  std::size_t first_ = 0;
};

}  // namespace truearc::capi
