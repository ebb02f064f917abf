#include "bindings/godot/native/native_class.hpp"

#include <deque>
#include <vector>

namespace truearc::godot {
namespace {

constexpr const char* kClassName = "TrueArcNative";
constexpr const char* kParentName = "RefCounted";

// Godot's own values, which its interface's header does not have.
constexpr std::int64_t kNotificationPostinitialize = 0;
constexpr GDExtensionInt kNotificationHash = 4023243586;  // Of Object.notification's signature.
constexpr std::uint32_t kUsageNilIsVariant = 1U << 17U;

struct CountedMethod {
  std::size_t argument_count;
  Method call;
};

/// Godot keeps a pointer to each.
std::deque<CountedMethod>& methods() {
  static std::deque<CountedMethod> all;
  return all;
}

/// It has no destructor, since a thread may outlive the library.
struct LastFailure {
  truearc_status status;
  std::array<char, 1024> cause;
};

LastFailure& last_failure() {
  thread_local LastFailure failure{};
  return failure;
}

void note_failure(truearc_status status, std::string_view cause) {
  LastFailure& failure = last_failure() = {status};
  cause.copy(failure.cause.data(), failure.cause.size() - 1);
}

GDExtensionObjectPtr create_instance(void* /*class*/, GDExtensionBool is_notified) {
  GDExtensionObjectPtr object = engine().classdb_construct_object2(StringName(kParentName).get());
  auto* handle = new Handle;
  static constexpr GDExtensionInstanceBindingCallbacks kNoCallbacks{};
  engine().object_set_instance(object, StringName(kClassName).get(), handle);
  engine().object_set_instance_binding(object, engine().library, handle, &kNoCallbacks);
  if (is_notified != 0) {
    // A Variant would count a reference, and free the object as it let go of the last.
    const void* notify = engine().classdb_get_method_bind(
        StringName("Object").get(), StringName("notification").get(), kNotificationHash);
    const bool is_reversed = false;
    const std::array<GDExtensionConstTypePtr, 2> arguments{&kNotificationPostinitialize,
                                                           &is_reversed};
    engine().object_method_bind_ptrcall(notify, object, arguments.data(), nullptr);
  }
  return object;
}

void free_instance(void* /*class*/, GDExtensionClassInstancePtr handle) {
  delete static_cast<Handle*>(handle);
}

// Every argument and result is declared as a Variant, so both of Godot's ways to call pass those.
void call_with_pointers(void* method, GDExtensionClassInstancePtr /*none*/,
                        const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr result) {
  const auto& [count, call] = *static_cast<CountedMethod*>(method);
  Variant value;
  try {
    value = call({reinterpret_cast<const Variant* const*>(arguments), count});
  } catch (const Failure& failure) {
    note_failure(failure.status, failure.what());
  } catch (const BadValue& error) {
    note_failure(TRUEARC_BAD_ARGUMENT, std::string("an argument ") + error.what());
  } catch (const std::exception& error) {
    note_failure(TRUEARC_SYSTEM, error.what());
  }
  *static_cast<Variant*>(result) = value;
}

void call_with_variants(void* method, GDExtensionClassInstancePtr instance,
                        const GDExtensionConstVariantPtr* arguments, GDExtensionInt count,
                        GDExtensionVariantPtr result, GDExtensionCallError* error) {
  const auto expected =
      static_cast<std::int32_t>(static_cast<CountedMethod*>(method)->argument_count);
  if (count == expected) return call_with_pointers(method, instance, arguments, result);
  *error = {count < expected ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                             : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS,
            0, expected};
}

Handle& writable_handle_in(const Variant& instance) {
  GDExtensionObjectPtr object = instance.object();
  void* handle = object == nullptr
                     ? nullptr
                     : engine().object_get_instance_binding(object, engine().library, nullptr);
  if (handle == nullptr) throw BadValue("is no handle");
  return *static_cast<Handle*>(handle);
}

}  // namespace

Variant instance_with(Handle handle) {
  Variant instance = Variant::of_object(create_instance(nullptr, 1));
  writable_handle_in(instance) = std::move(handle);
  return instance;
}

const Handle& handle_in(const Variant& instance) { return writable_handle_in(instance); }

void register_native_class() {
  GDExtensionClassCreationInfo4 info{};
  info.is_exposed = 1;
  info.create_instance_func = create_instance;
  info.free_instance_func = free_instance;
  engine().classdb_register_extension_class4(engine().library, StringName(kClassName).get(),
                                             StringName(kParentName).get(), &info);
  add_method("last_status", 0,
             [](Arguments /*none*/) { return Variant(std::int64_t{last_failure().status}); });
  add_method("last_error", 0,
             [](Arguments /*none*/) { return Variant(last_failure().cause.data()); });
}

void add_method(const char* name, std::size_t argument_count, Method method) {
  const StringName method_name(name);
  const StringName no_name("");
  const String no_hint("");
  GDExtensionPropertyInfo any{GDEXTENSION_VARIANT_TYPE_NIL,
                              no_name.get(),
                              no_name.get(),
                              0,
                              no_hint.get(),
                              kUsageNilIsVariant};
  std::vector arguments(argument_count, any);
  std::vector metadata(argument_count, GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE);
  const GDExtensionClassMethodInfo info{
      .name = method_name.get(),
      .method_userdata = &methods().emplace_back(CountedMethod{argument_count, std::move(method)}),
      .call_func = call_with_variants,
      .ptrcall_func = call_with_pointers,
      .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_STATIC,
      .has_return_value = 1,
      .return_value_info = &any,
      .argument_count = static_cast<std::uint32_t>(argument_count),
      .arguments_info = arguments.data(),
      .arguments_metadata = metadata.data()};
  engine().classdb_register_extension_class_method(engine().library, StringName(kClassName).get(),
                                                   &info);
}

void unregister_native_class() {
  engine().classdb_unregister_extension_class(engine().library, StringName(kClassName).get());
  methods().clear();
}

}  // namespace truearc::godot
