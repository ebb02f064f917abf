// Usage: truearc-pinned-recording FILE
// Replays a recording with no more than `sim`, so that any compiler and processor can try it.

#include <cinttypes>
#include <cstdio>

#include "server/replay/replayer.hpp"

int main(int argc, char** argv) {
  try {
    if (argc != 2) throw std::invalid_argument("give a recording");
    truearc::Replayer replayer(argv[1]);
    while (replayer.step()) {
    }
    const truearc::ReplayResult& result = replayer.result();
    const bool is_good = !replayer.has_fault() && result.is_whole && result.events > 0;
    std::printf("%" PRId64 " ticks, %" PRIu64 " shots, digest %016" PRIx64 ": %s\n", result.ticks,
                result.shots, result.digest,
                !is_good               ? "it does not replay to its end"
                : result.is_faithful() ? "every tick matches"
                                       : "it is whole, under other laws");
    return is_good ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "truearc-pinned-recording: %s\n", error.what());
    return 2;
  }
}
