#include "client-sim/bots/motion_watch.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace truearc {
namespace {

std::vector<SeenTarget> obstacles_shown_by(const RoomClient& client) {
  const std::vector<BodyInfo>& bodies = client.bodies();
  if (std::ranges::none_of(bodies, &BodyInfo::is_obstacle)) return {};
  std::vector<SeenTarget> seen = client.targets();
  std::erase_if(seen, [&bodies](const SeenTarget& target) {
    return raw(target.body) >= bodies.size() || !bodies[raw(target.body)].is_obstacle;
  });
  return seen;
}

}  // namespace

bool MotionWatch::has_seen_motion(const RoomClient& client) {
  const auto mover_pose = [](const ObjectMove& move) {
    return std::tie(move.object, move.pose.offset, move.pose.rotation, move.pose.pivot);
  };
  const auto obstacle_pose = [](const SeenTarget& target) {
    return std::tie(target.id, target.body, target.eye, target.rotation, target.animation);
  };
  const auto movers = std::exchange(movers_, client.movers());
  const auto obstacles = std::exchange(obstacles_, obstacles_shown_by(client));
  return !std::ranges::equal(movers, movers_, {}, mover_pose, mover_pose) ||
         !std::ranges::equal(obstacles, obstacles_, {}, obstacle_pose, obstacle_pose);
}

}  // namespace truearc
