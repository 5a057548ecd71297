// A chain of a thousand arms is not nesting. Only the first arm that holds runs, and it may jump.
// buffer 0: i32 0 1 2 65 66 67 500 999 1000 5000
// expect 1: i32 0 2 4 130 132 134 1000 1998 -1 -1
// expect 2: i32 2700
StructuredBuffer<int> input : register(t0);
RWStructuredBuffer<int> result : register(u1);
RWStructuredBuffer<int> total : register(u2);

#define TEN(arm, n) arm(10 * (n)) arm(10 * (n) + 1) arm(10 * (n) + 2) arm(10 * (n) + 3) arm(10 * (n) + 4) \
    arm(10 * (n) + 5) arm(10 * (n) + 6) arm(10 * (n) + 7) arm(10 * (n) + 8) arm(10 * (n) + 9)
#define HUNDRED(arm, n) TEN(arm, n##0) TEN(arm, n##1) TEN(arm, n##2) TEN(arm, n##3) TEN(arm, n##4) \
    TEN(arm, n##5) TEN(arm, n##6) TEN(arm, n##7) TEN(arm, n##8) TEN(arm, n##9)
#define THOUSAND(arm) HUNDRED(arm, 10) HUNDRED(arm, 11) HUNDRED(arm, 12) HUNDRED(arm, 13) HUNDRED(arm, 14) \
    HUNDRED(arm, 15) HUNDRED(arm, 16) HUNDRED(arm, 17) HUNDRED(arm, 18) HUNDRED(arm, 19)

#define SETS(n) if (x <= (n) - 1000) y = 2 * ((n) - 1000); else
int doubled(int x) {
    int y;
    THOUSAND(SETS) y = -1;
    return y;
}

// Every arm returns, so control does not reach the end.
#define RETURNS(n) if (x == n) return x; else
int unused(int x) { THOUSAND(RETURNS) return 0; }

#define ADDS(n) [branch] if (x <= (n) - 1000) sum += (n) - 1000; else
[numthreads(1, 1, 1)]
void main() {
    int sum = 0;
    for (int i = 0; i < 10; i++) {
        result[i] = doubled(input[i]);
    }
    for (int j = 0;; j++) {
        int x = input[j];
        HUNDRED(ADDS, 10) if (int far = x - 5000) sum += x; else break;
    }
    total[0] = sum;
}
