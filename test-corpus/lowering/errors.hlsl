// Faults that only show in code that an entry point reaches.
float missing(float x);
RWStructuredBuffer<float> Out;

void first() { Out[0] = missing(1); } // error: never defined
void second() { discard; } // error: only a pixel shader
void unused() { Out[0] = missing(2); }

[numthreads(1, 1, 1)]
void main() { first(); second(); }
