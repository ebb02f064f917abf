#pragma once

#include <vector>

#include "server/room/cast.hpp"
#include "server/room/outbox.hpp"

namespace truearc {

/// Which actors one client follows, and the frames that keep its tracks equal to theirs.
class PoseFeed {
 public:
  /// It follows the nearest within `distance`, up to `max_tracks`.
  PoseFeed(std::size_t max_tracks, double distance)
      : max_tracks_(max_tracks), distance_(distance) {}

  /// Sends the frame of the cast's latest key. It must be called for every key.
  void send(const Cast& cast, const Vec3& eye, Outbox& outbox);

 private:
  void choose(const Cast& cast, const Vec3& eye);
  void find_wanted(const Cast& cast, const Vec3& eye);
  void release_unwanted();

  struct Wanted {
    const Actor* actor;
    bool has_slot = false;
  };
  struct Slot {
    const Actor* actor = nullptr;
    bool is_known = false;  ///< The client holds a track here.
    bool is_new = false;    ///< That is not this actor's.

    /// What the client needs to hear of it at the latest key, if anything.
    const PackedChange* take_news();
  };

  std::size_t max_tracks_;
  double distance_;
  std::vector<Slot> slots_;
  int keys_to_next_choice_ = 0;

  NearestFirst walk_;
  std::vector<Wanted> wanted_;
};

}  // namespace truearc
