#include "clgauge/trace/host/injection.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "clgauge/core/error.hpp"
#include "clgauge/os/files.hpp"
#include "clgauge/os/own_files.hpp"
#include "clgauge/os/process.hpp"
#include "clgauge/text/strings.hpp"

namespace clgauge {
namespace fs = std::filesystem;
namespace {

fs::path find_injected_library(const std::string& name) {
  auto path = own_library(name);
  if (!fs::exists(path))
    throw InputError(path.string() +
                     ": is missing. Install clgauge again, or put that file beside the program.");
  return path;
}

/// The one that it links. A script, or a program that links none, probably gets the same as ours.
fs::path loader_of(const fs::path& executable) {
  for (const auto& line : split(output_of({"/usr/bin/ldd", fs::absolute(executable)}), "\n")) {
    const auto path = line.find('/');
    if (line.find("libOpenCL") != std::string::npos && path != std::string::npos)
      return line.substr(path, line.rfind(" (0x") - path);
  }
  Dl_info ours{};
  return ::dladdr(::dlsym(RTLD_NEXT, "clGetPlatformIDs"), &ours) != 0 ? ours.dli_fname : "";
}

/// Asking it would mean loading every driver. One that reads the variable has to hold its name.
bool supports_layers(const fs::path& loader) {
  try {
    return read_file(loader, 64U << 20U).find("OPENCL_LAYERS") != std::string::npos;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Injection::Injection(const fs::path& executable, const SharedFolder& shared_folder, bool must_preload) {
  // These lists have no way to quote their separators.
  const auto listable = [&](const fs::path& library, const char* separators) {
    if (library.string().find_first_of(separators) == std::string::npos) return library;
    fs::create_symlink(library, shared_folder.path() / library.filename());
    return shared_folder.path() / library.filename();
  };
  const auto library = find_injected_library("libclgauge_layer.so");
  environment_[layer::shared_folder_variable] = shared_folder.path();
  append("OPENCL_LAYERS", listable(library, ":"));
  write_file(shared_folder.path() / layer::layer_list_file, environment_.at("OPENCL_LAYERS"));
  if (!must_preload && supports_layers(loader_of(executable))) return;
  fs::create_symlink(library, shared_folder.path() / layer::layer_link);
  append("LD_PRELOAD", listable(find_injected_library("libclgauge_preload.so"), ": "));
  // A program built with AddressSanitizer would refuse to start behind a preloaded library.
  append("ASAN_OPTIONS", "verify_asan_link_order=0");
}

void Injection::append(const std::string& variable, const std::string& entry) {
  const char* const present = std::getenv(variable.c_str());
  environment_[variable] = present != nullptr && *present != '\0' ? present + (':' + entry) : entry;
}

std::string Injection::why_nothing_was_seen() const {
  return std::string("no OpenCL call was seen. If the program made any, ") +
         (preloads()
              ? "it went around the preloaded library, as dlopen does. Give it a loader with layers: "
                "install ocl-icd 2.3 or later, and put the folder of its libOpenCL.so.1 first in "
                "LD_LIBRARY_PATH."
              : "it cleared its environment, or its loader did not take the layer. Keep OPENCL_LAYERS and "
                "CLGAUGE_TRACE set. If it links a loader that ignores layers, add --preload. If it brings "
                "its own copy or uses dlopen, which --preload cannot reach, have it use ocl-icd 2.3 "
                "or later.");
}

}  // namespace clgauge
