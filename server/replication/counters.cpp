#include "server/replication/counters.hpp"

namespace truearc {
namespace {

using Counts = ServerCounters;

constexpr auto kPlainCounters = std::to_array<PlainCounter>({
    {"room_ticks", &Counts::room_ticks, "Ticks that rooms have run."},
    {"tick_overruns", &Counts::tick_overruns, "Ticks that ended after their room's next was due."},
    {"ticks_skipped", &Counts::ticks_skipped, "Ticks that a room was too far behind to run."},
    {"rooms_opened", &Counts::rooms_opened, "Rooms opened."},
    {"rooms_closed", &Counts::rooms_closed, "Rooms closed or reaped."},
    {"joins", &Counts::joins, "Players and hosts admitted."},
    {"timeouts", &Counts::timeouts, "Connections that fell silent."},
    {"players_taken_over", &Counts::players_taken_over, "Players resumed by a new connection."},
    {"shots_accepted", &Counts::shots_accepted, "Shots flown."},
    {"orders_accepted", &Counts::orders_accepted, "Orders to shots in flight that were taken."},
    {"rewinds_capped", &Counts::rewinds_capped, "Shots that claimed a longer rewind than allowed."},
    {"shots_damage_only", &Counts::shots_damage_only,
     "Shots whose flight did not fit their shooter's budget."},
    {"hits", &Counts::hits, "Projectiles' hits on targets."},
    {"limits_reached", &Counts::limits_reached, "Steps of flight that reached a limit on work."},
    {"ledger_imbalances", &Counts::ledger_imbalances, "Ticks whose momentum did not balance."},
    {"aims_refused", &Counts::aims_refused, "Aims that got no arc."},
    {"arcs_sent", &Counts::arcs_sent, "Arcs sent."},
    {"arcs_deferred", &Counts::arcs_deferred, "Arcs that waited for their player's work budget."},
    {"launches_deferred", &Counts::launches_deferred,
     "Times that a simulating player's budget ran out."},
    {"repairs_sent", &Counts::repairs_sent, "Shots whose true endings a client asked for."},
    {"moves_late", &Counts::moves_late, "Hosts' poses for a time that already had its keyframe."},
    {"moves_refused", &Counts::moves_refused, "Poses for a target that the sender may not move."},
    {"game_messages", &Counts::game_messages, "Game messages received."},
    {"game_messages_dropped", &Counts::game_messages_dropped,
     "Game messages that had nobody to go to, or did not fit."},
    {"states_sent", &Counts::states_sent, "Projectiles' states sent."},
    {"sightings_sent", &Counts::sightings_sent, "Events sent to bystanders."},
    {"sightings_dropped", &Counts::sightings_dropped, "Events that did not fit a budget."},
    {"enemy_poses", &Counts::enemy_poses,
     "Keyframes of an enemy that fog of war has ruled on, for each player."},
    {"enemy_poses_withheld", &Counts::enemy_poses_withheld, "Those that it withheld."},
    {"enemy_poses_untested", &Counts::enemy_poses_untested,
     "Those that it sent for want of the budget to test them."},
    {"bytes_sent", &Counts::bytes_sent, "UDP payload sent."},
    {"bytes_received", &Counts::bytes_received, "UDP payload received."},
    {"datagrams_sent", &Counts::datagrams_sent, "Datagrams sent."},
    {"datagrams_received", &Counts::datagrams_received, "Datagrams received."},
});
static_assert(sizeof(Counts) == kPlainCounters.size() * sizeof(std::uint64_t) +
                                    sizeof(Counts::drops) + sizeof(Counts::refusals) +
                                    sizeof(Counts::pose_faults) + sizeof(Counts::dismissals) +
                                    3 * sizeof(TimeHistogram),
              "every counter is listed");

void add_each(std::span<std::uint64_t> totals, std::span<const std::uint64_t> more) {
  for (std::size_t i = 0; i < totals.size(); ++i) totals[i] += more[i];
}

}  // namespace

std::span<const PlainCounter> plain_counters() { return kPlainCounters; }

ServerCounters& ServerCounters::operator+=(const ServerCounters& other) {
  for (const PlainCounter& counter : kPlainCounters) this->*counter.member += other.*counter.member;
  add_each(drops, other.drops);
  add_each(refusals, other.refusals);
  add_each(pose_faults, other.pose_faults);
  add_each(dismissals, other.dismissals);
  tick_times += other.tick_times;
  round_trips += other.round_trips;
  rewinds += other.rewinds;
  return *this;
}

}  // namespace truearc
