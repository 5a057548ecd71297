// Every path through the body leaves the loop, so its step cannot be reached.
// expect 0: i32 1 2 3 4 5 50 50 50
RWStructuredBuffer<int> results;

int f(int x) {
    int total = 1;
    [loop] for (int i = 0; i < x; i++) {
        if (x > 4) return 50;
        total += x;
        break;
    }
    return total;
}

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) { results[id] = f(id); }
