#pragma once

namespace clgauge {

/// Without it, a worker would run the whole program again, and start workers of its own.
bool serve_if_worker_was_called();

}  // namespace clgauge
