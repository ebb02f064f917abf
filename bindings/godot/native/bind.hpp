// Makes methods of functions. Each `bind_*` suits one of the C API's ways to give a result.
#pragma once

#include "bindings/godot/native/convert.hpp"

namespace truearc::godot {

/// Adds a method whose arguments are the first kCount of `Parameters`. `call` is given them, and
/// what it returns is the script's result. If that is nothing, the script gets true.
template <std::size_t kCount, typename... Parameters>
void bind_first(const char* name, auto call) {
  using Types = std::tuple<std::remove_cvref_t<Parameters>...>;
  add_method(name, kCount, [call](Arguments arguments) {
    return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      [[maybe_unused]] Reader reader;
      const auto invoke = [&] {
        return call(reader.read<std::tuple_element_t<kIndex, Types>>(*arguments[kIndex])...);
      };
      if constexpr (std::is_void_v<decltype(invoke())>) {
        invoke();
        return Variant(true);
      } else {
        return to_variant(invoke());
      }
    }
    (std::make_index_sequence<kCount>{});
  });
}

/// For a function that returns its result, and throws if it fails.
template <typename Result, typename... Parameters>
void bind_plain(const char* name, Result (*function)(Parameters...)) {
  bind_first<sizeof...(Parameters), Parameters...>(name, function);
}

/// For one that returns only a status.
template <typename... Parameters>
void bind_action(const char* name, truearc_status (*function)(Parameters...)) {
  bind_first<sizeof...(Parameters), Parameters...>(
      name, [function](auto... arguments) { check(function(arguments...)); });
}

/// What the parameter points to that is kPlace from the end, where the last is 1.
template <std::size_t kPlace, typename... Parameters>
using PointeeFromEnd = std::remove_pointer_t<
    std::tuple_element_t<sizeof...(Parameters) - kPlace, std::tuple<Parameters...>>>;

/// For one that ends with `Result* result`.
template <typename... Parameters>
void bind_result(const char* name, truearc_status (*function)(Parameters...)) {
  bind_first<sizeof...(Parameters) - 1, Parameters...>(name, [function](auto... arguments) {
    PointeeFromEnd<1, Parameters...> result{};
    check(function(arguments..., &result));
    return result;
  });
}

/// For one that ends with `Info* info, size_t info_size`.
template <typename... Parameters>
void bind_info(const char* name, truearc_status (*function)(Parameters...)) {
  bind_first<sizeof...(Parameters) - 2, Parameters...>(name, [function](auto... arguments) {
    PointeeFromEnd<2, Parameters...> info{};
    check(function(arguments..., &info, sizeof info));
    return info;
  });
}

/// For one that ends with `Item* items, size_t item_size, size_t capacity, size_t* count`, and
/// counts all its items whether or not they fit.
template <typename... Parameters>
void bind_list(const char* name, truearc_status (*function)(Parameters...)) {
  using Item = PointeeFromEnd<4, Parameters...>;
  bind_first<sizeof...(Parameters) - 4, Parameters...>(name, [function](auto... arguments) {
    std::size_t count = 0;
    check(function(arguments..., nullptr, sizeof(Item), 0, &count));
    std::vector<Item> items(count);
    check(function(arguments..., items.data(), sizeof(Item), items.size(), &count));
    items.resize(std::min(count, items.size()));
    return items;
  });
}

/// For one that moves the oldest items out of a queue. The script gets them all.
template <typename Owner, typename Item>
void bind_queue(const char* name,
                truearc_status (*function)(Owner*, Item*, std::size_t, std::size_t, std::size_t*)) {
  bind_first<1, Owner*>(name, [function](Owner* owner) {
    std::vector<Item> items;
    std::array<Item, 16> batch{};
    for (std::size_t count = batch.size(); count == batch.size();) {
      check(function(owner, batch.data(), sizeof(Item), batch.size(), &count));
      items.insert(items.end(), batch.begin(), batch.begin() + static_cast<std::ptrdiff_t>(count));
    }
    return items;
  });
}

/// For one that ends with `void* bytes, size_t capacity, size_t* size`.
template <typename Owner>
void bind_bytes(const char* name,
                truearc_status (*function)(Owner*, void*, std::size_t, std::size_t*)) {
  bind_first<1, Owner*>(name, [function](Owner* owner) {
    std::size_t size = 0;
    if (const auto status = function(owner, nullptr, 0, &size); status != TRUEARC_SHORT_BUFFER)
      check(status);
    std::vector<std::uint8_t> bytes(size);
    check(function(owner, bytes.data(), bytes.size(), &size));
    return bytes;
  });
}

}  // namespace truearc::godot
