// A global string is its text, at every level.
// has: OpString "%u items"
string format = "%u items";

[numthreads(1, 1, 1)]
void main(uint count : SV_GroupIndex) { printf(format, count); }
