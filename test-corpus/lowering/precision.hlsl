// `precise` forbids contraction in what computes a value, and minimum-precision arithmetic alone is relaxed.
// args: -T ps_6_0 -E exact
// has 2: NoContraction
// args: -T ps_6_0 -E exactField
// has 2: NoContraction
// args: -T ps_6_0 -E relaxed
// has: RelaxedPrecision
// args: -T ps_6_0 -E full
// lacks: RelaxedPrecision
// lacks: NoContraction
float exact(float3 v : V) : SV_Target {
  precise float result = v.x * v.y + v.z;
  return result / v.x;
}

struct Pair { precise float a; float b; };
float2 exactField(float3 v : V) : SV_Target {
  Pair p;
  p.a = v.x * v.y + v.z;
  p.b = v.y * v.z;
  return float2(p.a, p.b);
}

float relaxed(float2 v : V) : SV_Target { return min16float(v.x) * min16float(v.y); }
float full(float2 v : V) : SV_Target { return v.x * v.y; }
