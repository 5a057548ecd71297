// The code after the branches is reached along several paths, so it cannot move into one of them.
// expect 0: i32 0 2 24 30 28 30 232 70
RWStructuredBuffer<int> results;

int f(int x) {
    int total = x;
    if (x > 1) {
        if (x == 3) return 30;
        total += 10;
        if (x > 5) {
            if (x == 7) return 70;
            total += 100;
        }
    }
    return total * 2;
}

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID) { results[id] = f(id); }
