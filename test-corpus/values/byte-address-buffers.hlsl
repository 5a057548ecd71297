// Templated loads and stores pack their values tightly.
// buffer 0: u32 1 2 3 4 f32 1.5 2.5 3.5 u32 7
// expect 1: u32 4 3 2 f32 3 5 7 u32 8 32
struct Record { float3 position; uint tag; };
ByteAddressBuffer input : register(t0);
RWByteAddressBuffer output : register(u1);

[numthreads(1, 1, 1)]
void main() {
    output.Store3(0, input.Load3(4).zyx);
    Record record = input.Load<Record>(16);
    record.position *= 2;
    record.tag++;
    output.Store<Record>(12, record);
    uint size;
    input.GetDimensions(size);
    output.Store(28, size);
}
