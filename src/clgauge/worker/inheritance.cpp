#include "clgauge/worker/inheritance.hpp"

#include <sys/mman.h>

#include "clgauge/core/error.hpp"
#include "clgauge/os/descriptor.hpp"

namespace clgauge {

// A fresh page is zeros, which is a board at rest.
std::shared_ptr<ActivityBoard> map_board(int descriptor) {
  void* const page =
      ::mmap(nullptr, sizeof(ActivityBoard), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (page == MAP_FAILED) throw Error("cannot share memory with a worker process: " + last_system_error());
  return {static_cast<ActivityBoard*>(page),
          [](ActivityBoard* board) { ::munmap(board, sizeof(ActivityBoard)); }};
}

}  // namespace clgauge
