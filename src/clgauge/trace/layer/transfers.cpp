#include <set>
#include <tuple>

#include "clgauge/trace/layer/events.hpp"

namespace clgauge::layer {
namespace {

struct Transfer {
  std::string_view name;
  /// 0 where the driver decides how much moves.
  std::size_t bytes = 0;
  cl_bool blocks = CL_FALSE;
  const void* host = nullptr;
};

struct Transfers {
  std::mutex mutex;
  std::set<Key> announced;
  /// The size of each mapped range. Mapping a buffer is OpenCL's way to get pinned memory.
  std::map<std::uintptr_t, std::size_t> mapped;
};

Key transfer_site(const Queue& queue, const Transfer& transfer) {
  auto& all = per_process<Transfers>();
  const std::scoped_lock lock(all.mutex);
  auto memory = HostMemory::none;
  if (const auto address = reinterpret_cast<std::uintptr_t>(transfer.host)) {
    const auto range = std::make_reverse_iterator(all.mapped.upper_bound(address));
    const bool is_mapped = range != all.mapped.rend() && address - range->first < range->second;
    memory = is_mapped ? HostMemory::pinned : HostMemory::pageable;
  }
  const auto site = key_of(transfer.name, key_with(queue.device_key, memory));
  if (all.announced.insert(site).second)
    send(SiteRecord{.site = site, .device = queue.device_key, .host_memory = memory}, transfer.name);
  return site;
}

/// Hooks `Call`. `Describe` turns its arguments after the queue, which are known to be valid, into a
/// Transfer.
template <auto Call, class Describe, class Result, class... Arguments>
Result timed_transfer(cl_command_queue handle, Arguments... arguments) {
  const auto queue = find_queue(handle);
  if (!queue) return (driver.*Call)(handle, arguments...);
  std::tuple passed(handle, arguments...);
  Submission submission(queue, std::get<cl_event*>(passed));
  std::get<cl_event*>(passed) = submission.event();
  const Result result = std::apply(driver.*Call, passed);
  // Mapping returns a pointer, and the rest an error code.
  if ((result == Result{}) == std::is_pointer_v<Result>) return result;
  const Transfer transfer = Describe{}(arguments...);
  submission.accepted(transfer_site(*queue, transfer), transfer.bytes);
  if (transfer.blocks != CL_FALSE) collect_finished();
  return result;
}

template <auto Call, class Describe>
void time_calls(cl_icd_dispatch& table, Describe /*describe*/) {
  table.*Call = timed_transfer<Call, Describe>;
}

std::size_t volume(const size_t* region) { return region[0] * region[1] * region[2]; }

std::size_t pixel_bytes(cl_mem image, const size_t* region) {
  return volume(region) * ask<size_t>(driver.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
}

using Table = cl_icd_dispatch;

void hook_buffer_transfers(Table& table) {
  time_calls<&Table::clEnqueueReadBuffer>(table, [](auto, auto blocks, auto, auto size, auto host, auto...) {
    return Transfer{"read", size, blocks, host};
  });
  time_calls<&Table::clEnqueueWriteBuffer>(table, [](auto, auto blocks, auto, auto size, auto host, auto...) {
    return Transfer{"write", size, blocks, host};
  });
  time_calls<&Table::clEnqueueCopyBuffer>(table, [](auto, auto, auto, auto, auto size, auto...) {
    return Transfer{"copy", size};
  });
  time_calls<&Table::clEnqueueFillBuffer>(table, [](auto, auto, auto, auto, auto size, auto...) {
    return Transfer{"fill", size};
  });
  time_calls<&Table::clEnqueueReadBufferRect>(
      table, [](auto, auto blocks, auto, auto, auto region, auto, auto, auto, auto, auto host, auto...) {
        return Transfer{"read rectangle", volume(region), blocks, host};
      });
  time_calls<&Table::clEnqueueWriteBufferRect>(
      table, [](auto, auto blocks, auto, auto, auto region, auto, auto, auto, auto, auto host, auto...) {
        return Transfer{"write rectangle", volume(region), blocks, host};
      });
  time_calls<&Table::clEnqueueCopyBufferRect>(table, [](auto, auto, auto, auto, auto region, auto...) {
    return Transfer{"copy rectangle", volume(region)};
  });
  time_calls<&Table::clEnqueueMigrateMemObjects>(table, [](auto...) { return Transfer{"migrate"}; });
}

void hook_image_transfers(Table& table) {
  time_calls<&Table::clEnqueueReadImage>(
      table, [](auto image, auto blocks, auto, auto region, auto, auto, auto host, auto...) {
        return Transfer{"read image", pixel_bytes(image, region), blocks, host};
      });
  time_calls<&Table::clEnqueueWriteImage>(
      table, [](auto image, auto blocks, auto, auto region, auto, auto, auto host, auto...) {
        return Transfer{"write image", pixel_bytes(image, region), blocks, host};
      });
  time_calls<&Table::clEnqueueCopyImage>(table, [](auto image, auto, auto, auto, auto region, auto...) {
    return Transfer{"copy image", pixel_bytes(image, region)};
  });
  time_calls<&Table::clEnqueueFillImage>(table, [](auto image, auto, auto, auto region, auto...) {
    return Transfer{"fill image", pixel_bytes(image, region)};
  });
  time_calls<&Table::clEnqueueCopyImageToBuffer>(table, [](auto image, auto, auto, auto region, auto...) {
    return Transfer{"copy image to buffer", pixel_bytes(image, region)};
  });
  time_calls<&Table::clEnqueueCopyBufferToImage>(
      table, [](auto, auto image, auto, auto, auto region, auto...) {
        return Transfer{"copy buffer to image", pixel_bytes(image, region)};
      });
  time_calls<&Table::clEnqueueMapImage>(table, [](auto, auto blocks, auto...) {
    return Transfer{"map image", 0, blocks};
  });
}

void hook_svm_transfers(Table& table) {
  time_calls<&Table::clEnqueueSVMMemcpy>(table, [](auto blocks, auto, auto, auto size, auto...) {
    return Transfer{"copy SVM", size, blocks};
  });
  time_calls<&Table::clEnqueueSVMMemFill>(table, [](auto, auto, auto, auto size, auto...) {
    return Transfer{"fill SVM", size};
  });
  time_calls<&Table::clEnqueueSVMMap>(table, [](auto blocks, auto...) {
    return Transfer{"map SVM", 0, blocks};
  });
  time_calls<&Table::clEnqueueSVMUnmap>(table, [](auto...) { return Transfer{"unmap SVM"}; });
}

void* map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset,
                 size_t size, cl_uint waits, const cl_event* wait_list, cl_event* event, cl_int* error) {
  using Describe = decltype([](auto, auto blocking, auto...) { return Transfer{"map", 0, blocking}; });
  void* const host = timed_transfer<&Table::clEnqueueMapBuffer, Describe, void*>(
      queue, buffer, blocks, flags, offset, size, waits, wait_list, event, error);
  auto& all = per_process<Transfers>();
  const std::scoped_lock lock(all.mutex);
  if (host != nullptr) all.mapped[reinterpret_cast<std::uintptr_t>(host)] = size;
  return host;
}

}  // namespace

void hook_transfers(cl_icd_dispatch& table) {
  hook_buffer_transfers(table);
  hook_image_transfers(table);
  hook_svm_transfers(table);
  table.clEnqueueMapBuffer = map_buffer;
  time_calls<&Table::clEnqueueUnmapMemObject>(table, [](auto, void* host, auto...) {
    auto& all = per_process<Transfers>();
    const std::scoped_lock lock(all.mutex);
    all.mapped.erase(reinterpret_cast<std::uintptr_t>(host));
    return Transfer{"unmap"};
  });
}

}  // namespace clgauge::layer
