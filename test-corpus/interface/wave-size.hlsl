// A wave size is checked although SPIR-V cannot state it.
// args: -T cs_6_8 -DSIZES=16,64,32 -no-warnings
// has: OpEntryPoint GLCompute
// args: -T cs_6_8 -DSIZES=24
// fails: powers of two from 4 to 128
// args: -T cs_6_8 -DSIZES=16,32,64
// fails: powers of two from 4 to 128
[WaveSize(SIZES), numthreads(64, 1, 1)]
void main() {}
