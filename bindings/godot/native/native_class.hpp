// TrueArcNative: the one class that the extension registers. Its static methods are the C API's
// functions, and each of its instances owns one of that API's handles.
#pragma once

#include <functional>
#include <memory>
#include <variant>

#include <truearc_server.h>

#include "bindings/godot/native/variant.hpp"

namespace truearc::godot {

using Handle = std::variant<std::monostate, std::shared_ptr<truearc_game>,
                            std::shared_ptr<truearc_builder>, std::shared_ptr<truearc_match>,
                            std::shared_ptr<truearc_client>, std::shared_ptr<truearc_server>>;

/// A new instance, which destroys the handle when the last script lets go of it.
Variant instance_with(Handle handle);
/// Throws BadValue unless it is an instance.
const Handle& handle_in(const Variant& instance);

using Arguments = std::span<const Variant* const>;
/// If it throws, the script gets null, and the cause from `TrueArcNative.last_error()`.
using Method = std::function<Variant(Arguments)>;

void register_native_class();
void add_method(const char* name, std::size_t argument_count, Method method);
void unregister_native_class();

/// A call of the C API has failed.
struct Failure : std::runtime_error {
  explicit Failure(truearc_status code) : runtime_error(truearc_last_error()), status(code) {}
  truearc_status status;
};

inline void check(truearc_status status) {
  if (status != TRUEARC_OK) throw Failure(status);
}

}  // namespace truearc::godot
