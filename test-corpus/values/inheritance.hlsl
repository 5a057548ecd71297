// Methods are bound statically, and a derived struct converts to its base.
// buffer 0: i32 2
// expect 1: i32 23 3 3 40
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> results : register(u1);

struct Base {
    int value;
    int get() { return value; }
    void grow() { value++; }
    static int scale(int x) { return x * 10; }
};

struct Derived : Base {
    int extra;
    int get() { return scale(extra) + value; }
};

int read(Base base) { return base.get(); }

[numthreads(1, 1, 1)]
void main() {
    Derived derived;
    derived.value = derived.extra = given[0];
    derived.grow();
    results[0] = derived.get();
    results[1] = read(derived);
    results[2] = ((Base)derived).get();
    results[3] = Base::scale(4);
}
