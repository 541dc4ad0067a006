// For loaders that ignore OPENCL_LAYERS. Preloaded, it takes the program's calls, and puts the layer between
// them and the loader. Every child process gets it, so it does nothing until the first OpenCL call.

#include <dlfcn.h>

#include <cstdlib>
#include <string>
#include <tuple>

#include "clgauge/layer/calls.hpp"
#include "clgauge/layer/records.hpp"

namespace {

/// A loader that came with a plug-in, such as a Python module, is not in the global scope.
void* loader_function(const char* name) {
  if (void* const next = ::dlsym(RTLD_NEXT, name)) return next;
  static void* const loader = ::dlopen("libOpenCL.so.1", RTLD_LAZY);
  return loader != nullptr ? ::dlsym(loader, name) : nullptr;
}

const cl_icd_dispatch* insert_layer() {
  using namespace clgauge::layer;
  static cl_icd_dispatch loader{};
#define CLGAUGE_FIND(name, count) \
  loader.name = reinterpret_cast<decltype(loader.name)>(loader_function(#name));
  CLGAUGE_LAYER_CALLS(CLGAUGE_FIND)

  const char* const spool = std::getenv(spool_variable);
  void* const layer =
      spool != nullptr ? ::dlopen((std::string(spool) + '/' + layer_link).c_str(), RTLD_NOW) : nullptr;
  const auto initialise =
      reinterpret_cast<pfn_clInitLayer>(layer != nullptr ? ::dlsym(layer, "clInitLayer") : nullptr);
  const cl_icd_dispatch* table = &loader;
  cl_uint entries = sizeof loader / sizeof(void*);
  if (initialise != nullptr) initialise(entries, &loader, &entries, &table);
  return table;
}

const cl_icd_dispatch& calls() {
  static const auto* const table = insert_layer();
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
#define CLGAUGE_DEFINE(name, count)                                                            \
  extern "C" CLGAUGE_PARTS(name)::Result name(CLGAUGE_EACH_##count(CLGAUGE_PARAMETER, name)) { \
    return calls().name(CLGAUGE_EACH_##count(CLGAUGE_ARGUMENT, name));                         \
  }
CLGAUGE_LAYER_CALLS(CLGAUGE_DEFINE)
// NOLINTEND(bugprone-macro-parentheses)
