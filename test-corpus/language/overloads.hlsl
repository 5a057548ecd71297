// The overload that needs the mildest conversion wins.
// expect 0: i32 1 2 2 1 1 2 1 2 2 1 7 3 4
RWStructuredBuffer<int> chosen : register(u0);

int spreadOrConvert(int4 x) { return 1; }
int spreadOrConvert(float x) { return 2; }

int widenOrFlip(uint x) { return 1; }
int widenOrFlip(int64_t x) { return 2; }

int convertOrCut(float2 x) { return 1; }
int convertOrCut(int4 x) { return 2; }

int byLiteral(int x) { return 1; }
int byLiteral(float x) { return 2; }

struct Base { int a; };
struct Derived : Base { int b; };
int nearest(Base x) { return 1; }
int nearest(Derived x) { return 2; }

template <typename T> int specific(T x) { return 1; }
template <typename T, int N> int specific(vector<T, N> x) { return 2; }

// An intrinsic wins whenever it can take the arguments.
int max(int a, int b) { return -1; }
int max(Base a, Base b) { return 7; }

int defaulted(int a = 1, int b = 2);
int defaulted(int a, int b) { return a + b; }

[numthreads(1, 1, 1)]
void main() {
    int i = 3;
    Derived derived = (Derived)0;
    chosen[0] = spreadOrConvert(i);
    chosen[1] = widenOrFlip(i);
    chosen[2] = convertOrCut(float4(1, 2, 3, 4));
    chosen[3] = convertOrCut(float2(1, 2));
    chosen[4] = byLiteral(1);
    chosen[5] = byLiteral(1.0);
    chosen[6] = nearest((Base)derived);
    chosen[7] = nearest(derived);
    chosen[8] = specific(i.xx);
    chosen[9] = specific(i);
    chosen[10] = max(derived, derived);
    chosen[11] = max(i, i);
    chosen[12] = defaulted(2);
}
