// An image pipeline on OpenCV's OpenCL path, whose device OPENCV_OPENCL_DEVICE chooses. It prints a checksum.
//   vision WIDTH [STEPS]

#define CL_TARGET_OPENCL_VERSION 120
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

#include "support.hpp"

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  require(cv::ocl::useOpenCL() ? 0 : CL_DEVICE_NOT_FOUND);
  const int width = std::stoi(argv[1]);
  cv::Mat noise(width * 9 / 16, width, CV_8UC3);
  cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 256);
  cv::UMat photo;
  noise.copyTo(photo);
  const auto turn = cv::getRotationMatrix2D(cv::Point(width / 2, width / 4), 10, 1);
  cv::UMat grey, smooth, dx, dy, strength, edges, thick, turned, small;
  time_steps(argc > 2 ? std::stoi(argv[2]) : 20, [&] {
    cv::cvtColor(photo, grey, cv::COLOR_BGR2GRAY);
    cv::GaussianBlur(grey, smooth, {7, 7}, 1.5);
    cv::Sobel(smooth, dx, CV_32F, 1, 0);
    cv::Sobel(smooth, dy, CV_32F, 0, 1);
    cv::magnitude(dx, dy, strength);
    strength.convertTo(edges, CV_8U);
    cv::dilate(edges, thick, cv::Mat());
    cv::warpAffine(thick, turned, turn, thick.size());
    cv::resize(turned, small, {}, 0.6, 0.6);
    cv::ocl::finish();
  });
  cv::Mat result;
  small.copyTo(result);
  std::printf("checksum %zx\n", checksum(result.data, result.total()));
}
