// Each payload type gets one variable, and 3x4 transforms are transposed from Vulkan's 4x3.
// args: -T lib_6_5 -fspv-target-env=vulkan1.2
// has 2: OpVariable * RayPayloadKHR
// has 3: OpTraceRayKHR
// has 2: OpTranspose
// has: OpRayQueryInitializeKHR * %uint_5 %uint_255
struct Colour { float3 value; };
struct Shadow { bool isLit; };
struct Hit { float2 barycentrics; };
RaytracingAccelerationStructure scene;

[shader("closesthit")]
void shade(inout Colour colour, Hit hit) {
  RayDesc ray = { ObjectToWorld3x4()[hit.barycentrics.x].xyz, 0, WorldRayDirection(), RayTCurrent() };
  Shadow shadows[2] = { true, true };
  TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 1, ray, shadows[0]);
  TraceRay(scene, RAY_FLAG_NONE, 0x0f, 0, 0, 1, ray, shadows[1]);
  if (shadows[0].isLit && shadows[1].isLit) TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 0, ray, colour);

  RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
  query.TraceRayInline(scene, RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH, 0xff, ray);
  query.Proceed();
  colour.value += query.CommittedWorldToObject3x4()[query.CommittedStatus()].xyz;
}
