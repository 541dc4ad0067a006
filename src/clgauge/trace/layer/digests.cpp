#include "clgauge/trace/layer/digests.hpp"

#include <bit>

#include "clgauge/trace/layer/contents.hpp"
#include "clgauge/trace/layer/waiting.hpp"

namespace clgauge::layer {

bool is_due_for_digest(LaunchSite& site) {
  return site.takes_digests && std::has_single_bit(++site.launches_seen) && may_wait();
}

std::optional<Key> digest_of_arguments(const KernelObject& kernel, const Queue& queue,
                                       std::span<const cl_event> wait_list) try {
  wait_for_device(queue, wait_list);
  auto digest = key_of("");
  for (const auto& argument : describe_arguments(kernel, queue)) {
    digest = has_content(argument) ? key_with(digest, identify_content(queue, argument).key)
                                   : key_of(argument.value, digest);
  }
  return digest;
} catch (const std::exception&) {
  return std::nullopt;
}

}  // namespace clgauge::layer
