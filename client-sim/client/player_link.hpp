#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "client-sim/client/magazines.hpp"
#include "client-sim/client/pose_log.hpp"
#include "client-sim/client/projectile_interpolator.hpp"
#include "client-sim/client/room_link.hpp"
#include "client-sim/client/shot_predictor.hpp"
#include "protocol/messages/cooldowns.hpp"

namespace truearc {

/// The insides of a Client, which documents the public functions.
class PlayerLink final : public RoomLink {
 public:
  PlayerLink(ConnectToken token, DatagramSink sink, Instant now, const Game* game);

  void update(Instant now);
  void move_to(const Vec3& eye, double yaw) { poses_.move_to(eye, yaw); }
  bool set_posture(const Posture& posture);
  [[nodiscard]] Vec3 eye() const;
  [[nodiscard]] TargetId vehicle() const { return vehicle_; }
  [[nodiscard]] std::vector<Transform> part_poses(TargetId target) const;
  void set_aim(const std::optional<Launch>& aim);
  [[nodiscard]] const std::optional<Arc>& arc() const { return arc_; }
  const Preview* preview(const Launch& launch, const PreviewOptions& options);
  std::optional<RequestId> pull_pin(WeaponId weapon, Instant now);
  [[nodiscard]] double cook(Instant now) const;
  [[nodiscard]] bool can_fire(Instant now) const;
  [[nodiscard]] std::optional<Refusal> check_fire(WeaponId weapon, Instant now) const;
  [[nodiscard]] Ammo ammo(WeaponId weapon) const;
  [[nodiscard]] double spread(WeaponId weapon) const;
  std::optional<RequestId> fire(const Launch& launch, Instant now);
  std::optional<RequestId> order(ShotId shot, OrderKind kind, const Vec3& at, Instant now);
  std::span<const ProjectileState> projectiles();
  void stop_drawing();
  [[nodiscard]] std::span<const ShotNews> news() const { return news_; }
  [[nodiscard]] PredictionCounts prediction_counts() const {
    return predictor_ ? predictor_->counts() : PredictionCounts{};
  }
  [[nodiscard]] bool is_simulating() const { return predictor_ != nullptr; }

 private:
  struct Pin {
    WeaponId weapon;
    Instant pulled_at;
  };

  void hear(ServerMessage message, Instant now) override;
  SendResult admit_message(std::uint32_t to, std::size_t /*cost*/, Instant /*now*/) override {
    return to == kToHosts ? SendResult::kQueued : SendResult::kBadAddress;
  }
  /// For a new state or a new round, which no pulled pin outlasts.
  void start_over(Instant time);
  void carry_on_from(const Correction& correction, Instant now);
  void show_arc(const Arc& arc, Instant now);
  void drop_stale_arc(Instant now);
  /// Gives a message its request number, and queues it.
  template <typename Message>
  std::optional<RequestId> request(Message message, Instant now);
  [[nodiscard]] bool may_send_requests(Instant now) const;
  void hear_as_thin(const ServerMessage& message);
  void hear_as_simulating(const ServerMessage& message, Instant now);
  void on_keyframe(const KeyframeUpdates& updates) override;
  /// A launch as it is sent: rounded, and with the velocity of the vehicle if it gives none.
  [[nodiscard]] Launch as_sent(const Launch& launch) const;
  void advance_predictor();
  [[nodiscard]] Instant fire_time(WeaponId weapon, Instant now) const;
  void send_input(Instant now);

  PoseLog poses_;
  TargetId vehicle_ = kNobody;
  Input input_;
  std::optional<Arc> arc_;
  Instant arc_time_ = Instant::min();
  std::optional<Pin> pin_;
  Cooldowns cooldowns_;
  Magazines magazines_;
  /// On the room's clock: the last change to the world or to its own state that it has heard of.
  Instant changed_at_ = Instant::min();
  Instant last_frame_;  ///< The last two distinct times of an update.
  Instant frame_before_;
  Duration slip_known_{};
  Instant sent_at_{};
  Instant requests_sent_at_ = Instant::min();
  bool has_fired_ = false;  ///< Since the last update.
  int quick_repeats_ = 0;

  bool draws_ = true;
  ProjectileInterpolator interpolator_;
  std::unique_ptr<ShotPredictor> predictor_;
  std::vector<ShotNews> news_;
  std::vector<ProjectileState> projectiles_;
};

}  // namespace truearc
