#include "tests/bench/embree_loop.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include "sim/flight/forces.hpp"

namespace truearc {
namespace {

constexpr std::size_t kLanes = 16;
constexpr float kTick = 1.0F / 60;

using Column = std::array<float, kLanes>;
using Columns = std::array<Column, 3>;

enum class Casting : std::uint8_t { kSingly, kByEight, kBySixteen };

class EmbreeLoop final : public Contestant {
 public:
  EmbreeLoop(const Rounds& rounds, const EmbreeScene& scene)
      : rounds_(rounds),
        scene_(scene),
        groups_((rounds.live + kLanes - 1) / kLanes),
        speed_(static_cast<float>(rounds.weapon().impulse / rounds.weapon().mass)),
        gravity_(static_cast<float>(rounds.rules.air.gravity.y)),
        lifetime_(static_cast<int>(std::lround(rounds.weapon().usual_lifetime() / kTick))) {
    const Forces forces = forces_on(rounds.weapon(), rounds.rules.air);
    rows_per_speed_ = static_cast<float>(forces.rows_per_speed);
    for (std::size_t row = 0; row <= kLastDragRow; ++row) {
      drag_[row] = static_cast<float>(forces.quadratic * (*forces.table)[row].cd);
      drag_slope_[row] = static_cast<float>(forces.quadratic * (*forces.table)[row].slope);
    }
    ramp_up();
  }

  std::uint64_t tick() override {
    hits_.clear();
    const std::size_t groups = (rounds_.live_after(++ticks_) + kLanes - 1) / kLanes;
    for (Group& group : std::span(groups_).first(groups)) {
      refill(group);
      step(group);
      cast();
      take_hits(group);
    }
    return hits_.size();
  }

 private:
  struct alignas(64) Group {
    Columns position;
    Columns velocity;
    std::array<int, kLanes> ticks_left;
  };
  struct Hit {
    std::array<float, 3> position;
    std::array<float, 3> velocity;
    std::array<float, 3> normal;
    unsigned triangle;
  };

  // The ways of casting take the ramp's ticks in turn, and are judged by its last part.
  void ramp_up() {
    constexpr std::size_t kWays = 3;
    std::array<double, kWays> quickest{kInfinity, kInfinity, kInfinity};
    while (ticks_ <= Rounds::kRampTicks) {
      const std::size_t way = ticks_ % kWays;
      casting_ = static_cast<Casting>(way);
      const double seconds =
          seconds_for([this] { tick(); }) / static_cast<double>(rounds_.live_after(ticks_));
      if (ticks_ > Rounds::kRampTicks * 2 / 3) quickest[way] = std::min(quickest[way], seconds);
    }
    casting_ = static_cast<Casting>(std::ranges::min_element(quickest) - quickest.begin());
  }

  void refill(Group& group) {
    unsigned ended = 0;
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      ended |= (group.ticks_left[lane] == 0 ? 1U : 0U) << lane;
    for (; ended != 0; ended &= ended - 1) {
      const int lane = std::countr_zero(ended);
      const auto& [from, direction] = rounds_.aims[next_aim_];
      if (++next_aim_ == rounds_.aims.size()) next_aim_ = 0;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        group.position[axis][lane] = from[axis];
        group.velocity[axis][lane] = direction[axis] * speed_;
      }
      group.ticks_left[lane] = lifetime_;
    }
  }

  /// The velocity after `time`, with the drag that `pace` meets.
  [[nodiscard]] Columns slowed(const Columns& velocity, const Columns& pace, float time) const {
    Columns after;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const float speed = std::sqrt(pace[0][lane] * pace[0][lane] + pace[1][lane] * pace[1][lane] +
                                    pace[2][lane] * pace[2][lane]);
      const float place = speed * rows_per_speed_;
      const int row = static_cast<int>(place);
      const float loss =
          (drag_[row] + drag_slope_[row] * (place - static_cast<float>(row))) * speed * time;
      after[0][lane] = velocity[0][lane] - pace[0][lane] * loss;
      after[1][lane] = velocity[1][lane] - pace[1][lane] * loss + gravity_ * time;
      after[2][lane] = velocity[2][lane] - pace[2][lane] * loss;
    }
    return after;
  }

  void step(Group& group) {
    const Columns midway = slowed(group.velocity, group.velocity, kTick / 2);
    group.velocity = slowed(group.velocity, midway, kTick);
    RTCRay16& ray = rays_.ray;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      group.position[0][lane] =
          (ray.org_x[lane] = group.position[0][lane]) + (ray.dir_x[lane] = midway[0][lane] * kTick);
      group.position[1][lane] =
          (ray.org_y[lane] = group.position[1][lane]) + (ray.dir_y[lane] = midway[1][lane] * kTick);
      group.position[2][lane] =
          (ray.org_z[lane] = group.position[2][lane]) + (ray.dir_z[lane] = midway[2][lane] * kTick);
      --group.ticks_left[lane];
      ray.tfar[lane] = 1;
      ray.mask[lane] = ~0U;
      rays_.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
    }
  }

  void cast() {
    if (casting_ == Casting::kBySixteen) return scene_.cast(rays_);
    for (std::size_t lane = 0; lane < kLanes; lane += casting_ == Casting::kByEight ? 8 : 1) {
      casting_ == Casting::kByEight ? cast_eight(lane) : cast_one(lane);
    }
  }

  // Both packets are rows of lanes, in the same order, and so are copied a row at a time.
  void cast_eight(std::size_t first) {
    constexpr std::size_t kRows = sizeof(RTCRayHit8) / sizeof(float) / 8;
    constexpr std::size_t kRowBytes = 8 * sizeof(float);
    RTCRayHit8 packet;
    auto* const narrow = reinterpret_cast<std::byte*>(&packet);
    auto* const wide = reinterpret_cast<std::byte*>(&rays_) + first * sizeof(float);
    for (std::size_t row = 0; row < kRows; ++row)
      std::memcpy(narrow + row * kRowBytes, wide + 2 * row * kRowBytes, kRowBytes);
    scene_.cast(packet);
    for (std::size_t row = 0; row < kRows; ++row)
      std::memcpy(wide + 2 * row * kRowBytes, narrow + row * kRowBytes, kRowBytes);
  }

  void cast_one(std::size_t lane) {
    auto& [ray, hit] = rays_;
    RTCRayHit query;
    query.ray = {ray.org_x[lane],
                 ray.org_y[lane],
                 ray.org_z[lane],
                 0,
                 ray.dir_x[lane],
                 ray.dir_y[lane],
                 ray.dir_z[lane],
                 0,
                 1,
                 ~0U};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    scene_.cast(query);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return;
    ray.tfar[lane] = query.ray.tfar;
    hit.geomID[lane] = query.hit.geomID;
    hit.primID[lane] = query.hit.primID;
    hit.Ng_x[lane] = query.hit.Ng_x;
    hit.Ng_y[lane] = query.hit.Ng_y;
    hit.Ng_z[lane] = query.hit.Ng_z;
  }

  void take_hits(Group& group) {
    const auto& [ray, hit] = rays_;
    unsigned struck = 0;
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      struck |= (hit.geomID[lane] != RTC_INVALID_GEOMETRY_ID ? 1U : 0U) << lane;
    for (; struck != 0; struck &= struck - 1) {
      const int lane = std::countr_zero(struck);
      const float share = ray.tfar[lane];
      const std::array normal{hit.Ng_x[lane], hit.Ng_y[lane], hit.Ng_z[lane]};
      const float scale =
          1 / std::sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
      hits_.push_back(
          {{ray.org_x[lane] + ray.dir_x[lane] * share, ray.org_y[lane] + ray.dir_y[lane] * share,
            ray.org_z[lane] + ray.dir_z[lane] * share},
           {group.velocity[0][lane], group.velocity[1][lane], group.velocity[2][lane]},
           {normal[0] * scale, normal[1] * scale, normal[2] * scale},
           hit.primID[lane]});
      group.ticks_left[lane] = 0;
    }
  }

  RTCRayHit16 rays_{};
  const Rounds& rounds_;
  const EmbreeScene& scene_;
  std::vector<Group> groups_;
  std::vector<Hit> hits_;
  float speed_;
  float gravity_;
  int lifetime_;  ///< In ticks.
  float rows_per_speed_ = 0;
  std::array<float, kLastDragRow + 1> drag_{};
  std::array<float, kLastDragRow + 1> drag_slope_{};
  Casting casting_{};
  std::size_t ticks_ = 0;
  std::size_t next_aim_ = 0;
};

}  // namespace

Side embree_loop(const Rounds& rounds, const EmbreeScene& scene) {
  return {[&] { return std::make_unique<EmbreeLoop>(rounds, scene); }, rounds.live};
}

}  // namespace truearc
