#pragma once

#include <array>
#include <span>

#include "sim/flight/faces.hpp"
#include "sim/flight/projectile.hpp"

namespace truearc {

/// Materials and body parts that one projectile can be inside at once. One more stops it at the
/// `limit`.
inline constexpr std::size_t kMaxOverlappingSolids = 12;

/// A solid of the level or of a mesh, or a convex body part, that a projectile is inside.
struct Solid {
  Contact source;  ///< Where it was entered. Its material is the solid's.
  ShellId shell = kNoShell;
  bool is_two_sided = false;  ///< It was entered through a two-sided face.
  ShapeId shape;
  int depth = 1;  ///< How many solids of this material it stands for.
};

/// The solids that a projectile is inside.
class Solids {
 public:
  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] std::span<const Solid> all() const { return std::span(solids_).first(count_); }
  /// The one that slows the projectile, as of the last `choose_governing`.
  [[nodiscard]] const Solid& governing() const { return solids_[0]; }
  /// Where solids overlap, the one that would stop the projectile sooner governs.
  void choose_governing(const Projectile& projectile, double speed);

  /// Returns false if that is one too many.
  bool enter(const Solid& solid);
  /// `solid` is one of `all`.
  void leave(const Solid& solid);

  /// The solid whose skin has this face, or null.
  [[nodiscard]] const Solid* owner_of(const Faces& faces, TriangleId face) const;

 private:
  std::array<Solid, kMaxOverlappingSolids> solids_{};
  std::size_t count_ = 0;
};

/// What a place with coincident faces means to a projectile, besides the solids that it ends.
struct Boundary {
  struct Surface {
    Crossing face;
    bool is_two_sided = false;
  };

  std::optional<Crossing> far_side;  ///< The last face that ended a solid.
  /// What is met there, in order: sheets, the fronts of solids, and backs that end no solid.
  std::array<Surface, CoincidentFaces::kCapacity> surfaces{};
  std::size_t count = 0;

  [[nodiscard]] std::span<const Surface> met() const { return std::span(surfaces).first(count); }
};

/// Takes out of `solids` those that end at these faces, which a projectile reaches at `age`.
Boundary cross_boundary(const Projectile& projectile, const Faces& faces, const Ray& line,
                        const CoincidentFaces& crossed, double age, Solids& solids);

/// The media of the projectile's layer that a point is in at that age: those whose skin encloses
/// it, and water that is only a surface, if nothing else lies between the point and that surface.
Solids media_around(const Projectile& projectile, const Vec3& point, double age);

/// Whether a projectile that cannot penetrate passes a face freely. While it is in a medium, as
/// when it was fired from a bush, it meets no medium's faces.
bool passes_medium(const Projectile& projectile, TriangleId face, const Vec3& centre, double age);

}  // namespace truearc
