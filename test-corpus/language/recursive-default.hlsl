// A function cannot call itself through a default argument.
int ping();
int pong(int x = ping()) { return x; }
int ping() { return pong(); } // error: ping -> ping
RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void main() { result[0] = ping(); }
