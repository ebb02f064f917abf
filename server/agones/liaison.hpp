#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "server/agones/agent.hpp"

namespace truearc {

/// Runs an agent's rounds on a thread of its own, from construction to destruction, so that a
/// sidecar that hangs holds nothing else up. Nobody else may touch the agent meanwhile.
class AgonesLiaison {
 public:
  AgonesLiaison(AgonesAgent& agent, std::function<Standing()> standing);

  [[nodiscard]] bool is_leaving() const { return is_leaving_; }

 private:
  std::atomic<bool> is_leaving_ = false;
  std::jthread thread_;
};

}  // namespace truearc
