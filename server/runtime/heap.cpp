#include "server/runtime/heap.hpp"

#include <malloc.h>

namespace truearc {

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace truearc
