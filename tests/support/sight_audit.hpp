#pragma once

#include "tests/support/virtual_game.hpp"

namespace truearc {

/// Checks fog of war by brute force, with none of its code: rays from where a client has its eye to
/// points all over each enemy's hitboxes, as the room had them at the time that the client shows.
/// It is for a game of one room, with no teams, whose level does not change.
class SightAudit {
 public:
  /// Make it before anyone joins. The game must outlive it.
  explicit SightAudit(VirtualGame& game);

  /// Checks the enemies that a client has not been sent. With `counts_share`, the others too.
  void check(const Client& client, bool counts_share = false);

  /// Of pairs of a client and an enemy, at each check.
  struct Counts {
    std::uint64_t withheld = 0;
    std::uint64_t withheld_in_sight = 0;
    // Only from the calls that count the share.
    std::uint64_t pairs = 0;
    std::uint64_t hidden = 0;
    std::uint64_t hidden_and_withheld = 0;
  } counts;

 private:
  [[nodiscard]] bool is_in_sight(const Vec3& eye, const Target& target, double time);

  const World& world_;
  BvhSweeper sweeper_;
  const Match* match_ = nullptr;
  Random random_{1};
};

}  // namespace truearc
