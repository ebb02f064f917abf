#pragma once

#include <functional>
#include <memory>

#include "protocol/transport/address.hpp"
#include "protocol/transport/token.hpp"
#include "sim/math/time.hpp"

namespace truearc {

/// Sockets, a timer and signals on one thread. Asio stays behind it: it only carries bytes and
/// tells the time for code that has neither a socket nor a clock of its own.
class EventLoop {
 public:
  using Receiver = std::function<void(const Address& from, Bytes datagram)>;

  class Socket {
   public:
    virtual ~Socket() = default;
    /// Never blocks. Returns false if the system would not take the datagram.
    virtual bool send(const Address& to, Bytes datagram) = 0;
    [[nodiscard]] virtual Address local_address() const = 0;
  };

  EventLoop();
  ~EventLoop();

  /// Opens a UDP socket that lasts as long as the loop. No error ends its receiving. Throws
  /// std::system_error if the address cannot be bound.
  Socket& open(const Address& local, Receiver receiver);

  /// Calls `wake` at `first`, and again at each time that it returns. These are deadlines and not
  /// delays, so lateness does not accumulate.
  void wake_at(Instant first, std::function<Instant()> wake);

  /// Calls `handler` on SIGINT or SIGTERM.
  void on_interrupt(std::function<void()> handler);

  /// Returns once a handler has called `stop`.
  void run();
  void stop();

  /// Steady time since the loop was made. Safe from any thread.
  [[nodiscard]] Instant now() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

UnixSeconds unix_now();
/// Steady time from an origin that every thread shares.
Instant steady_now();

}  // namespace truearc
