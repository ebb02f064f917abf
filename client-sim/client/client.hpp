#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "client-sim/client/forecast.hpp"
#include "client-sim/client/pose_log.hpp"
#include "client-sim/client/room_link.hpp"
#include "client-sim/client/tracers.hpp"

namespace truearc {

/// A player's side of one connection.
///
/// Without a game it is thin: it needs no level, and is streamed states and arcs. With the server's
/// game it is simulating: it flies shots and previews itself, with no round trip.
class Client final : public RoomLink {
 public:
  /// The game must outlive it.
  Client(ConnectToken token, DatagramSink sink, Instant now, const Game* game = nullptr);

  /// Moves the view on, and sends what is due. Call it every frame, and draw after it.
  void update(Instant now);

  /// Says where the player's eye is and which way its body faces, in degrees from -z. Call it every
  /// frame. After a Correction, carry on from `eye()`.
  void move_to(const Vec3& eye, double yaw = 0) { poses_.move_to(eye, yaw); }
  [[nodiscard]] const Vec3& eye() const { return poses_.eye(); }

  /// While there is an aim, the server sends its arcs.
  void set_aim(const std::optional<Launch>& aim);
  /// The latest of them, while there is an aim.
  [[nodiscard]] const std::optional<Arc>& arc() const { return arc_; }
  /// What firing a launch would do, valid until the next call. Null for a thin client, and for a
  /// launch that fails `check_launch`.
  const Preview* preview(const Launch& launch, const PreviewOptions& options = {});

  /// Whether it is playing and its last shot's weapon has cycled.
  [[nodiscard]] bool can_fire(Instant now) const;
  /// Sends a shot at once, at the targets that are on show, if it can fire and knows the weapon. A
  /// Verdict will answer it. To get exactly the flight that an arc shows, fire that arc's launch.
  ///
  /// A weapon that cycled during the last frame fires as of that moment, so a held trigger keeps
  /// the weapon's rate at any frame rate. Call it until it fails if a frame can hold several shots.
  std::optional<RequestId> fire(const Launch& launch, Instant now);

  /// The projectiles to draw at the view time, valid until the next call.
  std::span<const ProjectileState> projectiles();
  /// For a thin client that draws nothing, such as a bot, and so need not pay for smoothing. It
  /// will have no projectiles, and its targets will be at their newest places.
  void stop_drawing();
  /// Of a simulating client: what the last `update` found to show.
  [[nodiscard]] std::span<const ShotNews> news() const { return news_; }
  [[nodiscard]] ForecastCounts forecast_counts() const {
    return forecast_ ? forecast_->counts() : ForecastCounts{};
  }
  [[nodiscard]] bool is_simulating() const { return forecast_ != nullptr; }

 private:
  void hear(const ServerMessage& message, Instant now) override;
  void hear_as_thin(const ServerMessage& message);
  void hear_as_simulating(const ServerMessage& message, Instant now);
  void see(std::span<const TargetUpdate> updates) override;
  void advance_forecast();
  [[nodiscard]] Instant fire_time(Instant now) const;
  void send_input(Instant now);

  PoseLog poses_;
  Input input_;
  std::optional<Arc> arc_;
  Instant ready_time_ = Instant::min();  ///< These two are on the room's clock.
  Instant world_changed_at_ = Instant::min();
  Instant last_frame_;  ///< The last two distinct times of an update.
  Instant frame_before_;
  Instant sent_at_{};
  int quick_repeats_ = 0;

  bool draws_ = true;
  Tracers tracers_;
  std::unique_ptr<Forecast> forecast_;
  std::vector<ShotNews> news_;
  std::vector<ProjectileState> projectiles_;
};

}  // namespace truearc
