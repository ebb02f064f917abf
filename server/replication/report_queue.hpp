#pragma once

#include <memory>
#include <optional>

#include "protocol/messages/codec.hpp"
#include "protocol/messages/packed_bulletin.hpp"
#include "protocol/messages/packed_events.hpp"
#include "protocol/transport/fifo.hpp"

namespace truearc {

/// Bulletin records that will leave as one message.
class RecordBatch {
 public:
  template <typename Record>
  [[nodiscard]] bool has_space_for(const Record& record) const {
    return bytes_ + record_size(record) <= kFullBytes;
  }
  template <typename Record>
  void add(const Record& record) {
    bulletin_.records.emplace_back(record);
    bytes_ += record_size(record);
  }
  /// Empties the batch. The message is valid until the encoder's next call.
  Bytes take(Encoder& encoder);
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  /// So that a bulletin can share a payload with a pose frame and a snapshot.
  static constexpr std::size_t kFullBytes = 480;

  Bulletin bulletin_;
  std::size_t bytes_ = 0;
};

/// The events and bulletin records that one peer is owed, in order, until its budget has space.
class ReportQueue {
 public:
  struct Message {
    Bytes bytes;                ///< Valid until the queue next changes.
    std::uint32_t next_serial;  ///< Of the first event that comes after it.
  };

  explicit ReportQueue(Encoder& encoder) : encoder_(encoder) {}

  /// Sets the serial of the next event. Nothing may be waiting.
  void start_at(std::uint32_t serial) { events_.serial = next_serial_ = serial; }
  /// From now on, events are written in packed form, and records too if the peer wants that.
  void pack(const Hello& hello);

  void add(const Event& event, Instant launch_time);
  template <typename Record>
  void add_record(const Record& record) {
    if (record_packer_) return pack_record(record);
    if (!records_.has_space_for(record)) close_batches();
    records_.add(record);
  }

  /// The oldest message. The queue must not be empty.
  [[nodiscard]] Message front();
  void pop();

  [[nodiscard]] bool is_packed() const { return packer_ != nullptr; }
  /// About how many wait. It is 0 only if nothing does.
  [[nodiscard]] std::size_t bytes() const;
  void prefetch() const {
    if (packed_event_bytes_ > 0) prefetch_items(std::span(packer_.get(), 0), packed_event_bytes_);
    closed_.prefetch();
    prefetch_items(closed_bytes_.items(), packed_event_bytes_);
  }

 private:
  struct Closed {
    std::size_t size;
    std::uint32_t next_serial;
  };

  void pack_record(const BulletinRecord& record);
  void close_events();
  void close_batches();
  void close(Bytes message);

  Encoder& encoder_;
  bool packs_launch_times_ = false;
  std::uint32_t next_serial_ = 0;
  Events events_;
  std::unique_ptr<EventPacker> packer_;  ///< Once events are packed.
  std::size_t packed_event_bytes_ = 0;   ///< What the packer has, which is far from here in memory.
  RecordBatch records_;
  std::unique_ptr<BulletinPacker> record_packer_;
  Fifo<Closed> closed_;
  Fifo<std::byte> closed_bytes_;
};

}  // namespace truearc
