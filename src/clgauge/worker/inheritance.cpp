#include "clgauge/worker/inheritance.hpp"

#include <sys/mman.h>

#include "clgauge/core/error.hpp"
#include "clgauge/os/descriptor.hpp"

namespace clgauge {

// A fresh page is zeros, which is a process at rest.
std::shared_ptr<SharedActivity> map_shared_activity(int descriptor) {
  void* const page =
      ::mmap(nullptr, sizeof(SharedActivity), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (page == MAP_FAILED) throw Error("cannot share memory with a worker process: " + last_system_error());
  return {static_cast<SharedActivity*>(page),
          [](SharedActivity* shared_activity) { ::munmap(shared_activity, sizeof(SharedActivity)); }};
}

}  // namespace clgauge
