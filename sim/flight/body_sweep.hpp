#pragma once

#include <optional>

#include "sim/flight/projectile.hpp"

/// Finds the parts of targets that a projectile meets, in each target's own moving frame. They skip
/// its team, its shooter until it has left, and parts that it has already been through.
namespace truearc {

struct BodyTouch {
  double age;
  TargetId target;
  PartId part;

  friend auto operator<=>(const BodyTouch&, const BodyTouch&) = default;
};

/// The first touch on a leg between two ages.
std::optional<BodyTouch> sweep_bodies(const Projectile& projectile, const Leg& leg, double from_age,
                                      double to_age);

/// A part, as a projectile at `centre` finds it.
struct BodyContact {
  Contact contact;
  Vec3 velocity;
  std::optional<double> mass;
};
BodyContact body_contact(const Projectile& projectile, const BodyTouch& touch, const Vec3& centre);

/// A straight run through matter: from `ray`'s origin at `age`, taking `duration` for each `delta`.
struct Run {
  Ray ray;
  double age;
  double duration;
};

struct BodyEntry {
  double fraction;  ///< 0 for a part that the run starts in.
  TargetId target;
  PartId part;

  friend auto operator<=>(const BodyEntry&, const BodyEntry&) = default;
};

/// The first part that a run enters before the fraction `reach`.
std::optional<BodyEntry> next_body_entry(const Projectile& projectile, const Run& run,
                                         double reach);
/// The fraction at which a run leaves a part that it starts in or on.
double body_exit(const Projectile& projectile, const Run& run, const Contact& contact);

}  // namespace truearc
