#pragma once

#include <deque>
#include <map>
#include <set>
#include <vector>

#include "client-sim/client/predicted_shot.hpp"
#include "client-sim/client/target_interpolator.hpp"
#include "protocol/messages/messages.hpp"
#include "sim/flight/preview.hpp"
#include "sim/flight/projectile_system.hpp"

namespace truearc {

/// Shots beyond this many at once are not shown.
inline constexpr std::size_t kMaxShownShots = 65536;

/// A simulating client's projectiles. They all fly on the view's clock, so the player's own meet
/// the very poses that are on show, which are those that the server will rewind to. Other players'
/// meet only the world and its obstacles, and are put right where the server says that they met
/// more.
class ShotPredictor {
 public:
  /// The game must outlive it.
  explicit ShotPredictor(const Game& game);
  ShotPredictor(const ShotPredictor&) = delete;
  ShotPredictor& operator=(const ShotPredictor&) = delete;
  ~ShotPredictor() = default;

  /// The launch must be rounded and valid. It starts at the last view time.
  void fire(RequestId request, const Fire& fire, TargetId self, Team team);
  /// For a shot that was sent but is not flown, as the server will refuse it.
  void note_unflown_shot() { latest_ = {}; }
  void withdraw(RequestId request);
  /// The room's time at which a shot is where it is on show. Nothing for one that is not. This and
  /// `order` also take kLatestShot.
  [[nodiscard]] std::optional<Instant> time_on_show(ShotId room_id) const;
  /// Carries out an order at once, if the server will take it from `self`. The shot must be on
  /// show.
  void order(ShotId room_id, OrderKind kind, const Vec3& at, TargetId self);
  /// For a new round: withdraws the shots whose ends the server will not tell.
  void withdraw_unchecked();

  /// `room_time` is the latest that it can be, if the client knows the room's clock.
  void hear(const Bulletin& bulletin, std::optional<Instant> room_time);
  void hear(const Snapshot& snapshot);
  void hear(const WorldChange& change);
  void hear(const WeaponState& state) { own_spreads_[state.weapon] = state.spread; }
  void hear(const KeyframeUpdates& updates);

  void advance(Instant view_time);
  [[nodiscard]] bool has_view() const { return first_view_.has_value(); }
  /// Replaces `news` with what has happened since the last call.
  void take_news(std::vector<ShotNews>& news);
  /// The caller removes those that it has sent.
  [[nodiscard]] std::vector<ShotId>& repair_requests() { return repairs_; }
  /// Appends those to draw.
  void sample(std::vector<ProjectileState>& states);

  /// In the world as last heard of, with the movers and obstacles where they are on show. The
  /// launch must be valid.
  const Preview& preview(const Launch& launch, const PreviewOptions& options, TargetId self) {
    return previewer_.preview(launch, options, self);
  }
  /// The targets and movers that the player's own shots meet.
  [[nodiscard]] const WorldState& state() const { return own_.scene().state; }
  [[nodiscard]] const Game& game() const { return game_; }
  [[nodiscard]] const PredictionCounts& counts() const { return counts_; }

 private:
  struct Entry {
    PredictedShot shown;
    std::uint64_t changes_heard = 0;  ///< When it was added.
    Team team = kNoTeam;
    Instant launch_time{};  ///< On the server. Until its verdict, the time that it was fired at.
    std::optional<std::uint64_t> seed;
    double spread = 0;
    bool has_started = false;
    std::optional<std::uint32_t> checksum;
    std::optional<Instant> deadline;  ///< By this view time, it has ended if it is ever to match.
    bool is_in_repair = false;
    bool is_damage_only = false;  ///< No checksum will come, so the local flight stands.
    std::optional<Order> order;   ///< The player's latest, which a new start must repeat.
  };

  Entry* add(TargetId shooter, const Launch& launch, Instant origin);
  /// The client's own number for a shot, or 0, which no entry has.
  [[nodiscard]] ShotId own_id_of(ShotId room_id) const;
  Entry* find(ShotId room_id);
  void hear(const Shot& launched);
  void hear(const Verdict& accepted);
  void start(Entry& entry);
  void fly_to(Instant time);
  void fly();
  bool foresee(Entry& entry, const Event& event);
  bool burst(Entry& entry, const Event& ending);
  void recall_children(Entry& entry, std::uint16_t parent);
  bool apply_fixes(Entry& entry);
  void resume(Entry& entry, const Event& fix);
  void judge(Entry& entry);
  void change_seen_world();
  void stop(Entry& entry);
  void erase(Entry& entry);
  [[nodiscard]] ProjectileSystem& system_of(const Entry& entry) {
    return entry.shown.request ? own_ : others_;
  }
  [[nodiscard]] double own_spread(WeaponId weapon) const;
  [[nodiscard]] double age_of(const Entry& entry) const;

  const Game& game_;
  ObjectStates known_world_;  ///< As last heard of, which is nearest to what an own shot will meet.
  ObjectStates seen_world_;   ///< As of the view time.
  std::deque<WorldChange> unseen_changes_;
  Instant world_changed_at_ = Instant::min();
  std::uint64_t changes_heard_ = 0;
  ProjectileSystem own_;
  ProjectileSystem others_;
  Previewer previewer_;
  bool has_sticky_weapons_;  ///< Others' shots may then ride on any target.
  std::optional<Instant> first_view_;
  Instant view_{};

  std::uint32_t last_id_ = 0;
  std::map<WeaponId, std::optional<float>> own_spreads_;  ///< As hosts have set them.
  std::map<ShotId, Entry> entries_;  ///< By the client's own number, as are these.
  std::map<ShotId, ShotId> by_room_id_;
  std::map<RequestId, ShotId> by_request_;
  ShotId latest_{};        ///< The player's latest shot, which may be gone.
  std::set<ShotId> busy_;  ///< Those that wait for their start, a fix or a judgement.

  EventLog events_;
  EventLog launches_;
  std::vector<ProjectileState> states_;
  std::vector<ShotNews> news_;
  std::vector<ShotId> repairs_;
  PredictionCounts counts_;
};

}  // namespace truearc
