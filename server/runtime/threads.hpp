// What the server needs of the system's threads beyond the standard library. Linux and Windows each
// have a source file.
#pragma once

#include <memory>

namespace truearc {

/// On Linux, the threads that are started while it lives take no signal but a crash's or a
/// profiler's. So the program gets its signals on its own threads, and a recording that reaches a
/// limit on file size fails without ending that program. On Windows it does nothing.
class SignalBlock {
 public:
  SignalBlock();
  ~SignalBlock();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// If this fails, the calling thread only competes with the rooms' threads.
void lower_thread_priority();

/// How many processors this process may run on. A container's quota does not show in it.
int usable_processors();

}  // namespace truearc
