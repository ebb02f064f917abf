#include "server/runtime/server_loop.hpp"

#include <system_error>

#include <pthread.h>

#include "protocol/udp/address_text.hpp"
#include "protocol/udp/clock.hpp"
#include "server/hosting/room_scheduler.hpp"
#include "server/runtime/precompute_thread.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

// For rooms to say their goodbyes. They take one tick, unless they are stalled.
constexpr Duration kGoodbyeTime = std::chrono::seconds{2};

std::unique_ptr<ServerSocket> open_socket(const Address& address) {
  try {
    return std::make_unique<ServerSocket>(address);
  } catch (const std::system_error& error) {
    throw BindError(error.code().message());
  }
}

NetcodeConfig netcode_of(const LoopConfig& config, const Address& bound) {
  NetcodeConfig netcode{config.key, config.public_address.value_or(bound), config.started,
                        config.max_connections, config.other_addresses};
  const auto complete = [&](Address& address) {
    if (address.port == 0) address.port = bound.port;
  };
  complete(netcode.public_address);
  std::ranges::for_each(netcode.other_addresses, complete);
  return netcode;
}

int highest_tick_rate(const GameCatalog& games) {
  int highest = 0;
  for (const SharedGame& version : games.all())
    highest = std::max(highest, version->game.tick_rate);
  return highest;
}

}  // namespace

ServerLoop::ServerLoop(GameCatalog& games, const LoopConfig& config, const Log& log,
                       TaskQueue& tasks)
    : games_(games),
      log_(log),
      socket_(open_socket(config.bind)),
      netcode_(netcode_of(config, socket_->local_address())),
      tasks_(tasks),
      keyring_(config.key, config.key_overlap),
      schedule_(highest_tick_rate(games), steady_now()),
      recorder_(open_recorder(config.record)),
      gateway_(games, netcode_, with_scheduler(config.hosting),
               std::bind_front(&ServerSocket::post, socket_.get()),
               std::bind_front(&ServerLoop::log_player, this)),
      pool_(config.hosting.threads) {
  for (const SharedGame& game : games.all()) precomputing_[game->name] = start_precomputing(game);
  gateway_.on_room_opened(
      [this, observe = config.observe_room](const std::string& name, RoomRunner& runner) {
        Room& room = runner.room();
        const SharedGame& version = runner.game();
        if (observe) room.add_observer(observe(name));
        if (recorder_)
          room.add_observer(recorder_->record({version, &version->game}, name, unix_now()));
        log_.write(Severity::kInfo, fmt::format("room '{}' opened", printable(name)),
                   {{"room", name}, {"game", version->name}});
      });
  gateway_.on_room_closed(
      [this, tell = config.on_room_closed](const std::string& name, std::string_view why) {
        if (tell) tell(name);
        log_.write(Severity::kInfo, fmt::format("room '{}' closed: {}", printable(name), why),
                   {{"room", name}});
      });
  gateway_.tick(steady_now(), unix_now());
  post_figures();
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

std::unique_ptr<Recorder> ServerLoop::open_recorder(
    const std::optional<std::filesystem::path>& folder) {
  const auto listener = [this](const std::filesystem::path& file, std::string_view problem) {
    if (problem.empty()) return log_.info("recording to {}", printable(file.string()));
    ++recordings_failed_;
    log_.error("the recording {} has ended early, and its room plays on: {}",
               printable(file.string()), problem);
  };
  return folder ? std::make_unique<Recorder>(*folder, listener) : nullptr;
}

Hosting ServerLoop::with_scheduler(Hosting hosting) {
  hosting.schedule = [this](std::shared_ptr<RoomRunner> runner) {
    RoomScheduler scheduler(std::move(runner), {steady_now, thread_work},
                            gateway_.counters().rooms_opened,
                            std::bind_front(&ServerStats::note_tick, &status_),
                            std::bind_front(&ServerSocket::flush, socket_.get()));
    const Instant first_run = scheduler.next_run();
    pool_.add([scheduler = std::move(scheduler)]() mutable { return scheduler.run_due_ticks(); },
              first_run);
  };
  return hosting;
}

void ServerLoop::log_player(const Identity& who, std::string_view what) const {
  log_.write(
      Severity::kInfo,
      fmt::format("player '{}' in room '{}' {}", printable(who.player), printable(who.room), what),
      {{"player", who.player}, {"room", who.room}});
}

void ServerLoop::stop() {
  thread_.request_stop();
  if (thread_.joinable()) thread_.join();
}

void ServerLoop::rotate_key(const Key& key) {
  tasks_.ask([this, key](const GatewayAccess& access) {
    if (!keyring_.rotate(key, access.now)) return;
    access.gateway.set_keys(keyring_.keys());
    ++key_rotations_;
  });
}

void ServerLoop::replace_game(const SharedGame& game) {
  games_.replace(game);
  precomputing_[game->name] = start_precomputing(game);
}

void ServerLoop::run(const std::stop_token& stop) {
  pthread_setname_np(pthread_self(), "gateway");
  while (!stop.stop_requested()) run_once();

  drain();
  gateway_.drain();
  gateway_.shut_down(steady_now());
  socket_->flush();
  const Instant deadline = steady_now() + kGoodbyeTime;
  while (gateway_.rooms().is_closing_any() && steady_now() < deadline) run_once();
}

// The gateway's tick only keeps house, so one that was missed is not made up.
void ServerLoop::run_once() {
  socket_->receive_until(schedule_.next_deadline(), std::bind_front(&ServerLoop::receive, this));
  const Instant now = steady_now();
  if (schedule_.take_due(now) == 0) return;
  if (is_draining_) gateway_.drain();
  if (keyring_.expire(now)) gateway_.set_keys(keyring_.keys());
  gateway_.tick(now, unix_now());
  tasks_.run({gateway_, now});
  socket_->flush();
  post_figures();
  warn_of_trouble(now);
}

void ServerLoop::receive(const Route& route, Bytes datagram, Instant now) {
  const auto drop = gateway_.handle_datagram(route, datagram, now);
  if (!drop) return;
  // A lossy handshake and every disconnect repeat themselves, which is no cause for a warning.
  const bool is_routine =
      drop == Drop::kAlreadyConnected || drop == Drop::kUnknownSender || drop == Drop::kReplayed;
  if (is_routine || !drop_warnings_[raw(*drop)].allows(now)) return;
  const std::string sender = to_string(route.peer);
  log_.write(Severity::kWarning,
             fmt::format("dropped a datagram from {}: {} ({}, {} so far)", sender, describe(*drop),
                         name_of(*drop), gateway_.counters().drops[raw(*drop)]),
             {{"from", sender}, {"reason", name_of(*drop)}});
}

void ServerLoop::post_figures() {
  const RoomManager& rooms = gateway_.rooms();
  status_.post({.counters = gateway_.counters(),
                .population = gateway_.population(),
                .ticks_skipped = gateway_.counters().ticks_skipped,
                .send_errors = socket_->send_errors(),
                .receive_overflows = socket_->overflows(),
                .log_lines_lost = log_.lines_lost(),
                .key_rotations = key_rotations_,
                .recordings_failed = recordings_failed_,
                .ticked_at = gateway_.ticked_at(),
                .is_draining = rooms.is_draining(),
                .started = netcode_.started,
                .max_rooms = rooms.hosting().max_rooms,
                .threads = rooms.hosting().threads});
}

void ServerLoop::warn_of_trouble(Instant now) {
  const ServerCounters& counters = gateway_.counters();
  if (stalls_.is_due(counters.ticks_skipped, now)) {
    log_.warn("the server stalled; {} ticks skipped so far", counters.ticks_skipped);
  }
  if (const auto shed = counters.refusals[raw(Refusal::kOverloaded)];
      overloads_.is_due(shed, now)) {
    log_.warn("a room is overloaded; {} shots shed so far", shed);
  }
  if (imbalances_.is_due(counters.ledger_imbalances, now)) {
    log_.error(
        "the momentum ledger did not balance, in {} ticks so far: an event's impulse is wrong",
        counters.ledger_imbalances);
  }
}

}  // namespace truearc
