// Transforms a square of complex floats with clFFT, and prints a checksum.
//   fft SIDE [CALLS]

#define CL_TARGET_OPENCL_VERSION 120
#include <clFFT.h>

#include "support.hpp"

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  const std::size_t sides[]{std::stoul(argv[1]), std::stoul(argv[1])};
  Device device;
  auto values = random_floats(2 * sides[0] * sides[1], 1);
  auto* input = device.upload(values);
  auto* output = device.upload(values);

  clfftSetupData setup;
  clfftInitSetupData(&setup);
  require(clfftSetup(&setup));
  clfftPlanHandle plan = 0;
  require(clfftCreateDefaultPlan(&plan, device.context, CLFFT_2D, sides));
  require(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
  time_steps(argc > 2 ? std::stoi(argv[2]) : 20, [&] {
    require(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &device.queue, 0, nullptr, nullptr, &input, &output,
                                  nullptr));
    clFinish(device.queue);
  });
  device.download(output, values);
  std::printf("checksum %zx\n", checksum(values.data(), values.size() * sizeof(float)));
  clfftDestroyPlan(&plan);
  clfftTeardown();
}
