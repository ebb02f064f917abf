#include "bindings/godot/native/variant.hpp"

#include <algorithm>

namespace truearc::godot {

Variant::Variant(GDExtensionVariantType type, void* value) {
  engine().get_variant_from_type_constructor(type)(this, value);
}

Variant::Variant(bool value) : Variant(GDEXTENSION_VARIANT_TYPE_BOOL, &value) {}
Variant::Variant(std::int64_t value) : Variant(GDEXTENSION_VARIANT_TYPE_INT, &value) {}
Variant::Variant(double value) : Variant(GDEXTENSION_VARIANT_TYPE_FLOAT, &value) {}
Variant::Variant(const char* utf8) : Variant(GDEXTENSION_VARIANT_TYPE_STRING, String(utf8).get()) {}
Variant::Variant(Vector3 value) : Variant(GDEXTENSION_VARIANT_TYPE_VECTOR3, &value) {}
Variant::Variant(Quaternion value) : Variant(GDEXTENSION_VARIANT_TYPE_QUATERNION, &value) {}

Variant Variant::of_object(GDExtensionObjectPtr object) {
  return {GDEXTENSION_VARIANT_TYPE_OBJECT, &object};
}

Variant Variant::empty(GDExtensionVariantType type) {
  Variant made;
  GDExtensionCallError error{};
  engine().variant_construct(type, &made, nullptr, 0, &error);
  return made;
}

void* Variant::value(GDExtensionVariantType wanted) const {
  if (type() != wanted) throw BadValue("has the wrong type");
  return engine().variant_get_ptr_internal_getter(wanted)(&data_);
}

template <typename Item>
std::span<const Item> Variant::items(GDExtensionVariantType wanted, auto address_of) const {
  const void* array = value(wanted);
  const auto size = static_cast<std::size_t>(call("size").integer());
  if (size == 0) return {};
  return {static_cast<const Item*>(static_cast<const void*>(address_of(array, 0))), size};
}

// A new array shares its items with no other, so they may be written in place.
template <typename Item>
void Variant::pack(GDExtensionVariantType array, std::span<const Item> from, auto address_of) {
  *this = empty(array);
  call("resize", Variant(static_cast<std::int64_t>(from.size())));
  const std::span<const Item> to = items<Item>(array, address_of);
  if (to.size() != from.size()) throw std::bad_alloc();
  std::ranges::copy(from, const_cast<Item*>(to.data()));
}

Variant::Variant(std::span<const std::uint8_t> items) {
  pack(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY, items,
       engine().packed_byte_array_operator_index_const);
}

Variant::Variant(std::span<const double> items) {
  pack(GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT64_ARRAY, items,
       engine().packed_float64_array_operator_index_const);
}

Variant::Variant(std::span<const Vector3> items) {
  pack(GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY, items,
       engine().packed_vector3_array_operator_index_const);
}

std::span<const std::uint8_t> Variant::bytes() const {
  return items<std::uint8_t>(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY,
                             engine().packed_byte_array_operator_index_const);
}

std::span<const std::uint32_t> Variant::int32s() const {
  return items<std::uint32_t>(GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY,
                              engine().packed_int32_array_operator_index_const);
}

std::span<const double> Variant::float64s() const {
  return items<double>(GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT64_ARRAY,
                       engine().packed_float64_array_operator_index_const);
}

std::span<const Vector3> Variant::vector3s() const {
  return items<Vector3>(GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY,
                        engine().packed_vector3_array_operator_index_const);
}

std::int64_t Variant::integer() const {
  if (type() == GDEXTENSION_VARIANT_TYPE_BOOL) return *static_cast<bool*>(value(type())) ? 1 : 0;
  return *static_cast<std::int64_t*>(value(GDEXTENSION_VARIANT_TYPE_INT));
}

double Variant::number() const {
  if (type() == GDEXTENSION_VARIANT_TYPE_INT) return static_cast<double>(integer());
  return *static_cast<double*>(value(GDEXTENSION_VARIANT_TYPE_FLOAT));
}

std::string Variant::text() const {
  // A StringName has the methods of a String, and they return Strings.
  const Variant string = type() == GDEXTENSION_VARIANT_TYPE_STRING_NAME
                             ? call("substr", Variant(std::int64_t{0}))
                             : *this;
  const void* characters = string.value(GDEXTENSION_VARIANT_TYPE_STRING);
  std::string utf8(engine().string_to_utf8_chars(characters, nullptr, 0), 0);
  engine().string_to_utf8_chars(characters, utf8.data(), std::ssize(utf8));
  return utf8;
}

Vector3 Variant::vector3() const {
  return *static_cast<Vector3*>(value(GDEXTENSION_VARIANT_TYPE_VECTOR3));
}

Quaternion Variant::quaternion() const {
  return *static_cast<Quaternion*>(value(GDEXTENSION_VARIANT_TYPE_QUATERNION));
}

GDExtensionObjectPtr Variant::object() const {
  if (type() != GDEXTENSION_VARIANT_TYPE_OBJECT) throw BadValue("is no object");
  return engine().object_get_instance_from_id(engine().variant_get_object_instance_id(this));
}

std::optional<Variant> Variant::find(const char* key) const {
  if (type() != GDEXTENSION_VARIANT_TYPE_DICTIONARY) throw BadValue("is no dictionary");
  const Variant name(key);
  Variant found;
  GDExtensionBool is_there = 0;
  engine().variant_get_keyed(this, &name, &found, &is_there);
  return is_there != 0 ? std::optional(found) : std::nullopt;
}

void Variant::set(const char* key, const Variant& value) {
  const Variant name(key);
  GDExtensionBool is_valid = 0;
  engine().variant_set_keyed(this, &name, &value, &is_valid);
}

Variant Variant::call(const char* method, const Variant& argument) const {
  const std::array<GDExtensionConstVariantPtr, 1> arguments{&argument};
  Variant result;
  GDExtensionCallError error{};
  engine().variant_call(&data_, StringName(method).get(), arguments.data(),
                        argument.is_nil() ? 0 : 1, &result, &error);
  if (error.error != GDEXTENSION_CALL_OK) throw BadValue(std::string("has no method ") + method);
  return result;
}

}  // namespace truearc::godot
