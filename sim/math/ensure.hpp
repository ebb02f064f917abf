#pragma once

namespace truearc {

[[noreturn]] void abort_on_broken(const char* invariant);

/// Aborts unless an invariant holds, in release builds too. Never use it on outside input.
inline void ensure(bool holds, const char* invariant) {
  if (!holds) abort_on_broken(invariant);
}

}  // namespace truearc
