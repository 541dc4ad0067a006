#define SENSORS 64

// The highest reading of each sensor. Readings are interleaved, and the launch is a multiple of SENSORS.
kernel void peaks(global int* highest, global const int* readings, uint n) {
  const uint first = get_global_id(0), sensor = first % SENSORS;
  for (uint i = first; i < n; i += get_global_size(0)) atomic_max(highest + sensor, readings[i]);
}
