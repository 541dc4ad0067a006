# shellcheck shell=bash
# Sourced by the other scripts: installs an OpenCL driver in the user's cache, and makes it the only one that
# programs see. Nothing is registered with the system.

# shellcheck source=scripts/packages.sh
source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"

drivers=(pocl pocl7 intel rusticl oclgrind)

# Each of these installs its driver into the folder $1 if need be, and sets `library` and what the driver reads.

set_up_pocl() {
  install_missing pocl-opencl-icd
  library=$(</etc/OpenCL/vendors/pocl.icd)
}

set_up_pocl7() {
  install_from_conda_forge "$1" 'pocl-cpu>=7'
  library=$(cat "$1"/etc/OpenCL/vendors/*.icd)
  use_cxx_runtime_of "$1"
}

set_up_intel() {
  install_from_conda_forge "$1" intel-opencl-rt
  library=$(cat "$1"/etc/OpenCL/vendors/*.icd)
  use_cxx_runtime_of "$1"
}

set_up_rusticl() {
  install_missing libclc-15 libclang-cpp15 libllvmspirvlib15 libdrm-amdgpu1 libdrm-nouveau2 libdrm-radeon1 libelf1 \
    libexpat1 libsensors5
  # Installing the package would add two platforms to the system's list.
  [[ -d $1/usr ]] || (
    cd "$1" || exit
    as_root apt-get update -qq && apt-get download -qq mesa-opencl-icd && dpkg -x mesa-opencl-icd_*.deb .
  ) >&2
  library=$(echo "$1"/usr/lib/*/libRusticlOpenCL.so.1)
  export RUSTICL_ENABLE=llvmpipe LP_CL=1
}

set_up_oclgrind() {
  install_missing oclgrind
  library=/usr/lib/oclgrind/liboclgrind-rt-icd.so
}

# conda-forge's drivers need a newer C++ runtime than the system's, which a program would load first. The rest of
# their lib/ stays off the path, or it would replace the loader too.
use_cxx_runtime_of() {
  mkdir -p "$1/cxx-runtime"
  ln -sf "$1"/lib/{libstdc++.so.6,libgcc_s.so.1} "$1/cxx-runtime"
  export LD_LIBRARY_PATH=$1/cxx-runtime${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

use_driver() {
  # Not in the checkout, since Intel's runtime cannot start from a path with a space in it.
  local library folder=${XDG_CACHE_HOME:-$HOME/.cache}/clgauge/drivers/$1
  if [[ " ${drivers[*]} " != *" $1 "* ]]; then
    echo "There is no driver '$1'. Choose one of: ${drivers[*]}" >&2
    exit 2
  fi
  mkdir -p "$folder" "$root/build/vendors/$1"
  "set_up_$1" "$folder"
  echo "$library" >"$root/build/vendors/$1/$1.icd"
  unset OCL_ICD_FILENAMES CLGAUGE_DEVICE
  export OCL_ICD_VENDORS=$root/build/vendors/$1/ CLGAUGE_TEST_DRIVER=$1
}
