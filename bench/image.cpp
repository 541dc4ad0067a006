#include <fmt/format.h>

#include "bench/access.hpp"
#include "bench/builtin.hpp"
#include "bench/noise.hpp"

namespace clgauge::bench {
namespace {

constexpr std::size_t pixel_words = 4;
constexpr std::size_t rows_per_item = 8;

struct FilledImage {
  cl::Image2D pixels;
  std::size_t width;
  std::size_t height;
};

FilledImage telescope_image(Fixture& fixture) {
  const auto& session = fixture.session();
  const auto& words = shared_in_process<StreamBuffers>(fixture).scratch;
  // A CPU decodes pixels in software, far below its memory's rate.
  const auto count = words.size() / pixel_words / (is_cpu(session.info()) ? 16 : 2);
  const auto width = std::min(std::bit_floor(session.device().getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>()),
                              std::size_t{1} << (std::bit_width(count) / 2));
  const auto height =
      std::min(std::bit_floor(session.device().getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>()), count / width);
  const cl::Image2D pixels(session.context(), CL_MEM_READ_ONLY, {CL_RGBA, CL_UNSIGNED_INT32}, width, height);
  fill_telescope(fixture, words, width * height * pixel_words, 1);
  session.queue().enqueueCopyBufferToImage(words.handle(), pixels, 0, {0, 0, 0}, {width, height, 1});
  return {pixels, width, height};
}

Task image_task(const Fixture& fixture, const FilledImage& image, const Extent& local, std::size_t cut) {
  const auto rows = std::max(image.height / cut, local[1] * rows_per_item);
  const auto launch_with = [&](const Buffer<cl_uint>& totals, cl_uint rarity) {
    return builtin_kernel(fixture, "image.cl", "read_pixels",
                          fmt::format("-DLANES=4 -DLOADS={}", rows_per_item))
        .args(totals, rarity, image.pixels)
        .over(image.width, rows / rows_per_item)
        .local(local);
  };
  const auto words = rows * image.width * pixel_words;
  return tallied_task(fixture, launch_with, words * sizeof(cl_uint),
                      [words] { return telescope_sum(words); });
}

void read_image(Fixture& fixture, State& state) {
  const auto& device = fixture.session().info();
  if (!device.has_images) throw Skipped("the device has no images.");
  const auto image = telescope_image(fixture);
  std::vector<Variant> variants;
  for (const auto& wanted : is_cpu(device) ? std::vector<Extent>{{group_size(device, 16), 1}}
                                           : std::vector<Extent>{{8, 8}, {16, 16}, {32, 4}, {128, 1}}) {
    const Extent local(std::min(wanted[0], image.width), std::min(wanted[1], image.height / rows_per_item));
    variants.push_back({fmt::format("RGBA 32-bit x {}, local {}", rows_per_item, to_string(local)),
                        [&, local](std::size_t cut) { return image_task(fixture, image, local, cut); }});
  }
  measure_fastest(fixture, state, variants);
}

}  // namespace

void add_image_benchmarks(Scope /*scope*/) { add_benchmark("memory/image", read_image); }

}  // namespace clgauge::bench
