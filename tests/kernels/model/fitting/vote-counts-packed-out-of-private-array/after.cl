// The class that most of 48 trees vote for.
kernel void majority(global uint* winners, global const uchar* votes, uint n) {
  const uint i = get_global_id(0);
  ulong counts = 0;  // A byte for each class.
  for (uint tree = 0; tree < 48; tree++) counts += 1ul << (8 * votes[tree * n + i]);
  uint winner = 0, most = 0;
  for (uint c = 0; c < 8; c++) {
    const uint count = (counts >> (8 * c)) & 255;
    if (count > most) {
      most = count;
      winner = c;
    }
  }
  winners[i] = winner;
}
