#include "clgauge/measure/argument_memory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clgauge/measure/memory_commands.hpp"
#include "clgauge/measure/spec_images.hpp"
#include "clgauge/opencl/allocation.hpp"
#include "clgauge/opencl/grid.hpp"
#include "clgauge/spec/data.hpp"
#include "clgauge/text/units.hpp"

namespace clgauge {
namespace {

/// Room for the overrun of a whole padded work-group of float4.
constexpr std::size_t guard_bytes = 16384;

}  // namespace

std::size_t require_room(const DeviceInfo& device, const ArgumentPlan& argument) {
  const auto& plan = std::get<MemoryPlan>(argument.value);
  if (plan.image && !device.has_images) {
    throw InputError(argument.place + ": the device has no images. Use a buffer, or another device.");
  }
  return allocation_size(device, plan.count, argument.type.size(), argument.place);
}

ArgumentMemory::ArgumentMemory(Session session, ArgumentPlan argument, std::uint64_t seed,
                               const Memories& others, GuardBands guard_bands)
    : session_(std::move(session)),
      argument_(std::move(argument)),
      size_(require_room(session_.info(), argument_)) {
  if (plan().image) {
    memory_ = allocate_spec_image(session_, argument_);
  } else {
    allocate_buffer(guard_bands);
  }
  const auto source_at = [&](std::size_t position) {
    return FillSource{others[position]->argument_, others[position]->initial_};
  };
  if (is_filled(plan().access)) initial_ = initial_data(argument_, seed, source_at);
  if (plan().access == Access::inout) {
    saved_ = allocate_like(session_, memory_);
    write_memory(session_, saved_, initial_);
    changed_ = span_changed_by_a_run(argument_, initial_);
  }
}

void ArgumentMemory::allocate_buffer(GuardBands guard_bands) {
  const auto& device = session_.info();
  const auto guard = round_up(guard_bytes, std::max<std::size_t>(device.buffer_alignment_bytes, 1));
  if (guard_bands == GuardBands::around_buffers && size_ + 2 * guard <= device.max_allocation_bytes)
    guard_.resize(guard);
  // Random, so that no value that a kernel computes, or copies from another guard, leaves a band as it was.
  fill_random(guard_, ScalarType::u8, std::hash<std::string>()(argument_.name), ValueRange{1, 256});
  checked([&] {
    with_guards_ = cl::Buffer(session_.context(), CL_MEM_READ_WRITE, size_ + 2 * guard_.size());
    const cl_buffer_region region{guard_.size(), size_};
    memory_ = with_guards_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
  });
}

cl::Memory ArgumentMemory::tail(std::size_t offset) const {
  if (offset == 0) return memory_;
  const cl_buffer_region region{guard_.size() + offset, size_ - offset};
  return checked([&] {
    return cl::Buffer(with_guards_).createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
  });
}

void ArgumentMemory::refresh() const {
  is_reset_in_full_ = false;
  if (!guard_.empty()) {
    for (const auto offset : {std::size_t{0}, guard_.size() + size_}) {
      checked([&] {
        session_.queue().enqueueWriteBuffer(with_guards_, CL_TRUE, offset, guard_.size(), guard_.data());
      });
    }
  }
  if (!is_filled(plan().access)) poison_memory(session_, memory_);
  if (plan().access == Access::in) write_memory(session_, memory_, initial_);
}

void ArgumentMemory::reset() const {
  if (plan().access != Access::inout) return;
  if (!changed_ || !std::exchange(is_reset_in_full_, true)) return copy_memory(session_, saved_, memory_);
  copy_buffer_part(session_, saved_, memory_, changed_->offset, changed_->bytes);
}

const Bytes& ArgumentMemory::read() const {
  last_read_.resize(size_);
  read_memory(session_, memory_, last_read_);
  return last_read_;
}

Bytes ArgumentMemory::read_copy() const {
  Bytes content(size_);
  read_memory(session_, memory_, content);
  return content;
}

void ArgumentMemory::write(const Bytes& content) const { write_memory(session_, memory_, content); }

bool ArgumentMemory::is_unchanged() const { return std::memcmp(read().data(), initial_.data(), size_) == 0; }

std::optional<std::string> ArgumentMemory::find_overrun() const {
  if (guard_.empty()) return std::nullopt;
  Bytes band(guard_.size());
  const auto element = static_cast<std::ptrdiff_t>(argument_.type.size());
  for (const auto offset : {guard_.size() + size_, std::size_t{0}}) {
    checked(
        [&] { session_.queue().enqueueReadBuffer(with_guards_, CL_TRUE, offset, band.size(), band.data()); });
    if (band == guard_) continue;
    const auto changed = std::ranges::mismatch(band, guard_).in1 - band.begin();
    const auto index =
        changed / element + (offset == 0 ? -std::ssize(band) : static_cast<std::ptrdiff_t>(size_)) / element;
    return fmt::format("the kernel wrote {}[{}], outside its {}", argument_.name, index,
                       format_count(plan().count, "element"));
  }
  return std::nullopt;
}

}  // namespace clgauge
