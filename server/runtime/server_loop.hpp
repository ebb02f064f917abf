#pragma once

#include <atomic>
#include <filesystem>
#include <thread>

#include "server/hosting/server_stats.hpp"
#include "server/hosting/task_queue.hpp"
#include "server/hosting/tick_schedule.hpp"
#include "server/replay/recorder.hpp"
#include "server/runtime/keyring.hpp"
#include "server/runtime/log.hpp"
#include "server/runtime/server_socket.hpp"
#include "server/runtime/worker_pool.hpp"

namespace truearc {

/// All that a ServerLoop is told. Port 0 in a public address stands for the port that is bound.
struct LoopConfig {
  Address bind;
  std::optional<Address> public_address;  ///< Without one, tokens name the bound address.
  std::vector<Address> other_addresses;
  Key key{};
  Duration key_overlap{};  ///< For a replaced key.
  Hosting hosting;         ///< Without its runner.
  std::uint32_t max_connections = NetcodeConfig{}.max_clients;
  std::optional<std::filesystem::path> record;
  UnixSeconds started = 0;  ///< Older tokens are refused.

  // Optional, and called on the gateway's thread.
  std::function<std::unique_ptr<TickObserver>(const std::string& room)> observe_room;
  std::function<void(const std::string& room)> on_room_closed;
};

/// The system would not give a socket its address. The message is the system's reason.
class BindError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Gives the gateway a socket, a clock and a thread, and its rooms a pool of workers. It runs from
/// construction until `stop`. Any thread may call it.
class ServerLoop {
 public:
  /// Throws BindError, or RecordingError if the recordings' folder cannot be made. It starts all
  /// its threads here. The games, the log and the queue, whose tasks it runs, must outlive it.
  ServerLoop(GameCatalog& games, const LoopConfig& config, const Log& log, TaskQueue& tasks);

  /// See Gateway.
  void drain() { is_draining_ = true; }
  /// Disconnects everyone and closes the rooms. Their recordings are whole once it is destroyed.
  void stop();
  /// Returns once tokens sealed with the key are taken. Throws Unavailable.
  void rotate_key(const Key& key);
  /// See GameCatalog::replace. One thread at a time may call it.
  void replace_game(const SharedGame& game);

  [[nodiscard]] Address local_address() const { return socket_->local_address(); }
  /// As it was at the start.
  [[nodiscard]] const NetcodeConfig& netcode() const { return netcode_; }
  [[nodiscard]] const ServerStats& status() const { return status_; }
  [[nodiscard]] TaskQueue& tasks() { return tasks_; }

 private:
  [[nodiscard]] std::unique_ptr<Recorder> open_recorder(
      const std::optional<std::filesystem::path>& folder);
  [[nodiscard]] Hosting with_scheduler(Hosting hosting);
  void log_player(const Identity& who, std::string_view what) const;

  void run(const std::stop_token& stop);
  void run_once();
  void receive(const Route& route, Bytes datagram, Instant now);
  void post_figures();
  void warn_of_trouble(Instant now);

  GameCatalog& games_;
  std::map<std::string, std::jthread> precomputing_;  ///< By game.
  const Log& log_;
  std::unique_ptr<ServerSocket> socket_;
  const NetcodeConfig netcode_;
  ServerStats status_;
  TaskQueue& tasks_;
  std::atomic<bool> is_draining_ = false;
  std::atomic<std::uint64_t> recordings_failed_ = 0;

  // The rest is for the gateway's thread. Each outlives what follows it.
  Keyring<Key> keyring_;
  std::uint64_t key_rotations_ = 0;
  TickSchedule schedule_;
  std::array<WarningLimit, kDropKinds> drop_warnings_;
  GrowthWarning stalls_;
  GrowthWarning overloads_;
  GrowthWarning imbalances_;
  std::unique_ptr<Recorder> recorder_;
  Gateway gateway_;
  WorkerPool pool_;
  std::jthread thread_;
};

}  // namespace truearc
