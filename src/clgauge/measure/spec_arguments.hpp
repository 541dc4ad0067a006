#pragma once

#include <vector>

#include "clgauge/measure/argument_memory.hpp"
#include "clgauge/opencl/kernel.hpp"
#include "clgauge/spec/plan.hpp"

// `shared` are the spec's `args` or `buffers`, which a launch's arguments may name.

namespace clgauge {

const ArgumentPlan& plan_of(const LaunchArgument& argument, const std::vector<ArgumentPlan>& shared);
/// Everything but the memory object or the sampler.
Argument outline_of(const ArgumentPlan& plan);

// These throw InputError, with the place in the spec.
void require_room(const DeviceInfo& device, const std::vector<ArgumentPlan>& shared,
                  const std::string& spec_name);
void check_aliases(const std::vector<LaunchArgument>& arguments, const std::vector<ArgumentPlan>& shared,
                   const DeviceInfo& device);

std::vector<Argument> make_arguments(const Session& session, const std::vector<LaunchArgument>& arguments,
                                     const Memories& memories);

std::size_t local_bytes(const std::vector<LaunchArgument>& arguments);
/// The size of the widest floating type among them, which a kernel probably computes in.
std::size_t float_bytes_of(const std::vector<ArgumentPlan>& arguments);
/// With the copies that restore the `inout` ones.
std::size_t device_bytes(const std::vector<ArgumentPlan>& plans);

}  // namespace clgauge
