#include <csignal>
#include <cstdio>

#include <nlohmann/json.hpp>

#include "protocol/udp/address_text.hpp"
#include "protocol/udp/clock.hpp"
#include "server/agones/agent.hpp"
#include "server/cli/serve_config.hpp"
#include "server/cli/served_games.hpp"
#include "server/hosting/usage.hpp"
#include "server/runtime/threads.hpp"
#include "server/service/signals.hpp"
#include "sim/text/json.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

constexpr Duration kSupervisionInterval = std::chrono::milliseconds{50};
constexpr Duration kGameCheckInterval = std::chrono::milliseconds{100};
constexpr Duration kUpkeepInterval = std::chrono::seconds{1};

/// Nothing if the server is told to stop first.
std::optional<Address> await_public_address(AgonesAgent& agent) {
  while (true) {
    if (const auto address = agent.public_address()) return address;
    const Signal signal = await_signal(kAgonesInterval);
    if (signal == Signal::kInterrupt || signal == Signal::kTerminate) return std::nullopt;
  }
}

ServerCondition condition_of(const Service& service) {
  const ServerStats::Figures figures = service.figures();
  return {.is_ticking = !figures.is_stalled(steady_now()),
          .is_draining = figures.is_draining,
          .rooms_opened = figures.counters.rooms_opened,
          .rooms_open = figures.population.rooms};
}

void announce(Service& service, const Log& log, Output output) {
  const std::string udp = to_string(service.loop().local_address());
  const std::string named = to_string(service.loop().netcode().public_address);
  const std::string http = "http://" + to_string(service.http_address());
  log.info("listening on UDP {}; tokens name {}; HTTP and the viewer at {}", udp, named, http);
  if (output != Output::kJson) return;
  fmt::print("{}\n", json_text({{"bind", udp}, {"public_address", named}, {"http", http}}));
  std::fflush(stdout);
}

/// Returns when the server should stop: at SIGINT, or once it has drained.
void supervise(Service& service, ServedGames& games, SecretWatch& secrets,
               const std::optional<AgonesAgent>& agones, Duration drain_time, const Log& log) {
  std::optional<Instant> drain_ends;
  for (Instant next_upkeep{};;) {
    const Signal signal = await_signal(kSupervisionInterval);
    const Instant now = steady_now();
    if (signal == Signal::kInterrupt) return;
    if (signal == Signal::kHangUp) games.ask_to_reload();
    if (signal == Signal::kHangUp || now >= next_upkeep) {
      next_upkeep = now + kUpkeepInterval;
      secrets.check();
      release_free_memory();
    }
    if (drain_ends) {
      const ServerStats::Figures figures = service.figures();
      if (now >= *drain_ends || (figures.is_draining && figures.population.rooms == 0)) return;
    } else if (signal == Signal::kTerminate || (agones && agones->is_leaving())) {
      drain_ends = now + drain_time;
      service.loop().drain();
      log.info("draining: open rooms have {} s to finish", to_seconds(drain_time));
    }
  }
}

void run_service(ServedGames& games, const ServeFlags& flags, const ServeConfig& config,
                 std::optional<AgonesAgent>& agent, const Log& log, Output output) {
  Service service(games.catalog(), config, log);
  SecretWatch secrets(flags, config, service, log);
  std::optional<WorkerPool> agones_thread;  // A sidecar that hangs must hold nothing else up.
  if (agent) {
    const auto round = [&] {
      agent->run_round(condition_of(service), steady_now());
      return steady_now() + kAgonesInterval;
    };
    agones_thread.emplace(1).add(round, steady_now());
  }
  WorkerPool loading_thread(1);  // Nor may a long load.
  const auto check_games = [&] {
    lower_thread_priority();
    games.check(service.loop());
    return steady_now() + kGameCheckInterval;
  };
  loading_thread.add(check_games, steady_now());
  announce(service, log, output);
  supervise(service, games, secrets, agent, from_seconds(flags.drain_seconds), log);
  log.info("shutting down");
  service.loop().stop();
}

}  // namespace

void serve(const ServeFlags& flags, Output output) {
  ServeConfig config = configure(flags);
  config.started = unix_now();
  std::signal(SIGPIPE, SIG_IGN);  // A closed log pipe or HTTP client must not end the match.
  std::signal(SIGXFSZ, SIG_IGN);  // Nor may a recording that reaches a limit on file size.
  const ConsoleLog log(flags.log_format, flags.log_level);
  for (const std::string& name : flags.unread_variables) {
    log.warn("{} is set, but no flag has that name", printable(name));
  }
  ServedGames games(flags.games, flags.watches, log);
  if (config.access.has_key_file && !config.access.secret) {
    log.warn("without --secret-file, /v1/tokens refuses everyone; use 'truearc token'");
  }

  hold_signals();
  std::optional<AgonesAgent> agent;
  if (flags.uses_agones)
    agent.emplace(Sidecar(static_cast<std::uint16_t>(flags.agones_port)), kOpenedRoomIdle, log);
  if (agent && !config.public_address) {
    config.public_address = await_public_address(*agent);
    if (!config.public_address) return;
  }
  run_service(games, flags, config, agent, log, output);
  if (agent) agent->sign_off();
}

}  // namespace truearc
