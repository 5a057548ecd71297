// A load from a buffer is fully mapped, even where its status meets a texture's.
// args: -T cs_6_0
// buffer 0: u32 7 0*4
// expect 0: u32 7 7 1 7 1
// lacks: SparseResidency
// args: -T cs_6_0 -DTEXTURE
// has 1: OpImageSparseTexelsResident
RWStructuredBuffer<uint> words : register(u0);
RWByteAddressBuffer bytes : register(u0);
Texture2D<uint> tiles : register(t1);

[numthreads(1, 1, 1)]
void main() {
    uint first, second;
    uint word = words.Load(0, first);  // warning: always says 'fully mapped'
    uint same = bytes.Load(0, second);  // warning: always says 'fully mapped'
#ifdef TEXTURE
    if (word == 0) same = tiles.Load(0, 0, second);
#endif
    words[1] = word;
    words[2] = CheckAccessFullyMapped(first);
    words[3] = same;
    words[4] = CheckAccessFullyMapped(second);
}
