#pragma once

#include <chrono>
#include <thread>

namespace truearc {

/// Whether something that another thread or process does comes to pass, within half a minute.
template <typename Condition>
[[nodiscard]] bool eventually(Condition is_met) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{30};
  while (!is_met()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  return true;
}

}  // namespace truearc
