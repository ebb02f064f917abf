#pragma once

#include <optional>
#include <vector>

#include "client-sim/client/client.hpp"
#include "protocol/messages/messages.hpp"
#include "sim/flight/burst.hpp"

namespace truearc {

/// One shot's local flight, reconciled with what the server says of it. It flies nothing itself.
class PredictedShot {
 public:
  /// `origin` is the view time at which it starts. The rules must outlive it.
  PredictedShot(const Rules& rules, const Tag& tag, const Launch& launch, Instant origin,
                std::vector<ShotNews>& news);

  /// Takes an event of the local flight, and returns false if a fix has overruled it. `age_now` is
  /// the shot's age at the view time.
  bool foresee(const Event& event, double age_now);
  /// The local flight starts over, and what has been shown is not shown again.
  void start_over();
  /// The same for one child, which is as if it had never been launched.
  void start_over(std::uint16_t pellet);

  /// Queues the server's word on a pellet. One that is not `is_shown` only steers it.
  void add_fix(Event event, bool is_shown);
  /// Takes the next fix that is due. The caller drops the pellet, and resumes it if `flies_on`.
  std::optional<Event> take_fix(double age_now);
  [[nodiscard]] bool flies_on(std::uint16_t pellet) const { return pellets_[pellet].is_flying; }
  [[nodiscard]] bool has_fixes() const { return !fixes_.empty(); }

  [[nodiscard]] bool is_flying() const;
  /// The same, for the projectiles that count in its checksum.
  [[nodiscard]] bool is_any_checked_flying() const;
  [[nodiscard]] bool has_burst() const;
  /// The detonation that launched a child, if that has been foreseen or told.
  [[nodiscard]] const Event* birth_of(std::uint16_t pellet) const;
  [[nodiscard]] bool is_on_show(std::uint16_t pellet) const {
    return !pellets_[pellet].shown_ending;
  }
  [[nodiscard]] std::uint32_t checksum() const;
  /// Whether the server has given the ending of every projectile that it checks.
  [[nodiscard]] bool is_ruled() const;
  /// Whether the flight met a target in a pellet that the server has said nothing of.
  [[nodiscard]] bool has_phantom_hit() const;

  void settle(bool is_vouched_for);
  void withdraw() { tell(ShotNews::Kind::kWithdrawn, {.tag = tag_}); }

  [[nodiscard]] Tag tag(std::size_t pellet) const;
  /// With all the children that it can have.
  [[nodiscard]] std::size_t pellets() const { return pellets_.size(); }
  [[nodiscard]] const Launch& launch() const { return launch_; }
  [[nodiscard]] Instant origin() const { return origin_; }

  std::optional<RequestId> request;
  std::optional<ShotId> shot;

 private:
  struct Pellet {
    WeaponId weapon{};
    bool is_checked = true;
    bool is_launched = false;
    bool is_flying = false;
    std::uint64_t digest = 0;
    bool is_ruled = false;
    bool has_untold_event = false;  ///< One was too old to show by the time that it was flown.
    bool has_met_target = false;
    double shown_to = -1;  ///< Ages.
    double muted_to = -1;
    double fixed_to = -1;
    // Of an instant shot, whose ages cannot say which of two events came first.
    Vec3 reached;
    bool is_past_fix = false;
    std::optional<Event> ending;
    std::optional<Event> shown_ending;
  };
  struct PendingFix {
    Event event;
    bool is_shown;
  };

  [[nodiscard]] bool is_overruled(const Event& event);
  void show(const Event& event);
  void tell(ShotNews::Kind kind, const Event& event) {
    news_.push_back({kind, event, request, shot});
  }

  const Rules& rules_;
  Tag tag_;
  Launch launch_;
  Instant origin_;
  std::vector<Pellet> pellets_;
  std::vector<PendingFix> fixes_;
  std::vector<ShotNews>& news_;
};

}  // namespace truearc
