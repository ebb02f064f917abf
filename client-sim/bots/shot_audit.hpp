#pragma once

#include <deque>
#include <map>
#include <set>

#include "client-sim/bots/tally.hpp"
#include "client-sim/client/predicted_shot.hpp"

namespace truearc {

/// Holds the server to its promises to one player: each shot gets one verdict, each projectile one
/// ending, no event is lost or repeated, a spread follows its seed, and the flight is the arc that
/// was fired.
class ShotAudit {
 public:
  explicit ShotAudit(Tally& tally, bool is_simulating = false)
      : tally_(tally), is_simulating_(is_simulating) {}

  void fired(RequestId request, const Arc& arc, const WeaponInfo& weapon);
  void pulled_pin(RequestId request) { pins_.insert(request); }
  /// Takes every message from the server, in order.
  void hear(const ServerMessage& message);
  /// And all of a simulating client's news. No projectile, whoever fired it, may be doubled or
  /// vanish.
  void hear_news(const ShotNews& news);

  /// Takes each frame's two times, and whether a mover or obstacle on show has moved in it. Those
  /// are shown late, so from then on a flight that differs from its arc is judged only once its
  /// ending is on show.
  void watch(Instant room_time, Instant view_time, bool has_seen_motion);

  [[nodiscard]] bool is_settled() const { return open_shots() == 0 && suspects_.empty(); }
  [[nodiscard]] std::size_t open_shots() const { return requests_.size() + flights_.size(); }
  /// Counts every verdict and ending that is still owed as lost.
  void give_up();

 private:
  struct Flight {
    Arc arc;
    double spread;
    bool is_guided;
    bool has_proximity_fuse;
    std::vector<bool> is_flying;  ///< By pellet.
    Instant known_change;         ///< The latest to the world, when it was fired.
    std::uint64_t seed = 0;
    EventLog events;  ///< Of the first pellet, but for blasts.
  };

  /// A flight that differs from its arc.
  struct Suspect {
    Instant arc_time;
    Instant ended_by;
  };

  void hear_verdict(const Verdict& verdict);
  void hear_events(const Events& events);
  [[nodiscard]] bool is_childs_damage(const Event& event) const;
  void follow(const Event& event);
  void watch_projectile(const Event& event);
  void close(const ShotNews& news);
  void count(const Event& event);
  void replay_spread(const Flight& flight, const Event& launch);
  void compare(const Flight& flight);
  /// Judges the suspects that have ended by `time`.
  void judge_until(Instant time);

  Tally& tally_;
  bool is_simulating_;
  TargetId self_ = kNobody;
  std::map<RequestId, Flight> requests_;
  std::set<RequestId> pins_;
  std::map<ShotId, Flight> flights_;
  std::set<ShotId> damage_only_;
  std::optional<ShotId> first_shot_;  ///< The player's earlier ones were another connection's.
  /// By the client's own number for a shot: its pellets' launches, and those still flying.
  std::map<ShotId, std::map<std::uint16_t, bool>> shown_;
  std::map<RequestId, EventLog> foreseen_;
  std::uint32_t next_serial_ = 0;
  Instant world_changed_at_ = Instant::min();
  std::optional<Instant> room_time_;
  Instant motion_seen_at_ = Instant::min();  ///< A view time.
  std::deque<Suspect> suspects_;
};

}  // namespace truearc
