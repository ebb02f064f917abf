#include "sim/flight/solids.hpp"

#include <algorithm>
#include <tuple>

#include "sim/flight/poncelet.hpp"

namespace truearc {
namespace {

// The search for more of a shell gives up after this many other faces, and takes it to go on.
constexpr int kMaxFacesAhead = 64;

constexpr int kUnfit = INT32_MAX;

/// The solid of one shape for which `rank` is least, among those for which it is not `kUnfit`.
template <typename Rank>
const Solid* best_of(std::span<const Solid> solids, const Faces& faces, Rank rank) {
  const Solid* best = nullptr;
  int least = kUnfit;
  for (const Solid& solid : solids) {
    const int place = solid.shape == faces.shape() ? rank(solid) : kUnfit;
    if (place < least) std::tie(best, least) = std::pair(&solid, place);
  }
  return best;
}

/// Sorts out one group of coincident faces.
///
/// A back and a front in one place are either the two sides of one skin, or the seam between two
/// solids that touch. A solid that was entered through a two-sided face is left through one.
/// Otherwise the back ends a solid and the front begins the next, if that has a far side.
class BoundaryReader {
 public:
  BoundaryReader(const Projectile& projectile, const Faces& mesh, const Ray& line,
                 const CoincidentFaces& faces, double age, Solids& solids)
      : projectile_(projectile), mesh_(mesh), line_(line), faces_(faces.all()), solids_(solids) {
    for (std::size_t i = 0; i < faces_.size(); ++i) {
      roles_[i] = mesh.blocks(faces_[i].triangle, age) ? Role::kMet : Role::kIgnored;
    }
  }

  Boundary read() {
    for (std::size_t i = 0; i < faces_.size(); ++i) {
      if (!faces_[i].is_front) cross_back(i);
    }
    for (std::size_t i = 0; i < faces_.size(); ++i) {
      if (roles_[i] == Role::kIgnored || (is_sheet(i) && is_repeated_sheet(i))) continue;
      boundary_.surfaces[boundary_.count++] = {faces_[i], roles_[i] == Role::kTwoSided};
    }
    return boundary_;
  }

 private:
  enum class Role : std::uint8_t { kIgnored, kMet, kTwoSided };

  void cross_back(std::size_t back) {
    const Solid* own = solids_.owner_of(mesh_, faces_[back].triangle);
    if (roles_[back] == Role::kIgnored || is_sheet(back)) {
      // A solid's own far side ends it even if that has gone, lets this layer by, or is a sheet.
      // Another's sheet must not, or a fence that is sunk in terrain would let a round out of it.
      if (own != nullptr) end(*own, back);
      return;
    }
    const std::optional<std::size_t> front = find_other_side(back);
    if (own != nullptr) {
      if (front && (own->is_two_sided || !goes_on(own->shell))) roles_[*front] = Role::kIgnored;
      end(*own, back);
    } else if (front) {
      const Solid* ended = find_without_far_side();
      if (ended != nullptr && goes_on(shell_of(*front))) ended = nullptr;
      if (ended != nullptr) end(*ended, back);
      roles_[*front] = ended != nullptr ? Role::kIgnored : Role::kTwoSided;
    } else if (const Solid* ended = find_likest(back)) {
      end(*ended, back);
    } else {
      return;
    }
    roles_[back] = Role::kIgnored;
  }

  /// The front that may be the other side of a solid's back face.
  [[nodiscard]] std::optional<std::size_t> find_other_side(std::size_t back) const {
    std::optional<std::size_t> of_another_shell;
    for (std::size_t i = 0; i < faces_.size(); ++i) {
      if (!faces_[i].is_front || roles_[i] != Role::kMet || is_sheet(i)) continue;
      if (shell_of(i) == shell_of(back)) return i;
      if (!of_another_shell) of_another_shell = i;
    }
    // The reverse sides can be an object of their own, which then runs on as far as the solid does.
    const auto one_sided = [](const Solid& solid) { return solid.is_two_sided ? kUnfit : 0; };
    const bool is_reverse = of_another_shell &&
                            best_of(solids_.all(), mesh_, one_sided) == nullptr &&
                            goes_on(shell_of(back)) == goes_on(shell_of(*of_another_shell));
    return is_reverse ? of_another_shell : std::nullopt;
  }

  /// The solid that a back face of another shell ends, such as the wall of a cavity. Only a
  /// medium's face ends a medium, or a floor that is turned over would let a round out of the reeds
  /// on it.
  [[nodiscard]] const Solid* find_likest(std::size_t back) const {
    const Surface surface = mesh_.surface(faces_[back].triangle);
    return best_of(solids_.all(), mesh_, [&](const Solid& solid) {
      if (solid.source.material == surface.material) return 0;
      if (is_medium(solid) && !projectile_.scene.world.material(surface.material).is_medium())
        return kUnfit;
      return solid.source.collider.object == surface.object ? 1 : 2;
    });
  }

  /// A solid whose own shell the line never crosses again, so that another face must end it.
  [[nodiscard]] const Solid* find_without_far_side() const {
    return best_of(solids_.all(), mesh_, [this](const Solid& solid) {
      return is_medium(solid) || goes_on(solid.shell) ? kUnfit : 0;
    });
  }

  /// Whether the line crosses a shell beyond this place. The far side is usually close, so the
  /// search starts short.
  [[nodiscard]] bool goes_on(ShellId shell) const {
    if (shell == kNoShell) return true;
    const double longest = distance(mesh_.bounds().min, mesh_.bounds().max);
    Crossing face = faces_.back();
    double path = 1;
    for (int count = 0; count < kMaxFacesAhead;) {
      const double reach = faces_.back().fraction + path / length(line_.delta);
      const auto next = mesh_.next_crossing(line_, face, reach);
      if (next && mesh_.shell_of(next->triangle) == shell) return true;
      if (next) {
        face = *next;
        ++count;
      } else if (path < longest) {
        path *= 8;
      } else {
        return false;
      }
    }
    return true;
  }

  /// A sheet counts once, by the side that faces the projectile.
  [[nodiscard]] bool is_repeated_sheet(std::size_t sheet) const {
    for (std::size_t i = 0; i < faces_.size(); ++i) {
      if (roles_[i] == Role::kIgnored || !is_sheet(i)) continue;
      const bool is_repeat = faces_[i].is_front == faces_[sheet].is_front
                                 ? i < sheet && material_of(i) == material_of(sheet)
                                 : faces_[i].is_front;
      if (is_repeat) return true;
    }
    return false;
  }

  void end(const Solid& solid, std::size_t back) {
    solids_.leave(solid);
    boundary_.far_side = faces_[back];
  }

  [[nodiscard]] MaterialId material_of(std::size_t i) const {
    return mesh_.surface(faces_[i].triangle).material;
  }
  [[nodiscard]] ShellId shell_of(std::size_t i) const { return mesh_.shell_of(faces_[i].triangle); }
  [[nodiscard]] bool is_sheet(std::size_t i) const {
    return mesh_.material_of(faces_[i].triangle).is_sheet();
  }
  [[nodiscard]] bool is_medium(const Solid& solid) const {
    return projectile_.material_of(solid.source).is_medium();
  }

  const Projectile& projectile_;
  const Faces& mesh_;
  const Ray& line_;
  std::span<const Crossing> faces_;
  Solids& solids_;
  std::array<Role, CoincidentFaces::kCapacity> roles_{};
  Boundary boundary_;
};

}  // namespace

void Solids::choose_governing(const Projectile& projectile, double speed) {
  if (count_ < 2) return;
  const auto strictness = [&](const Solid& solid) {
    const Contact& source = solid.source;
    const Poncelet resistance(projectile.weapon, projectile.material_of(source));
    return std::tuple(resistance.stopping_depth(speed), source.material, source.collider.target,
                      source.sub_shape);
  };
  std::swap(solids_[0],
            *std::ranges::min_element(std::span(solids_).first(count_), {}, strictness));
}

// When the list is full, two solids of one material share a place in it. Each in turn is taken out
// and offered to the rest.
bool Solids::enter(const Solid& solid) {
  if (count_ < solids_.size()) {
    solids_[count_++] = solid;
    return true;
  }
  const auto is_alike = [](const Solid& a, const Solid& b) {
    return a.shape.is_level() && b.shape.is_level() && a.source.material == b.source.material;
  };
  Solid extra = solid;
  for (Solid& candidate : solids_) {
    const auto alike = std::ranges::find_if(solids_, [&](auto& s) { return is_alike(s, extra); });
    if (alike != solids_.end()) {
      alike->depth += extra.depth;
      return true;
    }
    std::swap(candidate, extra);
  }
  return false;
}

void Solids::leave(const Solid& solid) {
  Solid& left = solids_[&solid - solids_.data()];
  if (--left.depth == 0) left = solids_[--count_];
}

const Solid* Solids::owner_of(const Faces& faces, TriangleId face) const {
  return best_of(all(), faces, [&](const Solid& solid) {
    if (solid.shell != faces.shell_of(face)) return kUnfit;
    return solid.source.material == faces.surface(face).material ? 0 : 1;
  });
}

Boundary cross_boundary(const Projectile& projectile, const Faces& faces, const Ray& line,
                        const CoincidentFaces& crossed, double age, Solids& solids) {
  return BoundaryReader(projectile, faces, line, crossed, age, solids).read();
}

}  // namespace truearc
