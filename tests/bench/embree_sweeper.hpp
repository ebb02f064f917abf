#pragma once

#include <memory>

#include "sim/world/sweeper.hpp"
#include "sim/world/world.hpp"

namespace truearc {

/// The peer: Embree in place of our tree, under the same integrator, shots and events.
class EmbreeScene {
 public:
  /// A high-quality build, for AVX2 where the processor has it. The world must outlive it.
  explicit EmbreeScene(const World& world);
  ~EmbreeScene();

  /// It finds first hits only, so it serves only weapons that stop at them.
  [[nodiscard]] std::unique_ptr<Sweeper> make_sweeper() const;

  struct Handles;

 private:
  std::unique_ptr<Handles> handles_;
};

}  // namespace truearc
