// Stated offsets, bools, and integer matrices in either order are read from the right bytes.
// uniform 0: i32 0*4 1 2 0 0 3 4 0 0 5 6 0 0 7 8 0 0 9 0 1 0
// uniform 1: i32 0*4 10 11
// expect 2: i32 3 6 9 1 10 11
cbuffer Block : register(b0) {
    bool flag : packoffset(c5.z);
    int2x2 columns : packoffset(c1);
    row_major int2x2 rows : packoffset(c3);
    int last : packoffset(c5);
}
int follows;
int placed : register(c1);
RWStructuredBuffer<int> result : register(u2);

[numthreads(1, 1, 1)]
void main() {
    result[0] = columns[0][1];
    result[1] = rows[0][1];
    result[2] = last;
    result[3] = flag;
    result[4] = placed;
    result[5] = follows;
}
