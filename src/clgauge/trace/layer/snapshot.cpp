#include "clgauge/trace/layer/snapshot.hpp"

#include <fcntl.h>

#include "clgauge/core/error.hpp"
#include "clgauge/os/descriptor.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/text/units.hpp"
#include "clgauge/trace/layer/waiting.hpp"

namespace clgauge::layer {
namespace {

constexpr std::size_t piece_bytes = 16U << 20U;

bool has_content(const CapturedArgument& argument) {
  return argument.record.kind == ArgumentRecord::Kind::buffer ||
         argument.record.kind == ArgumentRecord::Kind::image;
}

void require_success(cl_int code) {
  if (code != CL_SUCCESS) throw Error("reading its memory failed with error " + std::to_string(code));
}

/// Through a buffer of our own, since the program's may forbid the host to read it.
void copy_to_file(const Queue& queue, const MemoryPart& part, const Extent& image, const Descriptor& file) {
  if (part.bytes == 0) return;
  std::string piece(image.empty() ? std::min(part.bytes, piece_bytes) : part.bytes, '\0');
  cl_int code = CL_SUCCESS;
  const std::unique_ptr<_cl_mem, cl_int (*)(cl_mem)> staging(
      driver.clCreateBuffer(queue.context(), CL_MEM_READ_WRITE, piece.size(), nullptr, &code),
      driver.clReleaseMemObject);
  require_success(code);
  for (std::size_t done = 0; done < part.bytes; done += piece.size()) {
    const auto size = std::min(piece.size(), part.bytes - done);
    const std::array<size_t, 3> corner{};
    const std::array region{image[0], image[1], image[2]};
    require_success(image.empty()
                        ? driver.clEnqueueCopyBuffer(queue.handle, part.memory, staging.get(),
                                                     part.offset + done, 0, size, 0, nullptr, nullptr)
                        : driver.clEnqueueCopyImageToBuffer(queue.handle, part.memory, staging.get(),
                                                            corner.data(), region.data(), 0, 0, nullptr,
                                                            nullptr));
    require_success(driver.clFinish(queue.handle));
    require_success(driver.clEnqueueReadBuffer(queue.handle, staging.get(), CL_TRUE, 0, size, piece.data(), 0,
                                               nullptr, nullptr));
    if (!file.write_all({piece.data(), size}))
      throw Error("its data cannot be saved: " + last_system_error());
  }
}

}  // namespace

Snapshot::Snapshot(Key launch, const KernelObject& kernel, const Queue& queue)
    : launch_(launch),
      kernel_(kernel),
      queue_(queue),
      folder_(layer_options().shared_folder / snapshot_folder / std::to_string(launch)) {}

void Snapshot::save_before(std::span<const cl_event> wait_list) try {
  if (!may_wait()) {
    is_worth_another_try_ = true;
    throw Error(
        "it was only launched from a callback or while a user event was open, where waiting could hang");
  }
  // Another process may have been first.
  owns_folder_ = std::filesystem::create_directory(folder_);
  if (!owns_folder_) return;
  arguments_ = describe_arguments(kernel_, queue_);
  reserve_room();
  if (!wait_list.empty())
    require_success(driver.clWaitForEvents(static_cast<cl_uint>(wait_list.size()), wait_list.data()));
  save_memory(".before");
} catch (const std::exception& error) {
  give_up(error.what());
}

void Snapshot::save_after(bool was_launched) try {
  if (!was_launched) {
    is_worth_another_try_ = true;
    discard();
  }
  if (!owns_folder_) return;
  save_memory(".after");
  write_file(folder_ / "source.cl", kernel_.program->compilation.text);
  for (auto& argument : arguments_) {
    argument.record.launch = launch_;
    send(argument.record, argument.name + '\0' + argument.value);
  }
  send(NoteRecord{launch_, NoteRecord::Topic::captured}, kernel_.program->compilation.options);
} catch (const std::exception& error) {
  give_up(error.what());
}

void Snapshot::reserve_room() {
  std::int64_t needed = 0;
  for (const auto& argument : arguments_)
    needed += has_content(argument) ? 2 * static_cast<std::int64_t>(argument.record.bytes) : 0;
  auto left = layer_options().capture_budget->load();
  do {
    if (needed > left) {
      throw Error("its buffers take " + format_bytes(needed) + " before and after, and " +
                  format_bytes(left) + " was left. Raise --capture-limit, or name it with --kernel");
    }
  } while (!layer_options().capture_budget->compare_exchange_weak(left, left - needed));
  reserved_ = needed;
}

void Snapshot::save_memory(const char* moment) const {
  require_success(driver.clFinish(queue_.handle));
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    if (!has_content(arguments_[i])) continue;
    const auto path = folder_ / (std::to_string(i) + moment);
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
    if (!file) throw Error("its data cannot be saved: " + last_system_error());
    for (const auto& part : arguments_[i].parts) copy_to_file(queue_, part, arguments_[i].record.image, file);
  }
}

void Snapshot::discard() {
  std::error_code ignored;
  if (std::exchange(owns_folder_, false)) std::filesystem::remove_all(folder_, ignored);
  *layer_options().capture_budget += std::exchange(reserved_, 0);
}

void Snapshot::give_up(const std::string& reason) {
  discard();
  send(NoteRecord{launch_, NoteRecord::Topic::not_captured}, reason);
}

}  // namespace clgauge::layer
