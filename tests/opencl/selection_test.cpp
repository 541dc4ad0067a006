#include <gmock/gmock.h>

#include <cstring>

#include "clgauge/opencl/device_selection.hpp"
#include "clgauge/opencl/quirks.hpp"
#include "support/device.hpp"
#include "support/scratch.hpp"

namespace clgauge {
namespace {

std::vector<Platform> crowded_machine() {
  std::vector<Platform> platforms{{{}, "Portable Computing Language", "OpenCL 3.0 PoCL", {}},
                                  {{}, "rusticl", "", {}},
                                  {{}, "NVIDIA CUDA", "", {}},
                                  {{}, "Xilinx", "", {}}};
  std::size_t index = 0;
  const auto add = [&](std::size_t platform, const char* name, DeviceType type, bool has_compiler) {
    DeviceInfo info;
    info.index = index++;
    info.platform_index = platform;
    info.index_in_platform = platforms[platform].devices.size();
    info.name = name;
    info.type = type;
    info.platform = platforms[platform].name;
    info.available = true;
    info.has_compiler = has_compiler;
    platforms[platform].devices.push_back({{}, info});
  };
  add(0, "EPYC", DeviceType::cpu, true);
  add(2, "H100", DeviceType::gpu, true);
  add(2, "RTX 4090", DeviceType::gpu, true);
  add(3, "Alveo", DeviceType::accelerator, false);
  return platforms;
}

TEST(Selection, EveryFormOfSelector) {
  for (const auto& [selector, name] :
       std::vector<std::pair<const char*, const char*>>{{"", "H100"},
                                                        {"0", "EPYC"},
                                                        {"2", "RTX 4090"},
                                                        {"2:0", "H100"},
                                                        {"cpu", "EPYC"},
                                                        {"GPU", "H100"},
                                                        {"gpu:1", "RTX 4090"},
                                                        {"rtx", "RTX 4090"},
                                                        {"4090", "RTX 4090"},
                                                        {"nvidia", "H100"},
                                                        {"nvidia:1", "RTX 4090"},
                                                        {"pocl", "EPYC"}}) {
    EXPECT_EQ(choose_device(crowded_machine(), selector).info.name, name) << selector;
  }
}

TEST(Selection, AUsableAcceleratorComesFirst) {
  auto platforms = crowded_machine();
  auto& accelerator = platforms.back().devices.front().info;
  accelerator.has_compiler = true;
  EXPECT_EQ(choose_device(platforms, "").info.name, "Alveo");
  accelerator.available = false;
  EXPECT_EQ(choose_device(platforms, "").info.name, "H100");
}

TEST(Selection, AnEmulatorComesAfterEveryRealDevice) {
  for (const auto* const name : {"Intel(R) FPGA Emulation Device", "EmulatorDevice : Emulated Device",
                                 "SimulatorDevice : Multi-process Simulator (aclmsim0)", "Oclgrind Simulator",
                                 "llvmpipe (LLVM 15.0.6, 256 bits)"}) {
    auto platforms = crowded_machine();
    auto& emulator = platforms.back().devices.front().info;
    emulator.name = name;
    emulator.has_compiler = true;
    EXPECT_EQ(choose_device(platforms, "").info.name, "H100") << name;
    EXPECT_EQ(choose_device(platforms, "accelerator").info.name, name);
    platforms[2].devices.clear();
    EXPECT_EQ(choose_device(platforms, "").info.name, "EPYC") << name;
    platforms[0].devices.clear();
    EXPECT_EQ(choose_device(platforms, "").info.name, name);
  }
}

TEST(Selection, AMissListsWhatThereIs) {
  for (const auto* const selector : {"9", "gpu:2", "gpu:x", "1:0", "alveo", "arc"}) {
    EXPECT_THAT(test::message_of<NoDeviceError>([&] { choose_device(crowded_machine(), selector); }),
                testing::AllOf(testing::HasSubstr("1: H100"), testing::HasSubstr("rusticl, with no device"),
                               testing::HasSubstr("no compiler")));
  }
}

TEST(Loader, CannotShortenTheDriverListThatChildrenInherit) {
  test::session();
  ::setenv("OCL_ICD_FILENAMES", "first.so:second.so", 1);
  keeping_driver_list([] { *std::strchr(std::getenv("OCL_ICD_FILENAMES"), ':') = '\0'; });
  EXPECT_STREQ(std::getenv("OCL_ICD_FILENAMES"), "first.so:second.so");
  ::unsetenv("OCL_ICD_FILENAMES");
}

TEST(Session, AdoptsTheCallersObjects) {
  const auto& device = test::session().device();
  const cl::Context context(device);
  const cl::CommandQueue plain(context, device);
  EXPECT_EQ(Session(device).info().name, test::session().info().name);
  EXPECT_EQ(Session(context).context()(), context());
  EXPECT_TRUE(Session(context).profiling());
  EXPECT_EQ(Session(plain).queue()(), plain());
  EXPECT_FALSE(Session(plain).profiling());
  EXPECT_THROW(Session(cl::CommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)),
               InputError);
}

}  // namespace
}  // namespace clgauge
