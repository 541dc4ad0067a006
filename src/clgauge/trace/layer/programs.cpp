// Times builds, and reads each source as it is built: by the first launch, its headers may be gone.

#include "clgauge/trace/layer/programs.hpp"

#include <unistd.h>

#include "clgauge/os/files.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge::layer {
namespace fs = std::filesystem;
namespace {

using Programs = Registry<cl_program, const Program>;
/// The keys of binaries and IL, taken as they are given: asking for one later can make a driver compile.
using Binaries = Registry<cl_program, const Key>;
using BuildCallback = void (*)(cl_program, void*);

constexpr const char* no_source =
    "its program came from a binary or IL, not from source. If the program caches binaries, turn that off";

std::string source_of(cl_program program) {
  return ask_text(driver.clGetProgramInfo, program, CL_PROGRAM_SOURCE);
}

std::string or_empty(const char* text) { return text != nullptr ? text : ""; }

/// Leaves out where the headers were, so that the key holds when the program moves.
Key key_of_content(const Compilation& compilation) {
  auto key = key_of("");
  for (const auto& line : split(compilation.text, "\r\n")) {
    if (!line.starts_with("#line ")) key = key_of(line, key);
  }
  const auto words = split(compilation.options, " ");
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] != "-I" && (i == 0 || words[i - 1] != "-I")) key = key_of(words[i], key);
  }
  return key;
}

/// The headers that clCompileProgram is given as programs.
struct GivenHeaders {
  cl_uint count = 0;
  const cl_program* programs = nullptr;
  const char** names = nullptr;
};

/// Given headers become files for a moment, so that they are pasted in like any other.
Compilation paste_headers(const std::string& text, const std::string& options, const GivenHeaders& headers) {
  const auto folder = layer_options().shared_folder / ("headers-" + std::to_string(::gettid()));
  for (cl_uint i = 0; i < headers.count && headers.programs != nullptr && headers.names != nullptr; ++i) {
    const auto name = fs::path(or_empty(headers.names[i])).lexically_normal();
    if (name.is_absolute() || name.string().starts_with("..")) continue;
    fs::create_directories((folder / name).parent_path());
    write_file(folder / name, source_of(headers.programs[i]));
  }
  auto compilation = inline_includes(
      Source::from_text(text, headers.count > 0 ? folder / "source" : "source"), options, fs::current_path());
  fs::remove_all(folder);
  return compilation;
}

Program read_program(cl_program handle, const std::string& options, const GivenHeaders& headers = {}) {
  const auto text = source_of(handle);
  if (text.empty()) {
    const auto binary = per_process<Binaries>().find(handle);
    return {.key = key_of(options, binary ? *binary : 0), .obstacle = no_source};
  }
  Program program{key_of(options, key_of(text))};
  if (!layer_options().needs_sources()) return program;
  try {
    program.compilation = paste_headers(text, options, headers);
    program.key = key_of_content(program.compilation);
  } catch (const std::exception& error) {
    program.obstacle = std::string("its source cannot be read: ") + error.what();
  }
  return program;
}

/// Units that were compiled alike can be built as one text.
Program join_programs(std::span<const cl_program> units, const std::string& link_options) {
  Program joined{key_of(link_options)};
  for (std::size_t i = 0; i < units.size(); ++i) {
    const auto unit = find_program(units[i]);
    joined.key = key_with(joined.key, unit->key);
    if (i > 0 && unit->compilation.options != joined.compilation.options)
      joined.obstacle = "its program is linked from parts with different options";
    if (!unit->obstacle.empty()) joined.obstacle = unit->obstacle;
    joined.compilation.text += unit->compilation.text;
    joined.compilation.options = unit->compilation.options;
  }
  return joined;
}

void remember_binary(cl_program handle, const void* bytes, std::size_t size) {
  const auto key = key_of({static_cast<const char*>(bytes), size});
  per_process<Binaries>().put(handle, std::make_shared<const Key>(key));
}

cl_program create_from_binary(cl_context context, cl_uint count, const cl_device_id* devices,
                              const size_t* sizes, const unsigned char** binaries, cl_int* statuses,
                              cl_int* error) {
  auto* const handle =
      driver.clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, error);
  if (handle != nullptr) remember_binary(handle, binaries[0], sizes[0]);
  return handle;
}

cl_program create_from_il(cl_context context, const void* il, size_t size, cl_int* error) {
  auto* const handle = driver.clCreateProgramWithIL(context, il, size, error);
  if (handle != nullptr) remember_binary(handle, il, size);
  return handle;
}

void report_build(const Program& program, std::int64_t start, bool failed, const char* options) {
  send(BuildRecord{program.key, start, host_time(), program.obstacle != no_source, failed},
       or_empty(options));
}

/// The program is known before the build, whose callback may already make kernels.
cl_int timed_build(cl_program handle, const char* options, const GivenHeaders& headers, const auto& build) {
  const auto earlier = per_process<Programs>().find(handle);
  const auto program = std::make_shared<const Program>(read_program(handle, or_empty(options), headers));
  per_process<Programs>().put(handle, program);
  const auto start = host_time();
  const cl_int code = build();
  report_build(*program, start, code != CL_SUCCESS, options);
  // A program that has kernels refuses another build, and stays as it was.
  if (code == CL_INVALID_OPERATION) per_process<Programs>().put(handle, earlier);
  return code;
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                     BuildCallback notify, void* data) {
  return timed_build(program, options, {},
                     [&] { return driver.clBuildProgram(program, count, devices, options, notify, data); });
}

cl_int compile_program(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                       cl_uint header_count, const cl_program* headers, const char** header_names,
                       BuildCallback notify, void* data) {
  return timed_build(program, options, {header_count, headers, header_names}, [&] {
    return driver.clCompileProgram(program, count, devices, options, header_count, headers, header_names,
                                   notify, data);
  });
}

cl_program link_program(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                        cl_uint unit_count, const cl_program* units, BuildCallback notify, void* data,
                        cl_int* error) {
  const auto program = std::make_shared<const Program>(
      join_programs({units, units != nullptr ? unit_count : 0}, or_empty(options)));
  const auto start = host_time();
  cl_int code = CL_SUCCESS;
  auto* const handle =
      driver.clLinkProgram(context, count, devices, options, unit_count, units, notify, data, &code);
  report_build(*program, start, code != CL_SUCCESS, options);
  if (handle != nullptr) per_process<Programs>().put(handle, program);
  if (error != nullptr) *error = code;
  return handle;
}

}  // namespace

std::shared_ptr<const Program> find_program(cl_program handle) {
  const auto program = per_process<Programs>().find(handle);
  return program ? program : std::make_shared<const Program>(Program{.obstacle = no_source});
}

void hook_programs(cl_icd_dispatch& table) {
  table.clCreateProgramWithBinary = create_from_binary;
  table.clCreateProgramWithIL = create_from_il;
  table.clBuildProgram = build_program;
  table.clCompileProgram = compile_program;
  table.clLinkProgram = link_program;
}

}  // namespace clgauge::layer
