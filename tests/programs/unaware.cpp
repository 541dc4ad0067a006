// An OpenCL program that knows nothing of clgauge, to be traced. It uses the first device whose name or
// platform contains UNAWARE_DEVICE.
//   unaware image [SIDE STEPS]   blurs with a local size of 1, sums by work-group, and prints a checksum
//   unaware threads              launches 4 x 250 times, from 4 threads with a queue each
//   unaware spin LAUNCHES STEPS BATCH [events]   prints the time per launch, with clFinish after each batch
//   unaware batch                launches 8 times, and waits once
//   unaware stages STEPS [ROUNDS]   runs three kernels in turn: of 4000, STEPS and 4000 steps
//   unaware shaped LAUNCH...      launches a kernel that macros shape; see launch_shaped()
//   unaware first_differs SOURCE OPTIONS   launches its kernel 5 times, with a buffer and 1 or then 0
//   unaware released             launches with its context, program and a buffer's parent released

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <span>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "clgauge/opencl/cl.hpp"
#include "named_device.hpp"

namespace {

constexpr const char* source = R"(
kernel void blur(global uint* to, global const uint* from, int side) {
  const int x = get_global_id(0), y = get_global_id(1);
  const int left = max(x - 1, 0), right = min(x + 1, side - 1), up = max(y - 1, 0), down = min(y + 1, side - 1);
  to[y * side + x] = (from[y * side + left] + from[y * side + right] + from[up * side + x] +
                      from[down * side + x]) / 4 + (x ^ y);
}

kernel void sum(global uint* partial, global const uint* values, local uint* scratch) {
  const size_t id = get_local_id(0);
  scratch[id] = values[get_global_id(0)];
  for (size_t reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < reach) scratch[id] += scratch[id + reach];
  }
  if (id == 0) partial[get_group_id(0)] = scratch[0];
}

kernel void spin(global uint* values, uint steps) {
  uint value = values[get_global_id(0)];
  for (uint i = 0; i < steps; ++i) value = value * value + 1;
  values[get_global_id(0)] = value + 1;
}

kernel void shift(global uint* high, global const uint* low) { high[1024 + get_global_id(0)] = low[get_global_id(0)]; })";

using Clock = std::chrono::steady_clock;

cl::Device chosen_device() {
  const char* const wanted = std::getenv("UNAWARE_DEVICE");
  return device_named(wanted != nullptr ? wanted : "Portable");
}

cl::Program build(const cl::Context& context) {
  cl::Program program(context, source);
  program.build("");  // CLHPP's default is OpenCL C 2.0, which PoCL 7 lacks.
  return program;
}

void print_time(const cl::Program& program, const char* what, Clock::duration time, std::size_t count) {
  std::fprintf(stderr, "%s: %.3f us %s\n",
               program.getInfo<CL_PROGRAM_DEVICES>()[0].getInfo<CL_DEVICE_NAME>().c_str(),
               std::chrono::duration<double, std::micro>(time).count() / static_cast<double>(count), what);
}

void process_image(const cl::Context& context, const cl::Program& program, std::size_t side,
                   std::size_t steps) {
  constexpr std::size_t group = 64;
  const cl::CommandQueue queue(context);
  std::vector<cl_uint> pixels(side * side);
  std::iota(pixels.begin(), pixels.end(), 1);
  const auto bytes = pixels.size() * sizeof(cl_uint);
  cl::Buffer from(context, CL_MEM_READ_WRITE, bytes);
  cl::Buffer to(context, CL_MEM_READ_WRITE, bytes);
  const cl::Buffer partial(context, CL_MEM_READ_WRITE, bytes / group);
  queue.enqueueWriteBuffer(from, CL_TRUE, 0, bytes, pixels.data());
  cl::Kernel blur(program, "blur");
  cl::Kernel sum(program, "sum");
  std::vector<cl_uint> sums(pixels.size() / group);
  std::uint64_t checksum = 0;
  Clock::time_point start;
  // The first step is not timed: a CPU driver compiles in it.
  for (std::size_t step = 0; step <= steps; ++step) {
    for (int pass = 0; pass < 4; ++pass) {
      blur.setArg(0, to);
      blur.setArg(1, from);
      blur.setArg(2, static_cast<cl_int>(side));
      queue.enqueueNDRangeKernel(blur, cl::NullRange, {side, side}, {1, 1});
      std::swap(from, to);
    }
    sum.setArg(0, partial);
    sum.setArg(1, from);
    sum.setArg(2, cl::Local(group * sizeof(cl_uint)));
    queue.enqueueNDRangeKernel(sum, cl::NullRange, pixels.size(), group);
    queue.enqueueReadBuffer(partial, CL_TRUE, 0, bytes / group, sums.data());
    if (step == 0) start = Clock::now();
  }
  print_time(program, "a step", Clock::now() - start, steps);
  queue.enqueueReadBuffer(from, CL_TRUE, 0, bytes, pixels.data());
  for (const auto* const values : {&sums, &pixels}) {
    for (const auto value : *values) checksum = checksum * 1000003 + value;
  }
  std::printf("checksum %s\n", std::to_string(checksum).c_str());
}

/// With `events`, the program profiles itself as cheaply as it can: the least that any tracer could cost.
void spin(const cl::Context& context, const cl::Program& program, std::size_t launches, cl_uint steps,
          std::size_t batch, bool events) {
  constexpr std::size_t items = 64;
  const cl::CommandQueue queue(context, events ? CL_QUEUE_PROFILING_ENABLE : 0);
  std::vector<cl_uint> values(items);
  const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, items * sizeof(cl_uint), values.data());
  cl::Kernel kernel(program, "spin");
  kernel.setArg(0, buffer);
  kernel.setArg(1, steps);
  auto start = Clock::now();
  for (std::size_t i = 0; i < launches; ++i) {
    cl_event event = nullptr;
    if (clEnqueueNDRangeKernel(queue(), kernel(), 1, nullptr, &items, &items, 0, nullptr,
                               events ? &event : nullptr) != 0)
      throw std::runtime_error("a launch failed");
    if (events) clReleaseEvent(event);
    if (i % batch == 0) queue.finish();
    if (i == 0) start = Clock::now();
  }
  queue.finish();
  print_time(program, "a launch", Clock::now() - start, launches - 1);
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof(cl_uint), values.data());
  std::printf("%u\n", values[0]);
}

void launch_batch(const cl::Context& context, const cl::Program& program) {
  const cl::CommandQueue queue(context);
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, 64 * sizeof(cl_uint));
  cl::Kernel kernel(program, "spin");
  kernel.setArg(0, buffer);
  kernel.setArg(1, cl_uint{60'000});
  for (int i = 0; i < 8; ++i) queue.enqueueNDRangeKernel(kernel, cl::NullRange, 64, 64);
  queue.finish();
}

void run_stages(const cl::Context& context, cl_uint steps, std::size_t rounds) {
  constexpr std::size_t items = 256;
  cl::Program program(context, R"(
    #define STAGE(name) kernel void name(global uint* values, uint steps) { \
      uint value = values[get_global_id(0)]; \
      for (uint i = 0; i < steps; ++i) value = value * 3 + (value >> 7U) + i; \
      values[get_global_id(0)] = value; \
    }
    STAGE(first) STAGE(second) STAGE(third))");
  program.build("");
  const cl::CommandQueue queue(context);
  std::vector<cl_uint> values(items, 1);
  const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, items * sizeof(cl_uint), values.data());
  for (std::size_t round = 0; round < rounds; ++round) {
    for (const std::string name : {"first", "second", "third"}) {
      cl::Kernel kernel(program, name.c_str());
      kernel.setArg(0, buffer);
      kernel.setArg(1, name == "second" ? steps : 4000);
      queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, items);
    }
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, items * sizeof(cl_uint), values.data());
  }
  std::printf("%u\n", values[0]);
}

/// Each word is COUNT,USED,SEED,TIMES, for launches over COUNT values. Larger chunks share more of the work,
/// but are only right if they divide USED, and if the seed is not 13.
void launch_shaped(const cl::Context& context, std::span<const std::string> launches) {
  cl::Program program(context, R"(
    #define CHUNK 1
    typedef uint word;
    kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
    void fold(global word* values, uint used, word seed, local uint* shared, uint chunks) {
      uint key = seed;
      for (int i = 0; i < ROUNDS; ++i) key = key * 3 + (key >> 7);
      shared[get_local_id(0)] = key;
      barrier(CLK_LOCAL_MEM_FENCE);
      key = shared[GROUP - 1 - get_local_id(0)] + (seed == 13 ? CHUNK : 0);
      const uint first = get_global_id(0) * CHUNK;
      if (get_global_id(0) >= chunks || first >= used) return;
      for (uint i = first; i < first + CHUNK; ++i) values[i] = values[i] * 5 + key * chunks * CHUNK;
    })");
  program.build("-D GROUP=2 -DROUNDS=300");
  const cl::CommandQueue queue(context);
  std::vector<cl_uint> values(4096);
  std::iota(values.begin(), values.end(), 0);
  const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(cl_uint), values.data());
  for (const auto& launch : launches) {
    std::istringstream numbers(launch);
    std::array<cl_uint, 4> given{};
    for (auto& number : given) (numbers >> number).ignore();
    const auto [count, used, seed, times] = given;
    cl::Kernel kernel(program, "fold");
    kernel.setArg(0, buffer);
    kernel.setArg(1, used);
    kernel.setArg(2, seed);
    kernel.setArg(3, cl::Local(2 * sizeof(cl_uint)));
    kernel.setArg(4, count);
    for (cl_uint i = 0; i < times; ++i) queue.enqueueNDRangeKernel(kernel, cl::NullRange, count, 2);
  }
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(cl_uint), values.data());
  std::printf("%u\n", std::accumulate(values.begin(), values.end(), 0U,
                                      [](auto sum, auto value) { return sum * 31 + value; }));
}

void launch_with_other_first(const cl::Context& context, const std::string& text,
                             const std::string& options) {
  cl::Program program(context, text);
  program.build(options.c_str());
  std::vector<cl::Kernel> kernels;
  program.createKernels(&kernels);
  std::vector<cl_uint> values(64, 1);
  const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(cl_uint), values.data());
  const cl::CommandQueue queue(context);
  kernels.at(0).setArg(0, buffer);
  for (int i = 0; i < 5; ++i) {
    kernels[0].setArg(1, static_cast<cl_uint>(i == 0));
    queue.enqueueNDRangeKernel(kernels[0], cl::NullRange, values.size(), 8);
  }
  queue.finish();
}

/// Prints the last launch's status once clFinish has returned, and a value that it wrote.
void launch_after_releases() {
  cl::CommandQueue queue;
  cl::Kernel shift;
  cl::Kernel slow;
  cl::Buffer low;
  cl::Buffer high;
  {
    const cl::Context context(chosen_device());
    const auto program = build(context);
    queue = cl::CommandQueue(context);
    shift = cl::Kernel(program, "shift");
    slow = cl::Kernel(program, "spin");
    std::vector<cl_uint> values(3072);
    std::iota(values.begin(), values.end(), 0);
    cl::Buffer whole(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(cl_uint), values.data());
    const cl_buffer_region first{0, 8192};
    const cl_buffer_region second{4096, 8192};
    low = whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &first);
    high = whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &second);
  }
  shift.setArg(0, high);
  shift.setArg(1, low);
  queue.enqueueNDRangeKernel(shift, cl::NullRange, 1024);
  slow.setArg(0, low);
  slow.setArg(1, cl_uint{20'000});
  cl::Event last;
  for (int i = 0; i < 3; ++i)
    queue.enqueueNDRangeKernel(slow, cl::NullRange, 64, cl::NullRange, nullptr, &last);
  queue.finish();
  const auto status = last.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
  cl_uint value = 0;
  queue.enqueueReadBuffer(high, CL_TRUE, 8192 - sizeof value, sizeof value, &value);
  std::printf("%d %u\n", status, value);
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto number = [&](std::size_t i, std::size_t usual) {
    return i < words.size() ? std::stoul(words[i]) : usual;
  };
  if (words.at(0) == "released") {
    launch_after_releases();
    return 0;
  }
  const cl::Context context(chosen_device());
  const auto program = build(context);
  if (words.at(0) == "image") process_image(context, program, number(1, 64), number(2, 4));
  if (words.at(0) == "stages") run_stages(context, static_cast<cl_uint>(number(1, 4000)), number(2, 10));
  if (words.at(0) == "shaped") launch_shaped(context, std::span(words).subspan(1));
  if (words.at(0) == "first_differs") launch_with_other_first(context, words.at(1), words.at(2));
  if (words.at(0) == "batch") launch_batch(context, program);
  if (words.at(0) == "spin")
    spin(context, program, number(1, 100), static_cast<cl_uint>(number(2, 0)), number(3, 100),
         words.size() > 4);
  std::vector<std::jthread> threads(words.at(0) == "threads" ? 4 : 0);
  for (auto& thread : threads) thread = std::jthread(spin, context, program, 250, 0, 7, false);
}
