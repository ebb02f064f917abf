#pragma once

#include <memory>

#include "server/runtime/log.hpp"

namespace truearc {

enum class LogFormat : bool { kText, kJson };

/// The log on standard error. Its lines queue for a thread of their own.
class ConsoleLog final : public Log {
 public:
  ConsoleLog(LogFormat format, Severity least);
  /// Writes what waits, unless that takes more than 2 s.
  ~ConsoleLog() override;

  [[nodiscard]] std::uint64_t lines_lost() const override;

 private:
  void write_line(Severity severity, std::string_view message,
                  std::initializer_list<LogField> fields) const override;

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace truearc
