# shellcheck shell=bash
# Sourced by gate: gives a CI runner an OpenCL driver and clgauge.

# shellcheck source=scripts/packages.sh
source "$(dirname "${BASH_SOURCE[0]}")/../packages.sh"

# Changes with clgauge's code, and with the system that it is built on.
build_key() (
  cd "$root" || exit
  {
    uname -m
    cat /etc/os-release
    find CMakeLists.txt bench cmake kernels results src -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum
  } | sha256sum | cut -c 1-16
)

# provide_driver SCRATCH
provide_driver() {
  has_opencl_driver && return
  # NVIDIA's container toolkit brings the driver, but not the file that tells the loader of it.
  if [[ $(PATH=$PATH:/sbin ldconfig -p) == *libnvidia-opencl.so.1* ]]; then
    mkdir "$1/vendors"
    echo libnvidia-opencl.so.1 >"$1/vendors/nvidia.icd"
    export OCL_ICD_VENDORS=$1/vendors/
  else
    install_missing pocl-opencl-icd
  fi
}

# has_simulator PROGRAM SCRATCH
has_simulator() {
  echo 'kernel void probe(global int* out) { out[0] = 0; }' >"$2/probe.cl"
  "$1" check "$2/probe.cl" --global 1 &>/dev/null
}

# provide_clgauge PREFIX SCRATCH SIMULATE. The benchmarks' own build finds the library there too.
provide_clgauge() {
  local key
  key=$(build_key)
  install_missing "${build_packages[@]}"
  # Newer releases lack the LLVM that the simulator needs.
  if [[ $3 != false ]] && apt-cache show "${simulator_packages[-1]}" &>/dev/null; then
    key+=-simulator
    if [[ -e $1/built-$key ]]; then install_missing oclgrind; else install_missing "${simulator_packages[@]}"; fi
  fi
  if [[ ! -e $1/built-$key ]] || ! "$1/bin/clgauge" --version >/dev/null; then
    echo "Building clgauge" >&2
    rm -rf "$1"
    cmake -S "$root" -B "$2/clgauge" -G Ninja -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG' -DCLGAUGE_MPI=OFF >/dev/null
    cmake --build "$2/clgauge" --parallel "$(nproc)" >&2
    cmake --install "$2/clgauge" --prefix "$1" >/dev/null
    touch "$1/built-$key"
  fi
  export PATH=$1/bin:$PATH CMAKE_PREFIX_PATH=$1${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
}
