// A work-group reverses one row.
kernel void reverse_rows(global float* out, global const float* in, local float* line, uint length) {
  const uint first = get_group_id(0) * length;
  for (uint k = get_local_id(0); k < length; k += get_local_size(0)) line[k] = in[first + k];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint k = get_local_id(0); k < length; k += get_local_size(0)) out[first + k] = line[length - 1 - k];
}
