// An atomic needs memory that other invocations can see.
[numthreads(1, 1, 1)]
void main() {
  uint count = 0;
  InterlockedAdd(count, 1); // error: needs groupshared memory or a writable resource
}
