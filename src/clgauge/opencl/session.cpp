#include "clgauge/opencl/session.hpp"

#include "clgauge/opencl/device.hpp"
#include "clgauge/opencl/program_cache.hpp"

namespace clgauge {
namespace {

cl::CommandQueue open_queue(const cl::Context& context) {
  const auto device = context.getInfo<CL_CONTEXT_DEVICES>().front();
  try {
    return {context, device, CL_QUEUE_PROFILING_ENABLE};
  } catch (const cl::Error& error) {
    // rusticl refuses profiling on devices with no timer.
    if (error.err() != CL_INVALID_QUEUE_PROPERTIES) throw;
    return {context, device, cl_command_queue_properties{0}};
  }
}

Session open_selected(std::string_view selector) {
  const auto device = select_device(selector);
  try {
    return Session(device.handle);
  } catch (const OpenClError& error) {
    throw NoDeviceError(to_string(device.info) + " cannot be opened: " + error.what() +
                        ". Check that no other program holds it, or choose another device.");
  }
}

cl::Context context_of(const cl::CommandQueue& queue) {
  try {
    return queue.getInfo<CL_QUEUE_CONTEXT>();
  } catch (const cl::Error& error) {
    if (error.err() != CL_INVALID_CONTEXT) throw OpenClError(error.err(), error.what());
    throw InputError("the queue's context has been released. Keep it until the Session is made.");
  }
}

}  // namespace

Session::Session(std::string_view selector) : Session(open_selected(selector)) {}

Session::Session(const cl::Device& device) : Session(checked([&] { return cl::Context(device); })) {}

// A queue keeps its context in being, but not its handle valid: the argument does, until context_ is set.
Session::Session(const cl::Context& context) : Session(checked([&] { return open_queue(context); })) {}

Session::Session(const cl::CommandQueue& queue) : queue_(queue), context_(context_of(queue)) {
  const auto properties = checked([&] {
    device_ = queue.getInfo<CL_QUEUE_DEVICE>();
    return queue.getInfo<CL_QUEUE_PROPERTIES>();
  });
  if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    throw InputError(
        "the queue is out of order, so a launch could overtake the restoring of its inputs. Give the Session "
        "an in-order queue, or only the context.");
  }
  profiling_ = (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
  info_ = std::make_shared<const DeviceInfo>(device_info(device_));
  programs_ = std::make_shared<ProgramCache>(context_, device_);
}

cl::Program Session::program(const Source& source, std::string_view options) const {
  return programs_->program(inline_includes(source, options), source.name);
}

void Session::forget_programs() const { programs_->clear(); }

ProgramCache& program_cache(const Session& session) { return *session.programs_; }

}  // namespace clgauge
