#pragma once

#include <functional>
#include <map>
#include <optional>

#include "protocol/transport/fifo.hpp"
#include "sim/math/bytes.hpp"
#include "sim/math/types.hpp"

/// The two ends of one ordered stream of reliable messages.
namespace truearc {

/// Reliable messages that may be under way, which bounds what a receiver holds out of order.
inline constexpr std::uint32_t kReliableWindow = 256;

/// How far `a` is ahead of `b`, on a count that wraps.
inline std::int32_t lead(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::int32_t>(a - b);
}

/// Messages that have not been acknowledged, and all that follow them.
class Backlog {
 public:
  struct Entry {
    std::uint32_t number;
    std::size_t offset;  ///< Counted over every byte that was ever added.
    std::size_t size;
    std::optional<Instant> sent_at;  ///< Early repeats aside.
    Instant copied_at{};             ///< Of any kind.
    int repeats = 0;
    bool is_acknowledged = false;
  };

  void add(Bytes message);
  void acknowledge(std::uint32_t number);
  void note_sent(Entry& entry, Instant now);

  /// Those that may be sent, oldest first.
  [[nodiscard]] std::span<Entry> window();
  [[nodiscard]] std::span<const Entry> window() const;
  [[nodiscard]] Bytes bytes_of(const Entry& entry) const;
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] std::uint32_t next_number() const { return next_number_; }
  /// Of messages that have not gone out even once.
  [[nodiscard]] std::size_t unsent_bytes() const { return unsent_bytes_; }
  void prefetch(std::size_t new_bytes) const {
    entries_.prefetch(3);
    prefetch_items(bytes_.items().last(0), new_bytes);
  }

 private:
  Fifo<Entry> entries_;
  Fifo<std::byte> bytes_;
  std::uint32_t next_number_ = 0;
  std::size_t next_offset_ = 0;
  std::size_t unsent_bytes_ = 0;
};

/// Hands messages over exactly once and in order of number.
class Sequencer {
 public:
  using Handler = std::function<void(Bytes message)>;

  [[nodiscard]] bool is_beyond_window(std::uint32_t number) const {
    return lead(number, next_) >= std::int32_t{kReliableWindow};
  }
  void receive(std::uint32_t number, Bytes message, const Handler& handler);

 private:
  std::uint32_t next_ = 0;
  std::map<std::uint32_t, std::vector<std::byte>> early_;
};

}  // namespace truearc
