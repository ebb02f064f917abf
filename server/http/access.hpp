#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace truearc {

/// The headers that access is judged by. An absent one is empty.
struct Credentials {
  std::string host;
  std::optional<std::string> origin;
  std::string authorization;
};

struct Denial {
  int status;
  std::string_view reason;
};

/// Who may use the `/v1` routes, or the viewer's.
struct AccessPolicy {
  bool has_key_file = false;
  std::optional<std::string> secret;
  std::string_view why_closed =
      "a server with a key file needs --secret-file before it will answer this";

  /// With a secret, whoever bears it. With a key file and no secret, nobody. With neither, local
  /// programs but not web pages: a page on another site sends its Origin, and one that has
  /// rebound its own name to this machine sends that name as the Host.
  [[nodiscard]] std::optional<Denial> check(const Credentials& credentials) const;

  friend bool operator==(const AccessPolicy&, const AccessPolicy&) = default;
};

}  // namespace truearc
