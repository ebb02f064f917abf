#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "server/replay/codec.hpp"

namespace truearc {

/// The most that a kill can cost a recording.
inline constexpr Duration kLogLength = std::chrono::milliseconds{500};
/// Logs that may wait for a slow disk. Beyond this, the recording that adds to them ends.
inline constexpr std::size_t kMaxWaitingBytes = 64U << 20U;

/// Writes rooms' recordings, a file each, on a thread of its own. No trouble with the disk reaches
/// a tick: the recording ends at its last whole block, and the match goes on.
class Recorder {
 public:
  /// Hears that a file was begun, or with a problem, why it has ended early. On the recorder's
  /// thread.
  using Listener = std::function<void(const std::filesystem::path& file, std::string_view problem)>;

  /// Makes the folder, or throws RecordingError, and makes it again if a later room finds it gone.
  Recorder(const std::filesystem::path& folder, Listener listener);
  /// Writes all that waits. Every observer must be gone.
  ~Recorder();

  /// Records from the room's first tick until the observer is destroyed. `now` is seconds since
  /// 1970.
  std::unique_ptr<TickObserver> record(std::shared_ptr<const Game> game, std::string_view room,
                                       std::uint64_t now);

 private:
  class Writer;
  class RoomRecorder;
  std::unique_ptr<Writer> writer_;
};

}  // namespace truearc
