// Each storage class has a capability of its own for 16-bit values.
// args: -T ps_6_2 -enable-16bit-types
// has: OpCapability StorageBuffer16BitAccess
// has: OpCapability StorageInputOutput16
// lacks: OpCapability UniformAndStorageBuffer16BitAccess
// lacks: OpCapability StoragePushConstant16
StructuredBuffer<half2> scales;
float gain;

float4 main(half2 uv : UV) : SV_Target { return (uv * scales[0]).xyxy * gain; }
