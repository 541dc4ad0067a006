#pragma once

// The whole public interface.

#include "clgauge/core/version.hpp"
#include "clgauge/fixture/fixture.hpp"
#include "clgauge/opencl/device.hpp"
#include "clgauge/opencl/event.hpp"
#include "clgauge/tune/database.hpp"
#include "clgauge/tune/tune.hpp"
