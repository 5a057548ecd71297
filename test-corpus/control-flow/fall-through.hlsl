// Cases fall into the next one, also into and out of the default.
// expect 0: i32 111 110 100 11000 11000 10000 -1 11000
RWStructuredBuffer<int> results;

int f(int x) {
    int total = 0;
    switch (x) {
    case 0: total += 1;
    case 1: total += 10;
    case 2: total += 100; break;
    default: total += 1000;
    case 5: total += 10000; break;
    case 6: return -1;
    }
    return total;
}

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) { results[id] = f(id); }
