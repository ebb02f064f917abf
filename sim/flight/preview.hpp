#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "sim/flight/event.hpp"

namespace truearc {

class Sweeper;
class WorldState;

struct PreviewOptions {
  double interval = 0.02;      ///< Point i has age i × interval.
  std::size_t points = 60;     ///< At most; points stop at the shot's end.
  double horizon = kInfinity;  ///< No flight is followed past this age.
};

struct Preview {
  std::vector<Motion> points;
  EventLog events;  ///< Of the whole flight, unless the horizon came first.

  [[nodiscard]] bool is_complete() const { return !events.empty() && events.back().is_ending(); }
};

/// Shows what launches would do, by flying them: the centre of any spread, with no target to meet
/// or home on but the obstacles. Those and the movers stand still where they are. What one breaks
/// is gone for that one alone, and one that bursts ends with the parent. The rules and the world
/// must outlive it.
class Previewer {
 public:
  /// With a match's `objects()`, it flies in the world as that match has it at each call.
  Previewer(const Rules& rules, const World& world, const WorldState* objects = nullptr);
  /// The same, with another collision engine than the world's own tree.
  Previewer(const Rules& rules, const World& world, const WorldState* objects,
            std::unique_ptr<Sweeper> sweeper);
  Previewer(Previewer&& other) noexcept;
  ~Previewer();

  /// Flies the launches together, and returns a preview for each, valid until the next call.
  /// Every launch must have passed `check_launch`. A launch that has an entry in `shooters` leaves
  /// that target and its vehicles without striking them.
  std::span<const Preview> preview(std::span<const Launch> launches, const PreviewOptions& options,
                                   std::span<const TargetId> shooters = {});
  const Preview& preview(const Launch& launch, const PreviewOptions& options,
                         TargetId shooter = kNobody);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace truearc
