// Constants of the minimum-precision types have 16 bits, although their variables have 32.
// expect 0: f32 3.140625 9.8671875 4464
RWStructuredBuffer<float> Out : register(u0);
static const min16float pi = 3.141592654;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = pi;
  Out[1] = pi * pi;
  Out[2] = min16uint(70000);
}
