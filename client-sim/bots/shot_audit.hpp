#pragma once

#include <map>

#include "client-sim/bots/tally.hpp"

namespace truearc {

/// Holds the server to its promises to one player: each shot gets one verdict, each accepted shot
/// one ending, no event is lost or repeated, and the flight is the arc that was fired.
class ShotAudit {
 public:
  explicit ShotAudit(Tally& tally) : tally_(tally) {}

  void fired(RequestId request, const Arc& arc);
  void hear(const Verdict& verdict);
  void hear(const Events& events);

  [[nodiscard]] bool is_settled() const { return requests_.empty() && flights_.empty(); }
  /// Counts every verdict and ending that is still owed as lost.
  void give_up();

 private:
  struct Flight {
    Arc arc;
    EventLog events;
  };

  void hear(const Event& event);

  Tally& tally_;
  std::map<RequestId, Arc> requests_;
  std::map<ShotId, Flight> flights_;
  std::uint32_t next_serial_ = 0;
};

}  // namespace truearc
