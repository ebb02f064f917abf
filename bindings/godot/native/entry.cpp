#include "bindings/godot/native/methods.hpp"
#include "bindings/godot/native/native_class.hpp"

#ifdef _WIN32
#define TRUEARC_GODOT_API __declspec(dllexport)
#else
#define TRUEARC_GODOT_API __attribute__((visibility("default")))
#endif

/// The entry symbol that truearc.gdextension names.
extern "C" TRUEARC_GODOT_API GDExtensionBool
truearc_godot_init(GDExtensionInterfaceGetProcAddress get_address,
                   GDExtensionClassLibraryPtr library, GDExtensionInitialization* initialization) {
  using namespace truearc::godot;
  initialization->minimum_initialization_level = GDEXTENSION_INITIALIZATION_SCENE;
  initialization->initialize = [](void* /*user*/, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    register_native_class();
    add_methods();
  };
  initialization->deinitialize = [](void* /*user*/, GDExtensionInitializationLevel level) {
    if (level == GDEXTENSION_INITIALIZATION_SCENE) unregister_native_class();
  };
  return open_engine(get_address, library) ? 1 : 0;
}
