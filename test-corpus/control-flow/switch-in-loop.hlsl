// In a switch, break leaves the switch, while continue and return go further.
// expect 0: i32 0 0 11 212 3213 1011 3224 3425
RWStructuredBuffer<int> results;

int f(int x) {
    int total = 0;
    for (int i = 0; i < x; i++) {
        switch (i & 3) {
        case 0: continue;
        case 1: total += 10; break;
        case 2:
            if (x == 5) return 1000 + total;
            total += 200;
            break;
        default: total += 3000;
        }
        total++;
    }
    return total;
}

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) { results[id] = f(id); }
