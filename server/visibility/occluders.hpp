#pragma once

#include <map>
#include <set>

#include "server/visibility/lattice.hpp"
#include "server/visibility/work.hpp"
#include "sim/math/transform.hpp"
#include "sim/world/body.hpp"
#include "sim/world/sweeper.hpp"

namespace truearc::visibility {

/// A mover hides again once it has stood still for this long, so that a door that pauses, or a lift
/// that turns round, costs no new cells.
inline constexpr Duration kSettlingTime = std::chrono::milliseconds{500};

/// The opaque faces of one room: those that are there and stand still. It starts as the level does.
class Occluders {
 public:
  /// Both must outlive it.
  Occluders(const World& world, Sweeper& sweeper);

  void switch_object(ObjectId object, bool is_present);
  void move(const ObjectMove& move);
  /// Lets the movers that have stopped hide again, and brings `differences` up to date.
  void settle(Instant now);
  /// The blocks whose faces have changed since `clear_changes`.
  [[nodiscard]] std::span<const IntBox> changes() const { return changes_; }
  void clear_changes() { changes_.clear(); }

  /// Boxes of blocks, outside which the faces are as the level starts.
  [[nodiscard]] std::span<const IntBox> differences() const { return differences_; }
  [[nodiscard]] bool differs_in(const IntBox& blocks) const {
    return blocks.overlaps_any(differences_);
  }

  /// Replaces `faces` with at least those that touch a block. Returns whether players can walk
  /// through any of them.
  bool gather(const Int3& block, std::vector<Triangle>& faces, Work& work);
  /// Whether any may touch some blocks.
  [[nodiscard]] bool has_any_in(const IntBox& blocks);
  /// Whether a line meets none of them, nor the box around a mover.
  [[nodiscard]] bool is_clear(const Vec3& from, const Vec3& to, Work& work);

 private:
  /// A mover that has an opaque face.
  struct OpaqueMover {
    const MeshShape* shape;
    Transform pose;
    Bounds bounds;                    ///< In that pose.
    std::optional<Instant> moved_at;  ///< Set while it hides nothing.
  };

  [[nodiscard]] bool hides(const Surface& surface) const;
  void find_differences();

  const World& world_;
  Sweeper& sweeper_;
  std::vector<bool> is_opaque_;  ///< By object: it has an opaque face.
  std::vector<bool> is_present_;
  std::set<ObjectId> switched_;  ///< The opaque objects that are not as they start.
  std::map<ObjectId, OpaqueMover> movers_;
  std::set<ObjectId> displaced_;  ///< The movers that are moving, or away from their places.
  std::vector<IntBox> changes_;
  std::vector<IntBox> differences_;
  std::vector<TriangleId> near_;
};

}  // namespace truearc::visibility
