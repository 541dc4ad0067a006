kernel void read_pixels(global uint* totals, uint rarity, read_only image2d_t image) {
  uint4 sum = 0;
  UNROLLED for (int load = 0; load < LOADS; load++) {
    const int y = (get_group_id(1) * LOADS + load) * get_local_size(1) + get_local_id(1);
    sum += read_imageui(image, (int2)(get_global_id(0), y));
  }
  tally(totals, sum, rarity);
}
