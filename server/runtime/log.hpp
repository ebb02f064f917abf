#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "sim/math/types.hpp"

namespace truearc {

enum class Severity : std::uint8_t { kInfo, kWarning, kError };

/// A value that a JSON line carries beside its message. It may be a user's text, as it came.
using LogField = std::pair<std::string_view, std::string_view>;

/// The server's log. Any thread may write to it, and none ever waits for its reader: lines queue,
/// and when the queue is full the oldest is lost.
class Log {
 public:
  static constexpr std::size_t kMaxWaitingLines = 4096;

  virtual ~Log() = default;

  /// A user's text must be made `printable` before it goes into a message.
  void write(Severity severity, std::string_view message,
             std::initializer_list<LogField> fields = {}) const {
    write_line(severity, message, fields);
  }

  template <typename... Args>
  void info(fmt::format_string<Args...> format, Args&&... args) const {
    write(Severity::kInfo, fmt::format(format, std::forward<Args>(args)...));
  }
  template <typename... Args>
  void warn(fmt::format_string<Args...> format, Args&&... args) const {
    write(Severity::kWarning, fmt::format(format, std::forward<Args>(args)...));
  }
  template <typename... Args>
  void error(fmt::format_string<Args...> format, Args&&... args) const {
    write(Severity::kError, fmt::format(format, std::forward<Args>(args)...));
  }

  [[nodiscard]] virtual std::uint64_t lines_lost() const = 0;

 private:
  virtual void write_line(Severity severity, std::string_view message,
                          std::initializer_list<LogField> fields) const = 0;
};

/// Lets one kind of trouble be logged once in 10 s, so that a flood cannot fill the log.
class WarningLimit {
 public:
  [[nodiscard]] bool allows(Instant now) {
    if (now < next_) return false;
    next_ = now + std::chrono::seconds{10};
    return true;
  }

 private:
  Instant next_{};
};

/// The same, for trouble that shows as a growing count.
class GrowthWarning {
 public:
  [[nodiscard]] bool is_due(std::uint64_t count, Instant now) {
    if (count == logged_ || !limit_.allows(now)) return false;
    logged_ = count;
    return true;
  }

 private:
  std::uint64_t logged_ = 0;
  WarningLimit limit_;
};

}  // namespace truearc
