constant uint table[16] = {0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac, 0x76dc4190, 0x6b6b51f4,
                           0x4db26158, 0x5005713c, 0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c,
                           0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c};

kernel void checksum(global uint* out, global const uint* in) {
  local uint copy[16];
  if (get_local_id(0) < 16) copy[get_local_id(0)] = table[get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = in[get_global_id(0)];
  for (int k = 0; k < 24; k++) sum = copy[sum & 15] ^ (sum >> 4);
  out[get_global_id(0)] = sum;
}
