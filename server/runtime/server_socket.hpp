#pragma once

#include <functional>
#include <memory>

#include "protocol/transport/packet_sender.hpp"

namespace truearc {

/// The server's UDP socket. One thread receives, in batches, and any may send. On a wildcard
/// address under Linux, it answers each peer from the address that the peer sent to.
class ServerSocket {
 public:
  using Receiver = std::function<void(const Route& route, Bytes datagram, Instant now)>;

  /// `[::]` takes IPv4 too. Throws std::system_error if the address cannot be bound.
  explicit ServerSocket(const Address& local);
  ~ServerSocket();

  /// Hands over datagrams as they come, flushes what answers them, and returns at `deadline`, by
  /// `steady_now`.
  void receive_until(Instant deadline, const Receiver& receiver);
  /// Each thread's datagrams wait until it has a batch of them, or flushes. It must do that before
  /// it posts to another socket. Neither call blocks.
  void post(const Route& route, Bytes datagram);
  void flush();

  [[nodiscard]] Address local_address() const;
  /// Datagrams that the system would not take.
  [[nodiscard]] std::uint64_t send_errors() const;
  /// Datagrams that it threw away because we did not read fast enough. Windows does not say.
  [[nodiscard]] std::uint64_t overflows() const;

 private:
  /// Holds a burst from every client. The system may grant less: see Linux's net.core.rmem_max.
  static constexpr int kBufferBytes = 4 << 20;
  /// Waking for a datagram costs more than handling it, and no room looks at one before its next
  /// tick. So after each read the thread sleeps this long, while the next batch gathers.
  static constexpr Duration kGatherTime = std::chrono::milliseconds{2};

  class State;
  std::unique_ptr<State> state_;
};

}  // namespace truearc
