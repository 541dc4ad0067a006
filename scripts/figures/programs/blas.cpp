// Calls CLBlast as any program would, on the first device whose name or platform contains UNAWARE_DEVICE.
//   blas gemm|gemv N [CALLS]
// It prints a checksum, and the largest error of 64 results that it works out itself in double precision.

#define CL_TARGET_OPENCL_VERSION 120
#include <clblast.h>

#include <cmath>

#include "support.hpp"

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const bool is_gemm = std::string(argv[1]) == "gemm";
  const std::size_t n = std::stoul(argv[2]);
  const std::size_t columns = is_gemm ? n : 1;
  Device device;
  const auto a = random_floats(n * n, 1);
  const auto b = random_floats(n * columns, 2);
  std::vector<float> c(n * columns);
  auto* const on_a = device.upload(a);
  auto* const on_b = device.upload(b);
  auto* const on_c = device.upload(c);

  time_steps(argc > 3 ? std::stoi(argv[3]) : 20, [&] {
    constexpr auto layout = clblast::Layout::kRowMajor;
    constexpr auto plain = clblast::Transpose::kNo;
    const auto status = is_gemm ? clblast::Gemm(layout, plain, plain, n, n, n, 1.0F, on_a, 0, n, on_b, 0, n,
                                                0.0F, on_c, 0, n, &device.queue)
                                : clblast::Gemv(layout, plain, n, n, 1.0F, on_a, 0, n, on_b, 0, 1, 0.0F, on_c,
                                                0, 1, &device.queue);
    require(static_cast<int>(status));
    clFinish(device.queue);
  });

  device.download(on_c, c);
  double worst = 0;
  for (std::size_t sample = 0; sample < 64; ++sample) {
    const auto at = sample * 2654435761U % c.size();
    double sum = 0;
    for (std::size_t k = 0; k < n; ++k)
      sum += double{a[at / columns * n + k]} * b[k * columns + at % columns];
    worst = std::max(worst, std::abs(c[at] - sum) / std::sqrt(static_cast<double>(n)));
  }
  std::printf("checksum %zx, largest error %.1e\n", checksum(c.data(), c.size() * sizeof(float)), worst);
  return worst < 1e-5 ? 0 : 1;
}
