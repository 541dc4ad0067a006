#pragma once

#include <sched.h>
#include <unistd.h>

#include <cstddef>

namespace clgauge {

inline std::size_t online_cores() { return static_cast<std::size_t>(::sysconf(_SC_NPROCESSORS_ONLN)); }

/// Those that this process may run on.
inline std::size_t usable_cores() {
  cpu_set_t cores;
  const bool is_known = ::sched_getaffinity(0, sizeof cores, &cores) == 0;
  return is_known ? static_cast<std::size_t>(CPU_COUNT(&cores)) : online_cores();
}

}  // namespace clgauge
