#include "bindings/godot/native/engine.hpp"

namespace truearc::godot {
namespace {

Engine& writable_engine() {
  static Engine functions{};
  return functions;
}

}  // namespace

const Engine& engine() { return writable_engine(); }

bool open_engine(GDExtensionInterfaceGetProcAddress get_address,
                 GDExtensionClassLibraryPtr library) {
  bool has_all = true;
  const auto find = [&]<typename Function>(const char* name, Function& function) {
    function = reinterpret_cast<Function>(get_address(name));
    has_all = has_all && function != nullptr;
  };
  Engine& e = writable_engine();
  e.library = library;
  find("variant_new_copy", e.variant_new_copy);
  find("variant_destroy", e.variant_destroy);
  find("variant_construct", e.variant_construct);
  find("variant_call", e.variant_call);
  find("variant_get_type", e.variant_get_type);
  find("variant_get_keyed", e.variant_get_keyed);
  find("variant_set_keyed", e.variant_set_keyed);
  find("variant_get_object_instance_id", e.variant_get_object_instance_id);
  find("variant_get_ptr_internal_getter", e.variant_get_ptr_internal_getter);
  find("variant_get_ptr_destructor", e.variant_get_ptr_destructor);
  find("get_variant_from_type_constructor", e.get_variant_from_type_constructor);
  find("string_new_with_utf8_chars", e.string_new_with_utf8_chars);
  find("string_to_utf8_chars", e.string_to_utf8_chars);
  find("string_name_new_with_utf8_chars", e.string_name_new_with_utf8_chars);
  find("packed_byte_array_operator_index_const", e.packed_byte_array_operator_index_const);
  find("packed_int32_array_operator_index_const", e.packed_int32_array_operator_index_const);
  find("packed_float64_array_operator_index_const", e.packed_float64_array_operator_index_const);
  find("packed_vector3_array_operator_index_const", e.packed_vector3_array_operator_index_const);
  find("classdb_construct_object2", e.classdb_construct_object2);
  find("classdb_register_extension_class4", e.classdb_register_extension_class4);
  find("classdb_register_extension_class_method", e.classdb_register_extension_class_method);
  find("classdb_unregister_extension_class", e.classdb_unregister_extension_class);
  find("classdb_get_method_bind", e.classdb_get_method_bind);
  find("object_method_bind_ptrcall", e.object_method_bind_ptrcall);
  find("object_set_instance", e.object_set_instance);
  find("object_set_instance_binding", e.object_set_instance_binding);
  find("object_get_instance_binding", e.object_get_instance_binding);
  find("object_get_instance_from_id", e.object_get_instance_from_id);
  return has_all;
}

}  // namespace truearc::godot
