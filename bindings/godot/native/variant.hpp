#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

#include "bindings/godot/native/engine.hpp"

namespace truearc::godot {

// Godot's types, as a build with single precision lays them out.
using Vector3 = std::array<float, 3>;
using Quaternion = std::array<float, 4>;

/// A script has passed a value of the wrong type.
struct BadValue : std::runtime_error {
  using runtime_error::runtime_error;
};

/// Owns a String or a StringName, each of which is one pointer.
template <GDExtensionVariantType kType>
class Text {
 public:
  explicit Text(const char* utf8) {
    (kType == GDEXTENSION_VARIANT_TYPE_STRING
         ? engine().string_new_with_utf8_chars
         : engine().string_name_new_with_utf8_chars)(get(), utf8);
  }
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;
  ~Text() { engine().variant_get_ptr_destructor(kType)(get()); }

  [[nodiscard]] void* get() const { return &data_; }

 private:
  mutable void* data_ = nullptr;
};
using String = Text<GDEXTENSION_VARIANT_TYPE_STRING>;
using StringName = Text<GDEXTENSION_VARIANT_TYPE_STRING_NAME>;

/// Owns one of Godot's Variants. Each getter throws BadValue if it holds another type.
class Variant {
 public:
  Variant() = default;
  explicit Variant(bool value);
  explicit Variant(std::int64_t value);
  explicit Variant(double value);
  explicit Variant(const char* utf8);
  explicit Variant(Vector3 value);
  explicit Variant(Quaternion value);
  explicit Variant(std::span<const std::uint8_t> items);
  explicit Variant(std::span<const double> items);
  explicit Variant(std::span<const Vector3> items);
  static Variant of_object(GDExtensionObjectPtr object);
  static Variant empty(GDExtensionVariantType type);

  Variant(const Variant& other) { engine().variant_new_copy(this, &other); }
  Variant& operator=(Variant other) {
    data_.swap(other.data_);
    return *this;
  }
  ~Variant() { engine().variant_destroy(this); }

  [[nodiscard]] bool is_nil() const { return type() == GDEXTENSION_VARIANT_TYPE_NIL; }
  /// A packed one counts too.
  [[nodiscard]] bool is_array() const { return type() >= GDEXTENSION_VARIANT_TYPE_ARRAY; }
  /// It takes a bool too.
  [[nodiscard]] std::int64_t integer() const;
  /// It takes an int too.
  [[nodiscard]] double number() const;
  /// Of a String or a StringName.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] Vector3 vector3() const;
  [[nodiscard]] Quaternion quaternion() const;
  /// Null for an object that has been freed.
  [[nodiscard]] GDExtensionObjectPtr object() const;

  // A packed array's items, which are valid while it lives unchanged.
  [[nodiscard]] std::span<const std::uint8_t> bytes() const;
  [[nodiscard]] std::span<const std::uint32_t> int32s() const;
  [[nodiscard]] std::span<const double> float64s() const;
  [[nodiscard]] std::span<const Vector3> vector3s() const;

  /// Of a Dictionary.
  [[nodiscard]] std::optional<Variant> find(const char* key) const;
  void set(const char* key, const Variant& value);

  /// Calls one of its methods, with one argument or none.
  Variant call(const char* method, const Variant& argument) const;
  [[nodiscard]] Variant call(const char* method) const { return call(method, {}); }

 private:
  Variant(GDExtensionVariantType type, void* value);
  [[nodiscard]] GDExtensionVariantType type() const { return engine().variant_get_type(this); }
  /// Where it keeps its value.
  [[nodiscard]] void* value(GDExtensionVariantType wanted) const;
  template <typename Item>
  [[nodiscard]] std::span<const Item> items(GDExtensionVariantType wanted, auto address_of) const;
  template <typename Item>
  void pack(GDExtensionVariantType array, std::span<const Item> from, auto address_of);

  mutable std::array<std::uint64_t, 3> data_{};  ///< All zero is nil.
};

}  // namespace truearc::godot
