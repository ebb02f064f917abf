#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "sim/flight/launch.hpp"
#include "sim/math/time.hpp"

/// The messages of client.fbs as plain structs. The schema says what each field means.
namespace truearc {

/// Times on the wire lie within this of zero, about 73 years, so their sums cannot overflow.
inline constexpr Duration kMaxWireTime{std::int64_t{1} << 61};
inline constexpr std::size_t kMaxPosesPerInput = 8;

enum class RequestId : std::uint32_t {};

struct Pose {
  Vec3 eye;
  double yaw = 0;

  friend bool operator==(const Pose&, const Pose&) = default;
};

struct Input {
  Instant clock{};
  std::uint32_t epoch = 0;
  std::uint32_t last_pose = 0;
  std::vector<Pose> poses;
  std::optional<Launch> aim;

  friend bool operator==(const Input&, const Input&) = default;
};

struct Fire {
  RequestId request{};
  Launch launch;
  Instant fire_time{};

  friend bool operator==(const Fire&, const Fire&) = default;
};

using ClientMessage = std::variant<Input, Fire>;

}  // namespace truearc
