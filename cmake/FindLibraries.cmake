# GLOBAL, so that a project that fetches this one can link what it links.
find_package(OpenCL REQUIRED GLOBAL)
find_package(benchmark 1.7 REQUIRED GLOBAL)
find_package(fmt REQUIRED GLOBAL)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 REQUIRED)
