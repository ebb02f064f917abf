#pragma once

#include <optional>

#include "client-sim/bots/animator.hpp"
#include "client-sim/bots/motion_watch.hpp"
#include "client-sim/bots/seen_level.hpp"
#include "client-sim/bots/shot_audit.hpp"
#include "client-sim/bots/weapon_mix.hpp"
#include "client-sim/client/client.hpp"
#include "sim/math/random.hpp"

namespace truearc {

/// Wanders over a level's floors, and turns at walls and drops.
class Walker {
 public:
  explicit Walker(std::uint64_t seed) : random_(seed) {}

  /// Where a standing eye at `eye` is after `seconds`. It never moves faster than `speed`.
  Vec3 walk(const SeenLevel& level, const Vec3& eye, double speed, double seconds);

 private:
  [[nodiscard]] std::optional<Vec3> step(const SeenLevel& level, const Vec3& eye,
                                         double length) const;

  Random random_;
  Vec3 heading_ = random_.heading(0, 0);
};

struct BotOptions {
  double fire_rate = 5;      ///< Shots a second, unless the weapon is slower.
  Sweeper* level = nullptr;  ///< Without one, the bot keeps to its spawn.
  std::uint64_t seed = 0;
  const Game* game = nullptr;      ///< With one, the bot is simulating.
  const WeaponMix* mix = nullptr;  ///< With one, it draws a weapon for each shot.
  bool draws = true;               ///< See Client::stop_drawing.
  const World* world = nullptr;    ///< That of `level`. With it, the bot keeps out of movers too.
  bool animates = false;  ///< It looks where it aims, and takes the postures of an Animator.
};

/// A player that walks, looks around, and fires the arcs that it is sent or previews. Like its
/// client, it is handed its datagrams and its time.
class Bot {
 public:
  Bot(ConnectToken token, DatagramSink sink, const BotOptions& options, Tally& tally, Instant now);

  void handle_datagram(const Address& from, Bytes datagram, Instant now);
  /// It aims and fires only while `is_fighting`.
  void update(Instant now, bool is_fighting);

  /// It waits for nothing: every shot has ended, or there is no hope of that any more.
  [[nodiscard]] bool is_done(Instant now) const;
  /// Counts what is still owed as lost, and disconnects.
  void finish(Instant now);
  /// Instead, when the connection has gone: counts what was owed as abandoned.
  void abandon() { tally_.shots_abandoned += audit_.open_shots(); }

  [[nodiscard]] const Client& client() const { return client_; }

 private:
  void time_snapshot(const Snapshot& snapshot, Instant now);
  void time_verdict(const Verdict& verdict, Instant now);
  void hear_correction(const Correction& correction);
  void move(double seconds, double elapsed);
  void walk(double speed, double seconds, double elapsed);
  /// Returns whether the animator has the names of the bot's present body.
  bool fit_animator(Animator& animator);
  void walk_animated(double top_speed, double seconds, double elapsed);
  void watch_motion(Instant now);
  void aim(Instant now, double seconds);
  void choose_target(Instant now);
  void take_up(WeaponId weapon, Instant now);
  void fire(Instant now);
  [[nodiscard]] std::optional<Arc> arc_to_fire();
  [[nodiscard]] bool can_see(const Vec3& eye, TargetId target) const;
  void read_news();

  Client client_;
  double fire_rate_;
  const WeaponMix* mix_;
  Tally& tally_;
  ShotAudit audit_;
  Random random_;
  std::optional<SeenLevel> level_;
  std::optional<Walker> walker_;
  std::optional<Animator> animator_;
  std::optional<BodyId> animated_body_;  ///< Nothing while the animator has to start afresh.
  MotionWatch motion_;
  bool knows_movers_ = false;  ///< It has been shown where they are.

  Instant updated_at_;
  Vec3 velocity_;
  std::optional<Launch> aim_;
  std::optional<SeenTarget> rival_;
  Vec3 wanted_direction_;
  Instant next_target_;
  std::optional<Instant> next_shot_;
  Instant patience_ends_{};
  PredictionCounts counted_;
  std::map<RequestId, Instant> fired_at_;
  std::optional<Instant> snapshot_arrived_at_;
  Instant snapshot_time_ = Instant::min();
};

}  // namespace truearc
