#pragma once

#include <map>

#include "client-sim/client/client.hpp"

namespace truearc {

/// What hosts have granted a player's weapons, less the shots that it has fired since.
///
/// The server sends grants in order with its verdicts. So a grant counts every shot that has been
/// answered before it, and none that has yet to be.
class Magazines {
 public:
  void hear(const WeaponState& state) { states_[state.weapon] = state; }

  void hear(const Verdict& verdict) {
    const auto shot = unanswered_.extract(verdict.request);
    if (!shot) return;
    --unanswered_counts_[shot.mapped()];
    const auto state = states_.find(shot.mapped());
    if (state != states_.end() && !verdict.refusal)
      state->second.rounds = less(state->second.rounds, 1);
  }

  void note_shot(RequestId request, WeaponId weapon) {
    unanswered_.emplace(request, weapon);
    ++unanswered_counts_[weapon];
  }

  [[nodiscard]] WeaponState state_of(WeaponId weapon) const {
    const auto found = states_.find(weapon);
    if (found == states_.end()) return {.weapon = weapon};
    WeaponState state = found->second;
    if (const auto count = unanswered_counts_.find(weapon); count != unanswered_counts_.end())
      state.rounds = less(state.rounds, count->second);
    return state;
  }

 private:
  static std::uint32_t less(std::uint32_t rounds, std::uint32_t shots) {
    return rounds == kUnlimitedRounds ? rounds : rounds - std::min(rounds, shots);
  }

  std::map<WeaponId, WeaponState> states_;
  std::map<RequestId, WeaponId> unanswered_;
  std::map<WeaponId, std::uint32_t> unanswered_counts_;
};

}  // namespace truearc
