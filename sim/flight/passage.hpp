#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "sim/flight/body_sweep.hpp"
#include "sim/flight/contact.hpp"
#include "sim/flight/poncelet.hpp"

namespace truearc {

/// Materials and body parts that one projectile can be inside at once. One more stops it at the
/// `limit`.
inline constexpr std::size_t kMaxOverlappingSolids = 12;

/// A projectile's way through matter, from the first surface that it meets until it is clear or
/// ends.
///
/// It keeps to the line of the leg on which it arrived and takes that line's crossings in order,
/// so it never has to find a face twice or guess where a solid ends. Each call to `advance` does
/// the one thing that is due, and a slow passage can last for many ticks.
class Passage {
 public:
  /// `face` is the one that was met, unless it was a target.
  Passage(const Meeting& meeting, const std::optional<Crossing>& face);

  [[nodiscard]] double due_age() const { return next_.age; }
  [[nodiscard]] std::optional<TriangleId> due_face() const;
  /// Reports what happens at `due_age`, and looks for what follows.
  Outcome advance(const Projectile& projectile);
  /// Where it is at an age before `due_age`.
  [[nodiscard]] Motion at_age(double age) const;
  /// Its velocity as of the last event. The next impulse is measured from this.
  [[nodiscard]] const Vec3& reported_velocity() const { return reported_velocity_; }

  // Between ticks.
  void save(StateWriter& out) const;
  [[nodiscard]] static Passage restored(StateReader& in, const Weapon& weapon, const World& world);

 private:
  struct Waypoint {
    double fraction;
    double speed;
    double age;
  };
  enum class Due : std::uint8_t { kFace, kBodyEntry, kBodyExit, kStandstill, kEndOfTime };
  /// One material of the world, or one body part.
  struct Solid {
    Contact source;           ///< Where it was last entered.
    int depth = 1;            ///< Entries less exits.
    double exit = kInfinity;  ///< The fraction at which a body part ends.
  };

  std::optional<StopReason> cross_face(const Projectile& projectile);
  std::optional<StopReason> cross_into_body(const Projectile& projectile);
  std::optional<StopReason> cross_inward(const Projectile& projectile);
  std::optional<StopReason> cross_sheet(const Projectile& projectile);
  std::optional<StopReason> enter_solid(const Projectile& projectile);
  void leave(const Projectile& projectile, Solid& solid);
  void report(const Projectile& projectile, EventKind kind);

  Outcome look_through_air(const Projectile& projectile);
  void look_through_matter(const Projectile& projectile);
  bool head_for(double fraction, Due due, const Projectile& projectile);
  void choose_governing_solid(const Projectile& projectile);

  [[nodiscard]] bool is_in_air() const { return solid_count_ == 0; }
  [[nodiscard]] std::span<Solid> solids() { return std::span(solids_).first(solid_count_); }
  [[nodiscard]] Solid* find_world_solid(MaterialId material);
  [[nodiscard]] Run run() const;
  [[nodiscard]] Waypoint waypoint_after(const Poncelet::Slowed& slowed) const;
  [[nodiscard]] Motion motion_at(const Waypoint& waypoint) const;

  template <typename Self>
  static auto saved_fields(Self& passage);
  [[nodiscard]] bool is_sound_in(const World& world, const Weapon& weapon);

  Ray ray_;
  double ray_length_;
  Vec3 arrival_velocity_;
  double arrival_speed_;
  Vec3 reported_velocity_;

  Waypoint here_{};
  Waypoint next_{};
  Due due_;
  bool is_first_ = true;  ///< The first surface has been ruled on already.
  Contact contact_;       ///< The latest, or the body part that is due.
  Crossing next_face_;
  Crossing last_face_{.rank = -1};

  std::array<Solid, kMaxOverlappingSolids> solids_{};  ///< The first one governs.
  std::size_t solid_count_ = 0;
  std::optional<Poncelet> resistance_;
};

}  // namespace truearc
