#include "server/service/console_log.hpp"

#include <future>
#include <thread>

#include <nlohmann/json.hpp>
#include <poll.h>
#include <spdlog/async.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <unistd.h>

#include "server/service/signals.hpp"
#include "sim/text/json.hpp"

namespace truearc {
namespace {

constexpr const char* kTextPattern = "%Y-%m-%d %H:%M:%S.%e %^%l%$ %v";
// What is logged is the rest of the object, already escaped.
constexpr const char* kJsonPattern = R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v)";
constexpr std::chrono::seconds kClosingTime{2};

spdlog::level::level_enum level_of(Severity severity) {
  return severity == Severity::kInfo      ? spdlog::level::info
         : severity == Severity::kWarning ? spdlog::level::warn
                                          : spdlog::level::err;
}

/// Unlike spdlog's own console sinks, it holds no lock of the C library's while it waits for a
/// reader. The process could not exit past one.
class DescriptorSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {  // NOLINT(*-naming)
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    for (std::string_view rest(line.data(), line.size()); !rest.empty();) {
      const ssize_t written = ::write(STDERR_FILENO, rest.data(), rest.size());
      if (written >= 0) {
        rest.remove_prefix(static_cast<std::size_t>(written));
      } else if (pollfd ready{STDERR_FILENO, POLLOUT, 0};
                 errno != EAGAIN || poll(&ready, 1, -1) < 0) {
        return;
      }
    }
  }
  void flush_() override {}  // NOLINT(*-naming)
};

spdlog::sink_ptr make_sink(LogFormat format) {
  if (format == LogFormat::kText && isatty(STDERR_FILENO) != 0) {
    return std::make_shared<spdlog::sinks::stderr_color_sink_st>();
  }
  return std::make_shared<DescriptorSink>();
}

}  // namespace

struct ConsoleLog::State {
  LogFormat format;
  std::shared_ptr<spdlog::details::thread_pool> writer;
  std::shared_ptr<spdlog::async_logger> logger;
};

ConsoleLog::ConsoleLog(LogFormat format, Severity least)
    : state_(std::make_unique<State>(State{format})) {
  state_->writer =
      std::make_shared<spdlog::details::thread_pool>(kMaxWaitingLines, 1, hold_signals);
  state_->logger = std::make_shared<spdlog::async_logger>(
      "truearc", make_sink(format), state_->writer, spdlog::async_overflow_policy::overrun_oldest);
  state_->logger->set_level(level_of(least));
  if (format == LogFormat::kJson) {
    state_->logger->set_pattern(kJsonPattern, spdlog::pattern_time_type::utc);
  } else {
    state_->logger->set_pattern(kTextPattern);
  }
}

// The writer's destructor waits for the queue to empty, which it never will if nobody is reading.
ConsoleLog::~ConsoleLog() {
  std::promise<void> closed;
  const std::future<void> closing = closed.get_future();
  std::thread closer([state = std::move(state_), closed = std::move(closed)]() mutable {
    state.reset();
    closed.set_value();
  });
  if (closing.wait_for(kClosingTime) == std::future_status::ready) {
    closer.join();
  } else {
    closer.detach();
  }
}

void ConsoleLog::write_line(Severity severity, std::string_view message,
                            std::initializer_list<LogField> fields) const {
  spdlog::logger& logger = *state_->logger;
  if (state_->format == LogFormat::kText) return logger.log(level_of(severity), "{}", message);
  nlohmann::ordered_json object{{"message", message}};
  for (const auto& [name, value] : fields) object[std::string(name)] = value;
  logger.log(level_of(severity), "{}", json_text(object).substr(1));
}

std::uint64_t ConsoleLog::lines_lost() const { return state_->writer->overrun_counter(); }

}  // namespace truearc
