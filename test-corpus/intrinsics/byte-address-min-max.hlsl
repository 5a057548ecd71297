// The comparison is unsigned for a uint or a literal that is not negative, and signed for all else.
// args: -T cs_6_6
// buffer 0: i32 -5*5
// expect 0: i32 3 3 -5 -5 -7
RWByteAddressBuffer words : register(u0);

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
  uint three = id + 3;
  words.InterlockedMin(0, three);
  words.InterlockedMin(4, 3);
  words.InterlockedMin(8, int(three));
  words.InterlockedMin(12, uint64_t(three)); // warning: possible loss of data
  words.InterlockedMin(16, -7);
}
