#pragma once

#include <memory>

#include "clgauge/tune/execution/ranks.hpp"

namespace clgauge {

/// Joins the job that a launcher started this process in; null if it is alone. clgauge-mpi links a definition
/// that uses MPI. The plain program's turns into clgauge-mpi, or throws InputError if that is not beside it.
std::unique_ptr<Ranks> join_job();

}  // namespace clgauge
