#pragma once

#include <vector>

#include "client-sim/client/client.hpp"

namespace truearc {

/// Notices when something that arcs meet has moved: a mover, or a target that is an obstacle.
class MotionWatch {
 public:
  /// Whether one of those that the client shows has come, gone or moved since the last call.
  [[nodiscard]] bool has_seen_motion(const RoomClient& client);

 private:
  std::vector<ObjectMove> movers_;
  std::vector<SeenTarget> obstacles_;
};

}  // namespace truearc
