// The argument types choose between the signed and unsigned instructions.
// buffer 0: i32 -8 3
// expect 1: i32 -8 3 3 -8 8 -8 -1 1 2 31 -3 3 -21
StructuredBuffer<int> input : register(t0);
RWStructuredBuffer<int> output : register(u1);

[numthreads(1, 1, 1)]
void main() {
  int negative = input[0], three = input[1];
  uint huge = negative;
  output[0] = min(negative, three);
  output[1] = min(huge, three);
  output[2] = max(negative, three);
  output[3] = max(huge, three);
  output[4] = abs(negative);
  output[5] = abs(huge);
  output[6] = sign(negative);
  output[7] = sign(huge);
  output[8] = firstbithigh(negative);
  output[9] = firstbithigh(huge);
  output[10] = clamp(negative, -three, three);
  output[11] = clamp(huge, 0, three);
  output[12] = mad(negative, three, three);
}
