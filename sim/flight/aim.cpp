#include "sim/flight/aim.hpp"

#include <algorithm>
#include <array>

#include "sim/flight/preview.hpp"
#include "sim/math/elementary.hpp"

namespace truearc {
namespace {

constexpr int kMaxIterations = 40;
constexpr double kShortestFlight = 1e-9;
constexpr double kNudge = 1e-6;       // Radians, for the slope of the miss.
constexpr double kLongestTurn = 0.3;  // Radians in one iteration.

struct Guess {
  Vec3 direction;
  double age;
};

/// Newton's method on direction and age, from many starts, since a problem has up to two answers
/// and wind or motion can put them anywhere.
class Solver {
 public:
  Solver(const Rules& rules, const AimProblem& problem)
      : problem_(problem), previewer_(rules, empty_) {
    const Weapon& weapon = rules.weapon(problem.weapon);
    last_age_ = std::min(weapon.lifetime, weapon.fuse.value_or(kInfinity));
  }

  std::optional<Guess> solve() {
    if (last_age_ < kShortestFlight) return std::nullopt;
    std::optional<Guess> best;
    for (const Guess& start : starts()) {
      const auto found = refine(start);
      if (found && (!best || (problem_.is_high ? found->age > best->age : found->age < best->age)))
        best = found;
    }
    return best;
  }

  [[nodiscard]] Launch launch_along(const Vec3& direction) const {
    return {problem_.weapon, problem_.from, direction, problem_.shooter_velocity};
  }

 private:
  [[nodiscard]] Vec3 miss_of(const Motion& motion) const {
    return motion.position - (problem_.at + problem_.target_velocity * motion.age);
  }

  /// A fan from straight down to straight up, on four bearings, and the line of sight.
  [[nodiscard]] std::vector<Launch> fan() const {
    const Vec3 sight = problem_.at - problem_.from;
    const bool is_plumb = sight.x == 0 && sight.z == 0;
    const Vec3 ahead = is_plumb ? Vec3{1, 0, 0} : normalized(Vec3{sight.x, 0, sight.z});
    const Vec3 aside{-ahead.z, 0, ahead.x};
    std::vector<Launch> launches{launch_along(sight == Vec3{} ? ahead : sight)};
    for (const Vec3& bearing : {ahead, aside, -aside, -ahead}) {
      for (int pitch = -85; pitch <= 85; pitch += bearing == ahead ? 10 : 34) {
        const double angle = math::radians(pitch);
        launches.push_back(launch_along(bearing * math::cos(angle) + Vec3{0, math::sin(angle), 0}));
      }
    }
    return launches;
  }

  /// Each shot of the fan, at its nearest approaches: one may pass by on the way up and again on
  /// the way down.
  std::vector<Guess> starts() {
    constexpr std::size_t kPoints = 256;
    const std::vector<Launch> launches = fan();
    const auto previews = previewer_.preview(launches, {last_age_ / kPoints, kPoints + 1});
    std::vector<Guess> guesses;
    for (std::size_t shot = 0; shot < launches.size(); ++shot) {
      const std::vector<Motion>& points = previews[shot].points;
      const auto gap = [&](std::size_t i) {
        return i < points.size() ? length(miss_of(points[i])) : kInfinity;
      };
      for (std::size_t i = 1, taken = 0; i < points.size() && taken < 2; ++i) {
        if ((i > 1 && gap(i) >= gap(i - 1)) || gap(i) > gap(i + 1)) continue;
        guesses.push_back({normalized(launches[shot].direction), points[i].age});
        ++taken;
      }
    }
    return guesses;
  }

  std::optional<Guess> refine(Guess guess) {
    double best_miss = kInfinity;
    for (int iteration = 0, stalls = 0; iteration < kMaxIterations && stalls < 6; ++iteration) {
      const Vec3 up = perpendicular_to(guess.direction);
      const Vec3 side = cross(guess.direction, up);
      const std::array launches{launch_along(guess.direction),
                                launch_along(guess.direction + up * kNudge),
                                launch_along(guess.direction + side * kNudge)};
      const auto flown = previewer_.preview(launches, {guess.age, 2, guess.age});
      const Motion& end = flown[0].points.back();
      const Vec3 miss = miss_of(end);
      if (length(miss) <= kAimTolerance / 100) return guess;
      stalls = length(miss) < 0.99 * best_miss ? 0 : stalls + 1;
      best_miss = std::min(best_miss, length(miss));

      // Cramer's rule, for the step that cancels the miss.
      const Vec3 by_up = (flown[1].points.back().position - end.position) / kNudge;
      const Vec3 by_side = (flown[2].points.back().position - end.position) / kNudge;
      const Vec3 by_age = end.velocity - problem_.target_velocity;
      const Vec3 step = Vec3{dot(miss, cross(by_side, by_age)), dot(miss, cross(by_age, by_up)),
                             dot(miss, cross(by_up, by_side))} /
                        -dot(by_up, cross(by_side, by_age));
      if (length(miss) <= kAimTolerance && (stalls > 0 || !is_finite(step))) return guess;
      if (!is_finite(step)) break;
      const double share =
          kLongestTurn / std::max({std::abs(step.x), std::abs(step.y), kLongestTurn});
      guess.direction = normalized(guess.direction + (up * step.x + side * step.y) * share);
      guess.age = std::clamp(guess.age + step.z * share, guess.age / 16, last_age_);
    }
    return std::nullopt;
  }

  const AimProblem& problem_;
  World empty_;
  Previewer previewer_;
  double last_age_;
};

}  // namespace

std::optional<AimSolution> solve_aim(const Rules& rules, const World& world,
                                     const AimProblem& problem) {
  Solver solver(rules, problem);
  const auto found = solver.solve();
  if (!found) return std::nullopt;

  AimSolution solution{found->direction, found->age};
  const Weapon& weapon = rules.weapon(problem.weapon);
  const Vec3 goal = problem.at + problem.target_velocity * found->age;
  Previewer previewer(rules, world);
  for (const Event& event :
       previewer.preview(solver.launch_along(found->direction), {1, 0, found->age}).events) {
    if (!event.contact) continue;
    // The surface that the goal lies on is no obstacle.
    const double gap = std::abs(dot(goal - event.motion.position, event.contact->normal));
    const double near = weapon.collision_radius() + 10 * kAimTolerance;
    if (gap > near || distance(goal, event.motion.position) > 100 * near) solution.obstacle = event;
    break;
  }
  return solution;
}

std::optional<double> zeroing_angle(const Rules& rules, WeaponId weapon, double range,
                                    double sight_height) {
  const auto found = Solver(rules, {weapon, {0, -sight_height, 0}, {range, 0, 0}}).solve();
  if (!found) return std::nullopt;
  const auto [x, y, z] = found->direction;
  return math::atan(y / std::sqrt(x * x + z * z)) / math::radians(1);
}

}  // namespace truearc
