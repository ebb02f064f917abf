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
  /// It looks at flights of up to `last_age`.
  Solver(const Rules& rules, const AimProblem& problem, double last_age)
      : problem_(problem),
        rules_(rules.with_only(problem.weapon)),
        previewer_(rules_, empty_),
        last_age_(last_age) {
    rules_.weapons[0].lifetime = last_age;
    const Vec3 gravity = rules.air.gravity * rules_.weapons[0].gravity_scale;
    if (gravity != Vec3{}) up_ = normalized(-gravity);
  }

  /// An age by which even a shot straight up has fallen below the target for good.
  double time_to_come_down() {
    constexpr double kInterval = 0.25;
    constexpr double kMargin = 1.1;  // Wind and the shooter's motion can make another shot longer.
    for (double horizon = 4 * kUsualLifetime;; horizon *= 4) {
      const PreviewOptions options{kInterval, SIZE_MAX, std::min(horizon, last_age_)};
      for (const Motion& point : previewer_.preview(launch_along(up_), options).points) {
        const bool is_sinking = dot(point.velocity - problem_.target_velocity, up_) < 0;
        const bool is_down = is_sinking && dot(miss_of(point), up_) < 0;
        if (is_down && point.age > 0) return std::min(point.age * kMargin, last_age_);
      }
      if (horizon >= last_age_) return last_age_;
    }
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

 private:
  [[nodiscard]] Launch launch_along(const Vec3& direction) const {
    return {{}, problem_.from, direction, problem_.shooter_velocity, problem_.power};
  }

  [[nodiscard]] Vec3 miss_of(const Motion& motion) const {
    return motion.position - (problem_.at + problem_.target_velocity * motion.age);
  }

  /// A fan from straight down to straight up, on four bearings, and the line of sight.
  [[nodiscard]] std::vector<Launch> fan() const {
    const Vec3 sight = problem_.at - problem_.from;
    const bool is_plumb = sight.x == 0 && sight.z == 0;
    const Vec3 ahead = is_plumb ? Vec3{1, 0, 0} : normalized(Vec3{sight.x, 0, sight.z});
    const Vec3 aside{-ahead.z, 0, ahead.x};
    std::vector<Launch> launches{launch_along(sight == Vec3{} ? ahead : sight), launch_along(up_)};
    for (const Vec3& bearing : {ahead, aside, -aside, -ahead}) {
      for (int pitch = -85; pitch <= 85; pitch += bearing == ahead ? 10 : 34) {
        const double angle = math::radians(pitch);
        launches.push_back(launch_along(bearing * math::cos(angle) + Vec3{0, math::sin(angle), 0}));
      }
    }
    return launches;
  }

  /// Whether the target stays well beyond the range of every shot of the fan. Newton's method is
  /// slowest when there is no answer, so this spares it the plain cases.
  [[nodiscard]] bool is_far_beyond(std::span<const Preview> previews) const {
    constexpr double kMargin = 1.25;  // A shot between two of the fan's can go a little further.
    const auto level = [this](const Vec3& point) {
      const Vec3 offset = point - problem_.from;
      return offset - up_ * dot(offset, up_);
    };
    double range = 0;
    for (const Preview& preview : previews) {
      for (const Motion& point : preview.points)
        range = std::max(range, length(level(point.position)));
    }
    const Vec3 last = problem_.at + problem_.target_velocity * last_age_;
    return length(nearest_on_segment({}, level(problem_.at), level(last))) > range * kMargin;
  }

  /// Each shot of the fan, at its nearest approaches: one may pass by on the way up and again on
  /// the way down. Near the top of a steep arc those two are one, so where a shot falls through the
  /// target's height is a start too.
  std::vector<Guess> starts() {
    constexpr std::size_t kPoints = 256;
    const std::vector<Launch> launches = fan();
    const auto previews = previewer_.preview(launches, {last_age_ / kPoints, kPoints + 1});
    std::vector<Guess> guesses;
    if (is_far_beyond(previews)) return guesses;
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
      if (!problem_.is_high) continue;
      const auto is_above = [&](const Motion& point) { return dot(miss_of(point), up_) > 0; };
      const auto below =
          std::ranges::find_if_not(std::ranges::find_if(points, is_above), points.end(), is_above);
      if (below != points.end()) {
        guesses.push_back({normalized(launches[shot].direction), below->age});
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
  Rules rules_;  ///< Of the one weapon.
  World empty_;
  Previewer previewer_;
  double last_age_;
  Vec3 up_{0, 1, 0};
};

/// Most low arcs are short, so the long flights of a weapon with no lifetime are tried only then.
std::optional<Guess> solve(const Rules& rules, const AimProblem& problem) {
  const Weapon& weapon = rules.weapon(problem.weapon);
  if (weapon.is_instant) {
    const Vec3 sight = problem.at - problem.from;
    if (sight == Vec3{} || length(sight) > weapon.range) return std::nullopt;
    return Guess{normalized(sight), 0};
  }
  const double usual = std::min(weapon.usual_lifetime(), weapon.fuse.value_or(kInfinity));
  const bool can_be_lobbed = weapon.longest_lifetime() > weapon.usual_lifetime() &&
                             weapon.tether_stiffness == 0 &&
                             rules.air.gravity * weapon.gravity_scale != Vec3{};
  const auto found = Solver(rules, problem, usual).solve();
  if (!can_be_lobbed || (found && !problem.is_high)) return found;
  const double longest = Solver(rules, problem, kMaxLifetime).time_to_come_down();
  const auto lobbed = longest > usual ? Solver(rules, problem, longest).solve() : std::nullopt;
  return lobbed && (!found || lobbed->age > found->age) ? lobbed : found;
}

}  // namespace

std::optional<AimSolution> solve_aim(const Rules& rules, const World& world,
                                     const AimProblem& problem) {
  const auto found = solve(rules, problem);
  if (!found) return std::nullopt;

  AimSolution solution{found->direction, found->age};
  const Weapon& weapon = rules.weapon(problem.weapon);
  const Vec3 goal = problem.at + problem.target_velocity * found->age;
  Previewer previewer(rules, world);
  const Launch launch{problem.weapon, problem.from, found->direction, problem.shooter_velocity,
                      problem.power};
  for (const Event& event : previewer.preview(launch, {1, 0, found->age}).events) {
    if (!event.contact || !event.is_on_path()) continue;
    // An instant shot is at the goal, and beyond it, at the same age.
    if (weapon.is_instant && dot(event.motion.position - goal, found->direction) > 0) break;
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
  const auto found = solve(rules, {weapon, {0, -sight_height, 0}, {range, 0, 0}});
  if (!found) return std::nullopt;
  const auto [x, y, z] = found->direction;
  return math::atan(y / std::sqrt(x * x + z * z)) / math::radians(1);
}

}  // namespace truearc
