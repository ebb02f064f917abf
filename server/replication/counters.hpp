#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "protocol/messages/messages.hpp"
#include "protocol/transport/drop.hpp"
#include "protocol/transport/time_histogram.hpp"

namespace truearc {

/// Totals: a room's since it last reported, or the server's since it started. Arrays are indexed
/// by their enumeration, and `plain_counters` says what each number means.
struct ServerCounters {
  DropCounts drops{};
  std::array<std::uint64_t, raw(kLastRefusal) + 1> refusals{};
  std::array<std::uint64_t, raw(kLastPoseFault) + 1> pose_faults{};
  std::uint64_t shots_accepted = 0;
  std::uint64_t orders_accepted = 0;
  std::uint64_t hits = 0;
  std::uint64_t limits_reached = 0;
  std::uint64_t ledger_imbalances = 0;
  std::uint64_t arcs_sent = 0;
  std::uint64_t aims_refused = 0;
  std::uint64_t states_sent = 0;
  std::uint64_t sightings_sent = 0;
  std::uint64_t sightings_dropped = 0;
  std::uint64_t enemy_poses = 0;
  std::uint64_t enemy_poses_withheld = 0;
  std::uint64_t enemy_poses_untested = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
  std::array<std::uint64_t, raw(kLastDismissal) + 1> dismissals{};
  std::uint64_t rewinds_capped = 0;
  std::uint64_t shots_damage_only = 0;
  std::uint64_t arcs_deferred = 0;
  std::uint64_t launches_deferred = 0;
  std::uint64_t repairs_sent = 0;
  std::uint64_t players_taken_over = 0;
  std::uint64_t moves_late = 0;
  std::uint64_t moves_refused = 0;
  std::uint64_t game_messages = 0;
  std::uint64_t game_messages_dropped = 0;
  std::uint64_t datagrams_sent = 0;
  std::uint64_t datagrams_received = 0;
  std::uint64_t joins = 0;
  std::uint64_t timeouts = 0;
  std::uint64_t rooms_opened = 0;
  std::uint64_t rooms_closed = 0;
  std::uint64_t room_ticks = 0;
  std::uint64_t tick_overruns = 0;
  std::uint64_t ticks_skipped = 0;
  TimeHistogram tick_times;
  TimeHistogram round_trips;  ///< Each connection's, once a second.
  TimeHistogram rewinds;      ///< How far back the poses were that each accepted shot met.

  ServerCounters& operator+=(const ServerCounters& other);
};

struct PlainCounter {
  std::string_view name;
  std::uint64_t ServerCounters::*member;
  std::string_view meaning;
};
/// Every single number above, for summing and for publishing.
std::span<const PlainCounter> plain_counters();

}  // namespace truearc
