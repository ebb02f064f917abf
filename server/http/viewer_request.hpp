#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "server/inspect/room_inspector.hpp"

namespace truearc {

/// Returns `text` if it is JSON. Otherwise it throws an InputError that calls the text `what`.
std::string_view require_json(std::string_view text, std::string_view what);

/// The JSON body of a request to one of the viewer's routes. Each reader throws an InputError that
/// names its key, if the value is missing or wrong.
class ViewerRequest {
 public:
  /// The body must be an object, with no other keys than these.
  ViewerRequest(std::string_view body, std::initializer_list<std::string_view> keys);

  [[nodiscard]] bool has(const char* key) const { return json_.contains(key); }
  [[nodiscard]] std::string text(const char* key) const;
  [[nodiscard]] std::uint64_t count(const char* key) const;
  /// False if the key is missing.
  [[nodiscard]] bool flag(const char* key) const;
  [[nodiscard]] double metres(const char* key, double least, double most) const;
  /// Rounded as a launch is on the wire.
  [[nodiscard]] Vec3 vector(const char* key) const;

  /// The key `room`, with the game that this room plays.
  [[nodiscard]] WatchedRoom room(const GameCatalog& games) const;
  /// The key `weapon`, which is a name.
  [[nodiscard]] WeaponId weapon(const Rules& rules) const;
  /// The keys `weapon` and `from`.
  [[nodiscard]] Launch launch(const Rules& rules, const Vec3& direction) const;

 private:
  template <typename Test>
  const nlohmann::json& get(const char* key, std::string_view kind, Test is_right) const;

  nlohmann::json json_;
};

}  // namespace truearc
