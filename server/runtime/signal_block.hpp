#pragma once

#include <memory>

namespace truearc {

/// While it lives, the calling thread takes no signal but a crash's or a profiler's, and the
/// threads that it starts never do. So a program that embeds a server gets its signals on its own
/// threads, and a recording that reaches a limit on file size fails without ending that program.
class SignalBlock {
 public:
  SignalBlock();
  ~SignalBlock();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace truearc
