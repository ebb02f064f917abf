#pragma once

#include <list>
#include <mutex>

#include "bindings/c/boundary.hpp"
#include "server/runtime/log.hpp"

namespace truearc::capi {

/// A server's log, which keeps its lines until the game asks for them. So the game's callback runs
/// only on the game's own threads, and cannot hold up a tick.
class QueuedLog final : public Log {
 public:
  explicit QueuedLog(const truearc_log& callback) : callback_(callback) {}

  /// Passes the lines that wait to the callback, with no lock held.
  void flush();
  [[nodiscard]] std::uint64_t lines_lost() const override;

 private:
  struct Line {
    std::int32_t level;
    std::string text;
  };

  void write_line(Severity severity, std::string_view message,
                  std::initializer_list<LogField> fields) const override;

  const truearc_log callback_;
  mutable std::mutex mutex_;
  mutable std::list<Line> lines_;
  mutable std::uint64_t lines_lost_ = 0;
};

}  // namespace truearc::capi
