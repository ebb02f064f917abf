#include "bindings/c/queued_log.hpp"

#include <utility>

namespace truearc::capi {

void QueuedLog::flush() {
  std::unique_lock lock(mutex_);
  const std::list<Line> lines = std::exchange(lines_, {});
  lock.unlock();
  for (const Line& line : lines) write_log(callback_, line.level, line.text);
}

std::uint64_t QueuedLog::lines_lost() const {
  const std::scoped_lock lock(mutex_);
  return lines_lost_;
}

void QueuedLog::write_line(Severity severity, std::string_view message,
                           std::initializer_list<LogField> /*fields*/) const {
  if (callback_.write == nullptr) return;
  const std::int32_t level = severity == Severity::kInfo ? TRUEARC_LOG_INFO : TRUEARC_LOG_WARNING;
  const std::scoped_lock lock(mutex_);
  if (lines_.size() == kMaxWaitingLines) {
    lines_.pop_front();
    ++lines_lost_;
  }
  lines_.push_back({level, std::string(message)});
}

}  // namespace truearc::capi
