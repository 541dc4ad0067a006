// For loaders that ignore OPENCL_LAYERS. Preloaded, it takes the program's calls, and puts the layer between
// them and the loader. Every child process gets it, so it does nothing until the first OpenCL call. It
// needs only the C library: loading the system's libstdc++ first would break programs that bring a newer one.

#include <dlfcn.h>
#include <pthread.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <tuple>

#include "clgauge/trace/wire/calls.hpp"
#include "clgauge/trace/wire/records.hpp"

namespace {

cl_icd_dispatch loader{};
const cl_icd_dispatch* table = &loader;

/// A loader that came with a plug-in, such as a Python module, is not in the global scope.
void* loader_function(const char* name) {
  if (void* const next = ::dlsym(RTLD_NEXT, name)) return next;
  void* const library = ::dlopen("libOpenCL.so.1", RTLD_LAZY);
  return library != nullptr ? ::dlsym(library, name) : nullptr;
}

void insert_layer() {
#define CLGAUGE_FIND(name, count) \
  loader.name = reinterpret_cast<decltype(loader.name)>(loader_function(#name));
  CLGAUGE_LAYER_CALLS(CLGAUGE_FIND)

  const char* const shared_folder = std::getenv(clgauge::layer::shared_folder_variable);
  if (shared_folder == nullptr) return;
  std::array<char, PATH_MAX> path{};
  std::snprintf(path.data(), path.size(), "%s/%s", shared_folder, clgauge::layer::layer_link);
  void* const layer = ::dlopen(path.data(), RTLD_NOW);
  if (layer == nullptr) return;
  cl_uint entries = sizeof loader / sizeof(void*);
  reinterpret_cast<pfn_clInitLayer>(::dlsym(layer, "clInitLayer"))(entries, &loader, &entries, &table);
}

const cl_icd_dispatch& calls() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  ::pthread_once(&once, insert_layer);
  return *table;
}

template <class Function>
struct Parts;

template <class Returned, class... Parameters>
struct Parts<Returned (*)(Parameters...)> {
  using Result = Returned;
  template <std::size_t Index>
  using Parameter = std::tuple_element_t<Index, std::tuple<Parameters...>>;
};

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): these make declarations.
#define CLGAUGE_EACH_1(make, name) make(name, 0)
#define CLGAUGE_EACH_2(make, name) CLGAUGE_EACH_1(make, name), make(name, 1)
#define CLGAUGE_EACH_3(make, name) CLGAUGE_EACH_2(make, name), make(name, 2)
#define CLGAUGE_EACH_4(make, name) CLGAUGE_EACH_3(make, name), make(name, 3)
#define CLGAUGE_EACH_5(make, name) CLGAUGE_EACH_4(make, name), make(name, 4)
#define CLGAUGE_EACH_6(make, name) CLGAUGE_EACH_5(make, name), make(name, 5)
#define CLGAUGE_EACH_7(make, name) CLGAUGE_EACH_6(make, name), make(name, 6)
#define CLGAUGE_EACH_8(make, name) CLGAUGE_EACH_7(make, name), make(name, 7)
#define CLGAUGE_EACH_9(make, name) CLGAUGE_EACH_8(make, name), make(name, 8)
#define CLGAUGE_EACH_10(make, name) CLGAUGE_EACH_9(make, name), make(name, 9)
#define CLGAUGE_EACH_11(make, name) CLGAUGE_EACH_10(make, name), make(name, 10)
#define CLGAUGE_EACH_12(make, name) CLGAUGE_EACH_11(make, name), make(name, 11)
#define CLGAUGE_EACH_13(make, name) CLGAUGE_EACH_12(make, name), make(name, 12)
#define CLGAUGE_EACH_14(make, name) CLGAUGE_EACH_13(make, name), make(name, 13)

#define CLGAUGE_PARTS(name) Parts<decltype(cl_icd_dispatch::name)>
#define CLGAUGE_PARAMETER(name, index) CLGAUGE_PARTS(name)::Parameter<index> argument##index
#define CLGAUGE_ARGUMENT(name, index) argument##index
#define CLGAUGE_HEAD(name, count) \
  CLGAUGE_PARTS(name)::Result forward_##name(CLGAUGE_EACH_##count(CLGAUGE_PARAMETER, name))
#define CLGAUGE_DEFINE(name, count)         \
  CLGAUGE_HEAD(name, count) __asm__(#name); \
  CLGAUGE_HEAD(name, count) { return calls().name(CLGAUGE_EACH_##count(CLGAUGE_ARGUMENT, name)); }
CLGAUGE_LAYER_CALLS(CLGAUGE_DEFINE)
// NOLINTEND(bugprone-macro-parentheses)
