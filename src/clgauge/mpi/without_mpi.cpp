#include <cstdlib>

#include "clgauge/core/error.hpp"
#include "clgauge/mpi/join.hpp"
#include "clgauge/os/descriptor.hpp"
#include "clgauge/os/process.hpp"

namespace clgauge {

std::unique_ptr<Ranks> join_job() {
  const auto counts_several = [](const char* variable) {
    const char* const value = std::getenv(variable);
    return value != nullptr && std::strtol(value, nullptr, 10) > 1;
  };
  // Open MPI's launcher; MPICH's, Intel's and srun --mpi=pmi2; and srun --mpi=pmix.
  const bool has_company = counts_several("OMPI_COMM_WORLD_SIZE") || counts_several("PMI_SIZE") ||
                           (std::getenv("PMIX_RANK") != nullptr && counts_several("SLURM_STEP_NUM_TASKS"));
  if (!has_company) return nullptr;

  auto command = own_command();
  command.executable = std::filesystem::read_symlink(command.executable).replace_filename("clgauge-mpi");
  replace_this_process(command);
  throw InputError("this is one of several MPI ranks, but " + command.executable.string() +
                   " cannot be started: " + last_system_error() +
                   ". Install the package clgauge-mpi, or MPI (Debian: libopenmpi-dev) and build clgauge "
                   "again; or add --no-mpi for separate searches.");
}

}  // namespace clgauge
