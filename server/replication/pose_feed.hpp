#pragma once

#include <vector>

#include "protocol/messages/delta_frame.hpp"
#include "protocol/messages/pose_frame.hpp"
#include "server/replication/outbox.hpp"

namespace truearc {

/// One target's track at the latest keyframe, packed once for every client that follows it.
struct ReplicatedPose {
  // Each client's frame reads these for each of its tracks.
  ViewerMask withheld_from;
  bool is_shown = false;
  bool has_posture_news = false;  ///< Its posture is not blank, or was not until this keyframe.
  std::optional<PackedChange> change;  ///< For a client that has followed it, if it needs any.

  PackedChange introduction;  ///< For any other.
  Track track;
  Vec3 eye;                ///< Where it is now, which decides who follows it.
  ViewerMask revealed_to;  ///< Those that it was withheld from until this keyframe.
  DeltaTrack posture;

  /// Moves the track on to the next keyframe.
  void advance(const QuantisedPose& place, Team team, bool jumps);
};

/// The targets that are shown at the latest keyframe.
struct ShownTargets {
  std::int64_t keyframe = 0;
  std::vector<const ReplicatedPose*> poses;
  /// Those of them that fog of war has just stopped withholding from some players.
  std::vector<std::pair<const ReplicatedPose*, ViewerMask>> revealed;
  ProximityTree places;    ///< By index in `poses`.
  bool has_jumps = false;  ///< One of them appeared or teleported at that keyframe.
};

/// The movers at the latest keyframe. Every client follows them all, so each frame is packed once.
struct ShownMovers {
  std::vector<DeltaTrack> tracks;  ///< By place in the world's list.
  std::vector<std::vector<std::byte>>
      messages;  ///< The first `message_count` are the latest frame.
  std::size_t message_count = 0;
};

/// Which targets one client follows, and the frames that keep its tracks equal to theirs.
class PoseFeed {
 public:
  /// It follows the nearest within `distance`, up to `max_tracks`, of those that are not withheld
  /// from `viewer`. A host is no viewer.
  PoseFeed(std::size_t max_tracks, double distance, std::optional<std::size_t> viewer = {})
      : max_tracks_(max_tracks), distance_(distance), viewer_(viewer) {}

  /// Sends the frame of the latest keyframe. It must be called for every keyframe.
  void send(const ShownTargets& shown, const ShownMovers& movers, const Vec3& eye, Outbox& outbox);
  void prefetch() const { prefetch_items(slots_); }

 private:
  void send_postures(Outbox& outbox);
  void send_tracks(std::int64_t keyframe, Outbox& outbox);
  void send_movers(const ShownMovers& movers, Outbox& outbox);
  void choose(const ShownTargets& shown, const Vec3& eye);
  void find_wanted(const ShownTargets& shown, const Vec3& eye);
  void release_unwanted();
  void add_revealed(const ShownTargets& shown, const Vec3& eye);
  /// Sees that a slot is free for a target, unless every track is nearer than that.
  bool make_space(const ReplicatedPose& pose, const Vec3& eye);
  /// Gives a target the first free slot from `free` on.
  void add(const ReplicatedPose* pose, std::size_t& free);
  [[nodiscard]] bool may_have(const ReplicatedPose& pose) const {
    return static_cast<int>(pose.is_shown) >
           static_cast<int>(viewer_ && pose.withheld_from.has(*viewer_));
  }

  struct Wanted {
    const ReplicatedPose* pose;
    bool has_slot = false;
  };
  struct Slot {
    const ReplicatedPose* pose = nullptr;
    bool is_known = false;     ///< The client holds a track here.
    bool is_new = false;       ///< That is not this target's.
    bool has_posture = false;  ///< The client holds a posture here that is not blank.
  };

  std::size_t max_tracks_;
  double distance_;
  std::optional<std::size_t> viewer_;
  std::vector<Slot> slots_;
  int keyframes_to_next_choice_ = 0;
  bool knows_movers_ = false;

  NearestFirst walk_;
  std::vector<Wanted> wanted_;
};

}  // namespace truearc
