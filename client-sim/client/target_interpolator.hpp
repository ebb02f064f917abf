#pragma once

#include <deque>

#include "client-sim/client/client.hpp"
#include "protocol/messages/delta_frame.hpp"
#include "protocol/messages/playhead.hpp"
#include "protocol/messages/pose_frame.hpp"
#include "sim/world/world_state.hpp"

namespace truearc {

struct TargetUpdate {
  TargetId id;
  Team team = kNoTeam;
  BodyId body = kPlayerBody;
  std::optional<Keyframe> keyframe;  ///< Without one, it is out of sight.
};

/// What one pose frame says.
struct KeyframeUpdates {
  std::vector<TargetUpdate> targets;
  std::vector<ObjectMove> moves;  ///< Of the movers that have moved.
  Instant before{};               ///< The time of the last keyframe, from which those set off.
};

/// Gives a target its keyframe, and first adds it or changes its body if it must.
void update_target(Targets& targets, const TargetUpdate& update, const Body& body);

/// The targets near a client and the movers, rebuilt from pose frames, and the time at which it
/// shows them.
class TargetInterpolator {
 public:
  TargetInterpolator();

  /// Takes changes that the next whole PoseFrame applies.
  void hear(const DeltaFrame& frame);
  /// Returns what it made of the frame, valid until the next call.
  const KeyframeUpdates& hear(const PoseFrame& frame, int keyframe_rate);
  void advance(Duration elapsed);
  /// From now on it makes no keyframes, and `seen` gives the newest places, unsmoothed.
  void keep_only_newest() { makes_keyframes_ = false; }

  /// On the room's clock. Nothing until the first frame.
  [[nodiscard]] std::optional<Instant> view_time() const;
  [[nodiscard]] std::vector<SeenTarget> seen(std::span<const BodyInfo> bodies) const;
  [[nodiscard]] std::vector<ObjectMove> seen_movers() const;
  /// The targets' keyframes. They have no bodies.
  [[nodiscard]] const WorldState& state() const { return state_; }

 private:
  struct Slot {
    Track track;
    bool is_teleport = false;
    /// A target that has just joined or come to life is not shown before shots can hit it.
    Instant shown_from = Instant::min();
  };
  struct MoverSlot {
    DeltaTrack track;
    bool is_teleport = false;
    MoverNumbers numbers{};         ///< As of the last keyframe.
    std::deque<ObjectMove> recent;  ///< From the last keyframe that has been on show.
  };

  void apply(const TrackChange& change, Instant time);
  void advance_tracks(Instant time);
  void advance_movers(Instant time);
  [[nodiscard]] QuantisedPosture posture_in(std::size_t slot) const;
  [[nodiscard]] std::optional<SeenTarget> interpolated(std::size_t slot,
                                                       std::span<const BodyInfo> bodies) const;
  [[nodiscard]] SeenTarget newest(std::size_t slot) const;

  std::vector<Slot> slots_;
  std::vector<DeltaTrack> postures_;  ///< By slot, as far as any has had one.
  std::map<std::size_t, MoverSlot> movers_;
  WorldState state_;
  KeyframeUpdates updates_;
  Instant newest_ = Instant::min();
  std::optional<Playhead> playhead_;
  bool makes_keyframes_ = true;
};

}  // namespace truearc
