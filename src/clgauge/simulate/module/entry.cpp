// What Oclgrind and the worker call.

#include "clgauge/simulate/module/intrinsics.hpp"
#include "clgauge/simulate/module/prepare.hpp"
#include "clgauge/simulate/module/sampled_launch.hpp"

namespace clgauge::simulator {
namespace {

struct WatchedLaunch {
  const LaunchRequest* request = nullptr;
  LaunchOutcome* outcome = nullptr;
};

WatchedLaunch watched;

/// Oclgrind reports memory accesses only on its own thread, and only once a work-item has begun there. So
/// the sample runs from inside that first call, and the launch itself is then abandoned.
class SamplingPlugin : public oclgrind::Plugin {
 public:
  using Plugin::Plugin;

  bool isThreadSafe() const override { return false; }
  void kernelBegin(const oclgrind::KernelInvocation* launch) override { launch_ = launch; }

  void workItemBegin(const oclgrind::WorkItem* /*item*/) override {
    if (watched.request == nullptr) return;
    const auto [request, outcome] = std::exchange(watched, {});
    try {
      run_sample(*launch_, *request, *outcome, running_);
    } catch (const oclgrind::FatalError& error) {
      outcome->failure = error.what();
    }
    throw oclgrind::FatalError("the sample has run", "", 0);
  }

  using Plugin::memoryLoad;
  using Plugin::memoryStore;
  void memoryLoad(const oclgrind::Memory* memory, const oclgrind::WorkItem* /*item*/, std::size_t address,
                  std::size_t size) override {
    if (running_ != nullptr) running_->accessed(memory, MemoryAccess::Kind::read, address, size);
  }
  void memoryStore(const oclgrind::Memory* memory, const oclgrind::WorkItem* /*item*/, std::size_t address,
                   std::size_t size, const std::uint8_t* data) override {
    if (running_ != nullptr) running_->accessed(memory, MemoryAccess::Kind::write, address, size, data);
  }
  void memoryAtomicLoad(const oclgrind::Memory* memory, const oclgrind::WorkItem* /*item*/,
                        oclgrind::AtomicOp /*operation*/, std::size_t address, std::size_t size) override {
    if (running_ != nullptr) running_->accessed(memory, MemoryAccess::Kind::atomic, address, size);
  }
  void workGroupBarrier(const oclgrind::WorkGroup* /*group*/, std::uint32_t fences) override {
    if (running_ != nullptr) running_->fenced(fences);
  }
  void log(oclgrind::MessageType /*type*/, const char* message) override {
    if (running_ != nullptr) running_->objected(message);
  }

 private:
  const oclgrind::KernelInvocation* launch_ = nullptr;
  GroupRun* running_ = nullptr;
};

void watch_next_launch(const LaunchRequest& request, LaunchOutcome& outcome) {
  watched = {&request, &outcome};
}

}  // namespace
}  // namespace clgauge::simulator

extern "C" {

extern const clgauge::SimulatorModule clgauge_simulator;
const clgauge::SimulatorModule clgauge_simulator{CLGAUGE_OCLGRIND_DRIVER, clgauge::simulator::prepare_bitcode,
                                                 clgauge::simulator::watch_next_launch};

// NOLINTNEXTLINE(readability-identifier-naming): Oclgrind looks for this name.
void initializePlugins(oclgrind::Context* context) {
  clgauge::simulator::add_missing_intrinsics();
  // Oclgrind's own check of bounds prints the whole instruction for each stray access, which takes minutes.
  // It has no switch, so the module is compiled with access to private members.
  for (const auto& [plugin, is_owned] : std::exchange(context->m_plugins, {})) {
    if (is_owned) delete plugin;
  }
  context->m_plugins.emplace_back(new clgauge::simulator::SamplingPlugin(context), true);
}
}
