// Between Variants and the C API's values. TRUEARC_NONE is -1, and a null pointer is null.
#pragma once

#include <algorithm>
#include <concepts>
#include <vector>

#include "bindings/godot/native/layouts.hpp"
#include "bindings/godot/native/native_class.hpp"

namespace truearc::godot {

template <typename Struct>
concept HasLayout = requires {
  layout_of(Tag<Struct>{});
};

template <typename Thing>
concept IsHandle = std::constructible_from<Handle, std::in_place_type_t<std::shared_ptr<Thing>>>;

// NOLINTBEGIN(modernize-avoid-c-arrays): the C API's structs have them.

/// Reads the arguments of one call, and owns whatever they point to.
class Reader {
 public:
  template <typename Value>
  Value read(const Variant& from) {
    Value value{};
    read(from, value);
    return value;
  }

 private:
  static void read(const Variant& from, Variant& to) { to = from; }
  static void read(const Variant& from, double& to) { to = from.number(); }

  template <std::integral Integer>
  static void read(const Variant& from, Integer& to) {
    const std::int64_t value = from.integer();
    to = static_cast<Integer>(value);
    if (static_cast<std::int64_t>(to) != value && value != -1) throw BadValue("is out of range");
  }

  static void read(const Variant& from, truearc_vec3& to) {
    const auto [x, y, z] = from.vector3();
    to = {x, y, z};
  }

  static void read(const Variant& from, double (&rotation)[4]) {
    std::ranges::copy(from.quaternion(), rotation);
  }

  static void read(const Variant& from, double (&joints)[TRUEARC_MAX_JOINTS]) {
    if (from.float64s().size() > std::size(joints)) throw BadValue("has too many joints");
    std::ranges::copy(from.float64s(), joints);
  }

  void read(const Variant& from, const char*& to) {
    to = from.is_nil() ? nullptr : keep(from.text())->c_str();
  }

  template <typename Thing>
  requires IsHandle<std::remove_const_t<Thing>>
  static void read(const Variant& from, Thing*& to) {
    if (from.is_nil()) return;
    const auto* handle = std::get_if<std::shared_ptr<std::remove_const_t<Thing>>>(&handle_in(from));
    if (handle == nullptr) throw BadValue("is a handle of the wrong kind");
    to = handle->get();
  }

  template <typename Thing>
  requires(!IsHandle<Thing>) void read(const Variant& from, const Thing*& to) {
    to = from.is_nil() ? nullptr : keep(read<Thing>(from));
  }

  template <HasLayout Struct>
  void read(const Variant& from, Struct& to) {
    const auto layout = layout_of(Tag<Struct>{});
    const auto read_field = [&](const auto& field) {
      if (const auto value = from.find(field.key)) this->read(*value, to.*field.member);
    };
    to = layout.defaults;
    std::apply([&](const auto&... fields) { (read_field(fields), ...); }, layout.fields);
  }

  template <typename Item>
  void read(const Variant& from, std::vector<Item>& to) {
    if (!from.is_array()) throw BadValue("is not an array");
    for (std::int64_t index = 0, size = from.call("size").integer(); index < size; ++index)
      to.push_back(read<Item>(from.call("get", Variant(index))));
  }

  template <typename Thing>
  const Thing* keep(Thing thing) {
    const auto kept = std::make_shared<Thing>(std::move(thing));
    kept_.push_back(kept);
    return kept.get();
  }

  std::vector<std::shared_ptr<void>> kept_;
};

inline Vector3 to_godot(const truearc_vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

inline Variant to_variant(const Variant& value) { return value; }
inline Variant to_variant(double value) { return Variant(value); }
inline Variant to_variant(const char* text) { return Variant(text == nullptr ? "" : text); }
inline Variant to_variant(const truearc_vec3& v) { return Variant(to_godot(v)); }
inline Variant to_variant(const std::vector<std::uint8_t>& bytes) { return Variant(bytes); }
inline Variant to_variant(const double (&joints)[TRUEARC_MAX_JOINTS]) {
  return Variant(std::span<const double>(joints));
}

template <std::integral Integer>
Variant to_variant(Integer value) {
  const bool is_none = std::same_as<Integer, std::uint32_t> && value == static_cast<Integer>(-1);
  return Variant(is_none ? -1 : static_cast<std::int64_t>(value));
}

inline Variant to_variant(const double (&rotation)[4]) {
  Quaternion rounded{};
  std::ranges::transform(rotation, rounded.begin(), [](double x) { return static_cast<float>(x); });
  return Variant(rounded);
}

// NOLINTEND(modernize-avoid-c-arrays)

// A handle that is turned into a Variant is owned by that.
inline Variant own(auto* handle, auto destroy) {
  return instance_with(std::shared_ptr<std::remove_pointer_t<decltype(handle)>>(handle, destroy));
}
inline Variant to_variant(truearc_game* game) { return own(game, truearc_game_destroy); }
inline Variant to_variant(truearc_builder* builder) {
  return own(builder, truearc_builder_destroy);
}
inline Variant to_variant(truearc_match* match) { return own(match, truearc_match_destroy); }
inline Variant to_variant(truearc_client* client) { return own(client, truearc_client_destroy); }
inline Variant to_variant(truearc_server* server) { return own(server, truearc_server_destroy); }

template <HasLayout Struct>
Variant to_variant(const Struct& from) {
  Variant to = Variant::empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
  std::apply(
      [&](const auto&... field) { (to.set(field.key, to_variant(from.*field.member)), ...); },
      layout_of(Tag<Struct>{}).fields);
  if constexpr (std::same_as<Struct, truearc_event>) {
    const auto& [position, velocity] = std::tie(from.position, from.velocity);
    const std::array motion{position.x, position.y, position.z, velocity.x, velocity.y, velocity.z};
    to.set("motion", Variant(std::span<const double>(motion)));
    to.set("parts", Variant(std::span(from.parts).first(from.part_count)));
  }
  return to;
}

template <typename Item>
Variant to_variant(const std::vector<Item>& items) {
  Variant array = Variant::empty(GDEXTENSION_VARIANT_TYPE_ARRAY);
  for (const Item& item : items) array.call("append", to_variant(item));
  return array;
}

}  // namespace truearc::godot
