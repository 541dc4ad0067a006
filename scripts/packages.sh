# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds.

# shellcheck disable=SC2034  # The scripts that source this use it.
build_packages=(g++ cmake ninja-build ocl-icd-opencl-dev opencl-clhpp-headers libbenchmark-dev libfmt-dev
  nlohmann-json3-dev libcli11-dev libboost-dev zlib1g-dev)
# For clgauge-mpi, which is built only where these are. The tests and the linters need them.
# shellcheck disable=SC2034
mpi_packages=(libopenmpi-dev openmpi-bin)
# For the module behind check, explain and ab --simulate, which is built only where these are.
# shellcheck disable=SC2034
simulator_packages=(oclgrind liboclgrind-dev llvm-14-dev)
# shellcheck disable=SC2034
test_packages=(git pocl-opencl-icd libgtest-dev libgmock-dev libbenchmark-tools clpeak chromium chromium-driver
  fonts-dejavu-core dpkg-dev file fish groff-base libclblast1 zsh python3 python3-jsonschema python3-numpy python3-pandas python3-pyopencl python3-pytest
  python3-scipy python3-selenium python3-yaml)

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

is_installed() {
  # A tool may come from elsewhere than the package manager.
  case $1 in
    g++ | cmake | git | shellcheck) command -v "$1" >/dev/null && return ;;
    ninja-build) command -v ninja >/dev/null && return ;;
  esac
  dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed. Their names for what is needed: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing: ${missing[*]}" >&2
  {
    as_root apt-get update -qq &&
      as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
  } >&2 </dev/null || {
    echo "Installing failed. As root, run: apt-get install ${missing[*]}" >&2
    exit 2
  }
}

# install_from_conda_forge FOLDER PACKAGE...
install_from_conda_forge() {
  [[ ! -e $1/installed ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "micromamba is needed to install ${*:2}. See https://mamba.readthedocs.io for how to get it." >&2
    exit 2
  fi
  echo "Installing from conda-forge: ${*:2}" >&2
  rm -rf "$1"
  micromamba create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}" >&2
  touch "$1/installed"
}

has_opencl_driver() {
  [[ -n ${OCL_ICD_VENDORS-}${OCL_ICD_FILENAMES-} ]] || compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null
}

# build PRESET "TARGET..." [CMAKE FLAGS]. Its output goes to standard error, which leaves standard output to results.
build() (
  local preset=$1 targets
  read -ra targets <<<"$2"
  shift 2
  cd "$root" || exit
  [[ -e build/build.ninja ]] || echo "Configuring the $preset build" >&2
  cmake --preset "$preset" --log-level=WARNING "$@" >/dev/null
  cmake --build --preset "$preset" --target "${targets[@]}" --parallel "$(nproc)" >&2
)
