// What a stage lacks is an error if it survives optimisation.
// args: -T vs_6_6 -DUSE=ddx(x)
// fails: derivatives, and sampling without an explicit level, need
// args: -T vs_6_6 -DUSE=float2(ddx(x),x).y
// args: -T vs_6_6 -DUSE=color.Sample(linearSampler,x)
// fails: use SampleLevel or SampleGrad
// args: -T vs_6_6 -DUSE=afterBarrier(x)
// fails: a group's barrier needs
// args: -T vs_6_6 -DUSE=(total+=x)
// fails: groupshared memory needs
// args: -T vs_6_6 -fspv-target-env=vulkan1.2 -DUSE=RayTMin()
// fails: this stage does not have this system value
// args: -T vs_6_6 -DUSE=WaveActiveSum(x)
// fails: needs Vulkan 1.1
// args: -T vs_6_6 -DUSE=IsHelperLane()
// lacks: Helper
Texture2D<float> color;
SamplerState linearSampler;
groupshared float total;

float afterBarrier(float x) { GroupMemoryBarrier(); return x; }

float4 main(float x : X) : SV_Position { return USE; }
