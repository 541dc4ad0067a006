#define LENGTH 16
#define GROUP 128
#define CELL(j) cells[item * LENGTH + (j)]

// The edit distance from a query to each of n words, which are stored letter by letter.
kernel void edit_distance(global int* out, global const uchar* words, global const uchar* query, uint n, int letters) {
  local int cells[LENGTH * GROUP];
  const uint i = get_global_id(0), item = get_local_id(0);
  for (int j = 0; j < LENGTH; j++) CELL(j) = j + 1;
  for (int t = 0; t < letters; t++) {
    const uchar letter = words[t * n + i];
    int diagonal = t, left = t + 1;
#pragma unroll 1
    for (int j = 0; j < LENGTH; j++) {
      const int up = CELL(j);
      left = min(min(left, up) + 1, diagonal + (letter != query[j]));
      CELL(j) = left;
      diagonal = up;
    }
  }
  out[i] = CELL(LENGTH - 1);
}
