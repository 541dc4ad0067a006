#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "bench/builtin.hpp"
#include "bench/support.hpp"

namespace clgauge::bench {
namespace {

enum class HostMemory { pageable, pinned, mapped };

/// Memory of the host that the driver may have pinned. It is written, since untouched pages copy too fast.
class HostBlock {
 public:
  HostBlock(const Session& session, std::size_t count, HostMemory kind) : queue_(session.queue()) {
    const auto bytes = count * sizeof(float);
    if (kind == HostMemory::pinned) {
      pinned_ = cl::Buffer(session.context(), CL_MEM_ALLOC_HOST_PTR, bytes);
      values_ = {static_cast<float*>(
                     queue_.enqueueMapBuffer(pinned_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes)),
                 count};
    } else {
      // Some drivers take a path many times slower for a pointer that is not on a page.
      pageable_.reset(std::aligned_alloc(4096, bytes));
      if (!pageable_) throw std::bad_alloc();
      values_ = {static_cast<float*>(pageable_.get()), count};
    }
    for (std::size_t i = 0; i < count; ++i) values_[i] = noise(i, 1);
  }
  HostBlock(const HostBlock&) = delete;
  HostBlock& operator=(const HostBlock&) = delete;
  ~HostBlock() {
    if (pinned_() != nullptr)
      clEnqueueUnmapMemObject(queue_(), pinned_(), values_.data(), 0, nullptr, nullptr);
    clFinish(queue_());
  }

  std::span<float> values() const { return values_; }

 private:
  cl::CommandQueue queue_;
  cl::Buffer pinned_;
  std::unique_ptr<void, void (*)(void*)> pageable_{nullptr, std::free};
  std::span<float> values_;
};

/// A map alone moves nothing where memory is shared, so the copy through it is part of the transfer.
Commands copy_through_map(const Session& session, const Buffer<float>& buffer, std::span<float> host,
                          bool to_device) {
  const auto flags = to_device ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ;
  void* const view = session.queue().enqueueMapBuffer(buffer.handle(), CL_TRUE,
                                                      static_cast<cl_map_flags>(flags), 0, host.size_bytes());
  std::memcpy(to_device ? view : host.data(), to_device ? host.data() : view, host.size_bytes());
  session.queue().enqueueUnmapMemObject(buffer.handle(), view);
  return {};
}

Verifier expect_noise(const Buffer<float>& buffer, std::uint32_t seed) {
  return expect(buffer, [seed](std::size_t i) { return noise(i, seed); }, {.rtol = 0});
}

Check check_host_noise(std::span<const float> values, std::uint32_t seed) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] != noise(i, seed)) return Check::wrong(fmt::format("element {} did not arrive", i));
  }
  return {};
}

// The two ends start with different noise, so a transfer that does nothing cannot pass.
void host_transfer(Fixture& fixture, State& state, std::size_t count, HostMemory kind, bool to_device) {
  const auto& session = fixture.session();
  const auto buffer = noise_buffer(fixture, count, 2);
  const HostBlock host(session, count, kind);
  const auto run = [&]() -> Commands {
    if (kind == HostMemory::mapped) return copy_through_map(session, buffer, host.values(), to_device);
    to_device ? buffer.write_async(host.values()) : buffer.read_async(host.values());
    // By the host's clock: a driver stages pageable memory, and inlines small copies, outside the event.
    return {};
  };
  // A driver may keep a mapped copy until a kernel changes the buffer, and would then move nothing.
  const auto touch = fixture.kernel(embedded("noise.cl"), "fill_noise").args(buffer, 2U).over(1);
  const auto reset = [&] {
    if (kind == HostMemory::mapped) touch.enqueue();
  };
  const auto verify = [&] {
    return to_device ? expect_noise(buffer, 1)() : check_host_noise(host.values(), 2);
  };
  fixture.measure(state, Trial{.reset = reset, .run = run, .verify = verify},
                  {.bytes = static_cast<double>(buffer.size_bytes())});
}

void device_transfer(Fixture& fixture, State& state, std::size_t count) {
  const auto from = noise_buffer(fixture, count, 1);
  const auto to = noise_buffer(fixture, count, 2);
  const auto run = [&] {
    cl::Event event;
    fixture.session().queue().enqueueCopyBuffer(from.handle(), to.handle(), 0, 0, from.size_bytes(), nullptr,
                                                &event);
    return event;
  };
  fixture.measure(state, Trial{.run = run, .verify = expect_noise(to, 1)},
                  {.bytes = static_cast<double>(from.size_bytes())});
}

void add_every_size(const std::string& series,
                    const std::function<void(Fixture&, State&, std::size_t)>& body) {
  for (std::size_t kibibytes = 4; kibibytes <= 256U << 10U; kibibytes *= 4) {
    const auto size =
        kibibytes < 1024 ? fmt::format("{}KiB", kibibytes) : fmt::format("{}MiB", kibibytes / 1024);
    add_benchmark(fmt::format("transfer/{}/size:{}", series, size),
                  [body, bytes = kibibytes * 1024](Fixture& fixture, State& state) {
                    const auto& device = fixture.session().info();
                    if (bytes > std::min(device.max_allocation_bytes, device.global_memory_bytes / 4)) {
                      throw Skipped("the device has too little memory for this size.");
                    }
                    fixture.options().warn_if_short = false;
                    body(fixture, state, bytes / sizeof(float));
                  });
  }
}

}  // namespace

void add_transfer_benchmarks() {
  constexpr std::array kinds{std::pair("pageable", HostMemory::pageable),
                             std::pair("pinned", HostMemory::pinned),
                             std::pair("mapped", HostMemory::mapped)};
  for (const bool to_device : {true, false}) {
    for (const auto& [name, kind] : kinds) {
      add_every_size(fmt::format("{}/{}", to_device ? "to_device" : "from_device", name),
                     [to_device, kind = kind](Fixture& fixture, State& state, std::size_t count) {
                       host_transfer(fixture, state, count, kind, to_device);
                     });
    }
  }
  add_every_size("device_to_device", device_transfer);
}

}  // namespace clgauge::bench
