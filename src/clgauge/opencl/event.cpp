#include "clgauge/opencl/event.hpp"

namespace clgauge {

std::chrono::nanoseconds EventTimes::duration() const {
  // Unsigned, because nonsense stamps must not overflow.
  return std::chrono::nanoseconds(static_cast<cl_ulong>(ended.count()) -
                                  static_cast<cl_ulong>(started.count()));
}

EventTimes event_times(const cl::Event& event, SourceLocation where) {
  const auto stamp = [&](cl_profiling_info name) {
    cl_ulong value = 0;
    event.getProfilingInfo(name, &value);
    return std::chrono::nanoseconds(value);
  };
  return checked(
      [&] {
        event.wait();
        return EventTimes{stamp(CL_PROFILING_COMMAND_QUEUED), stamp(CL_PROFILING_COMMAND_SUBMIT),
                          stamp(CL_PROFILING_COMMAND_START), stamp(CL_PROFILING_COMMAND_END)};
      },
      where);
}

}  // namespace clgauge
