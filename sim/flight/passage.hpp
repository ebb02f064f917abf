#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "sim/flight/poncelet.hpp"
#include "sim/flight/projectile.hpp"

namespace truearc {

/// Materials that one projectile can be inside at once. One more stops it at the `limit`.
inline constexpr std::size_t kMaxOverlappingMaterials = 8;

/// A projectile's way through matter, from the first face that it meets until it is clear or ends.
///
/// It keeps to the line of the leg on which it arrived and takes that line's crossings in order,
/// so it never has to find a face twice or guess where a solid ends. Each call to `advance` does
/// the one thing that is due, and a slow passage can last for many ticks.
class Passage {
 public:
  Passage(const Leg& leg, const Crossing& first);

  [[nodiscard]] double due_age() const { return next_.age; }
  /// Reports what happens at `due_age`, and looks for what follows.
  Outcome advance(const Projectile& projectile);
  /// Where it is at an age before `due_age`.
  [[nodiscard]] Motion at_age(double age) const;

 private:
  struct Waypoint {
    double fraction;
    double speed;
    double age;
  };
  enum class Due : std::uint8_t { kFace, kStandstill, kLifetime };
  struct Solid {
    MaterialId material;
    ObjectId object;  ///< The latest that it entered.
    int depth;        ///< Entries less exits.
  };

  std::optional<StopReason> cross(const Projectile& projectile, const Contact& contact);
  std::optional<StopReason> cross_sheet(const Projectile& projectile, const Contact& contact);
  std::optional<StopReason> enter_solid(const Contact& contact);
  std::optional<StopReason> leave_solid(const Projectile& projectile, const Contact& contact);
  void report(const Projectile& projectile, EventKind kind, const Contact& contact);

  Outcome look_through_air(const Projectile& projectile, const Vec3& normal);
  void look_through_matter(const Projectile& projectile);
  void choose_governing_solid(const Projectile& projectile);

  [[nodiscard]] bool is_in_air() const { return solid_count_ == 0; }
  [[nodiscard]] Solid* find_solid(MaterialId material);
  [[nodiscard]] Waypoint waypoint_after(const Poncelet::Slowed& slowed) const;
  [[nodiscard]] Motion motion_at(const Waypoint& waypoint) const;

  Ray ray_;
  double ray_length_;
  Vec3 arrival_velocity_;
  double arrival_speed_;
  Vec3 reported_velocity_;  ///< As of the last event; the next impulse is measured from it.

  Waypoint here_{};
  Waypoint next_{};
  Due due_ = Due::kFace;
  Crossing face_;  ///< The one that is due, or else the last one crossed.

  std::array<Solid, kMaxOverlappingMaterials> solids_{};  ///< The first one governs.
  std::size_t solid_count_ = 0;
  std::optional<Poncelet> resistance_;
};

}  // namespace truearc
