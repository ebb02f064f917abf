#pragma once

#include <cstdint>
#include <optional>

#include "sim/flight/body_contact.hpp"
#include "sim/flight/contact.hpp"
#include "sim/flight/course.hpp"
#include "sim/flight/solids.hpp"

namespace truearc {

/// A projectile's way through matter, from the first surface that it meets, or from its launch in a
/// medium, until it is clear or ends.
///
/// It takes the crossings of one line in order, so it never has to find a face twice or guess where
/// a solid ends. That is the line on which it arrived, until a body or a medium bends its course.
/// Each call to `advance` does the one thing that is due, and a penetration can last for many
/// ticks.
class PenetrationState {
 public:
  /// Starts at a face of the level.
  PenetrationState(const Projectile& projectile, const SweepHit& hit, const Crossing& face);
  /// Starts at a mover or a target.
  PenetrationState(const Projectile& projectile, const SweepHit& hit, const BodyTouch& touch);
  /// Starts inside media.
  PenetrationState(const Motion& start, const Solids& media);

  [[nodiscard]] double due_age() const { return next_.age; }
  [[nodiscard]] std::span<const Crossing> due_faces() const {
    return due_ == Due::kFaces ? faces_.all() : std::span<const Crossing>();
  }
  /// The part or mover that is due to be entered or crossed, or null.
  [[nodiscard]] const BodyTouch* due_touch() const {
    return due_ == Due::kBodyEntry ? &touch_ : nullptr;
  }

  /// Reports what happens at `due_age`, and looks for what follows. Targets' poses are known up to
  /// `age_now`.
  Outcome advance(const Projectile& projectile, double age_now);
  /// Looks anew for what follows, now that poses are known from `swept_age` on to `age_now`. Unless
  /// a target is met or left, it finds what it found before.
  void look(const Projectile& projectile, double swept_age, double age_now);

  /// Where it is at an age before `due_age`.
  [[nodiscard]] Motion at_age(double age) const;
  /// From where it is to what is due. The end has its velocity as of the last event, with what
  /// gravity has added, since the next impulse is measured from that.
  [[nodiscard]] PathSegment stretch() const;

  // Between ticks.
  void save(StateWriter& out) const;
  [[nodiscard]] static PenetrationState restored(StateReader& in, const Weapon& weapon,
                                                 const World& world, const SavedLevel& saved);

 private:
  enum class Due : std::uint8_t {
    kFaces,
    kBodyEntry,
    kBodyExit,
    kStandstill,
    kEndOfTime,
    kEndOfCourse,
    kEndOfChord,  ///< Of the straight line that stands for a drifting course against the level.
  };

  PenetrationState() = default;
  PenetrationState(const Projectile& projectile, const SweepHit& hit, Due due);

  // Each of these returns whether the projectile goes on.
  bool do_what_is_due(const Projectile& projectile, const Vec3& heading);
  bool cross_faces(const Projectile& projectile);
  bool cross_into_body(const Projectile& projectile);
  bool cross_mesh(const Projectile& projectile, const MeshCrossing& crossing);
  bool cross_surfaces(const Projectile& projectile, const Faces& faces, const Ray& line,
                      const CoincidentFaces& crossed);
  bool cross_inward(const Projectile& projectile, const Solid& solid);
  bool cross_sheet(const Projectile& projectile, const ShapeId& shape);
  bool stop(const Projectile& projectile, StopReason reason);
  bool detonate(const Projectile& projectile);

  void move_to_next(const Projectile& projectile);
  /// `speed` is as `shape` sees it.
  void slow_to(double speed, const ShapeId& shape);
  void leave_body(const Vec3& heading);
  void report(const Projectile& projectile, EventKind kind, const Contact& contact);

  bool step_clear(const Projectile& projectile);
  void aim(const Projectile& projectile);
  void head_for_end(const Projectile& projectile);
  void look_for_bodies(const Projectile& projectile, double swept_age, double age_now);
  void look_for_faces(const Projectile& projectile);
  bool head_for(double fraction, Due due, const Projectile& projectile);
  [[nodiscard]] std::optional<Crossing> next_face(const Projectile& projectile, double reach) const;
  [[nodiscard]] Motion motion() const { return course_.motion_at(course_.here); }

  template <typename Self>
  static auto saved_fields(Self& penetration);
  void read_format_1(StateReader& in, const SavedLevel& saved);
  [[nodiscard]] bool is_sound_in(const World& world) const;

  Course course_;
  Solids solids_;
  Vec3 reported_velocity_;

  Waypoint next_;
  Due due_ = Due::kEndOfCourse;
  Contact contact_;  ///< The latest.
  BodyTouch touch_;  ///< The shape that is due.
  CrossedFaces crossed_;
  CoincidentFaces faces_;  ///< Those that are due.

  /// The line whose crossings are taken in order: the course's ray, or if that drifts, a chord.
  Ray line_;
  double next_on_line_ = 0;  ///< The fraction of a chord at which `next_` lies.
  Crossing last_face_ = kBeforeEveryCrossing;
  double clear_fraction_ = 0;  ///< Of the line. From there on it is off the last face.

  // These matter only within one tick.
  Vec3 other_velocity_;         ///< Of the matter that it last met or ran through.
  bool is_first_ = false;       ///< The first surface has been ruled on already.
  bool is_inside_ = false;      ///< It has entered matter, and reported no exit since.
  bool is_off_course_ = false;  ///< The line is no longer where the projectile heads.
};

}  // namespace truearc
