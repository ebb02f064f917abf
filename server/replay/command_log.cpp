#include "server/replay/command_log.hpp"

#include "sim/math/hash.hpp"

namespace truearc {
namespace {

void for_each_list(auto visit, auto& log) {
  std::apply([&](auto&... lists) { (visit(lists), ...); },
             std::tie(log.hashes, log.keyframes, log.targets, log.shots, log.refusals, log.switches,
                      log.names, log.hits, log.moves, log.states, log.resets, log.orders));
}

void extend(auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); }

std::uint64_t seed_of(const Tag& tag) { return std::uint64_t{raw(tag.shot)} << 16U | tag.pellet; }

}  // namespace

void TickRecord::clear() {
  commands.clear();
  provenance.clear();
  refusals.clear();
  names.clear();
}

void CommandLog::append(std::int64_t tick, const TickRecord& record) {
  const TickCommands& commands = record.commands;
  for (const auto& [time, count] : commands.batches) keyframes.push_back({tick, time, count});
  for (std::size_t i = 0; i < commands.shots.size(); ++i) {
    shots.push_back({tick, commands.shots[i], record.provenance[i]});
  }
  for (const ObjectMove& move : commands.moves) moves.push_back({tick, move});
  for (const StateChange& change : commands.states) states.push_back({tick, change});
  if (commands.reset) resets.push_back({tick, *commands.reset});
  for (const Order& order : commands.orders) orders.push_back({tick, order});
  extend(targets, commands.poses);
  extend(switches, commands.switches);
  extend(refusals, record.refusals);
  extend(names, record.names);
}

void CommandLog::clear() {
  for_each_list([](auto& list) { list.clear(); }, *this);
  is_last = false;
}

std::size_t CommandLog::bytes() const {
  std::size_t sum = sizeof *this;
  for_each_list([&](const auto& list) { sum += std::span(list).size_bytes(); }, *this);
  return sum;
}

std::uint64_t state_hash(const Match& match, std::span<const Event> events,
                         std::vector<ProjectileState>& scratch) {
  std::uint64_t sum = 0;
  for (const Event& event : events) sum += digest_of({&event, 1}, seed_of(event.tag));
  match.sample(scratch);
  for (const ProjectileState& state : scratch) {
    sum += hash_bytes(std::as_bytes(std::span(&state.motion, 1)), seed_of(state.tag));
  }
  return sum;
}

}  // namespace truearc
