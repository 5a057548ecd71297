// A copy of a ray query is the same query, and each call makes a new one.
// args: -T cs_6_5
// has 2: OpVariable * Function
// has 2: OpRayQueryInitializeKHR
// args: -T cs_6_5 -DCONDITIONAL
// fails: only to a local variable, in the block that declares it
// args: -T cs_6_5 -DEITHER
// fails: only if each 'return' names one variable
// args: -T cs_6_5 -DINSIDE
// fails: a value of type 'Holder' cannot be copied
typedef RayQuery<RAY_FLAG_FORCE_OPAQUE> Query;
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float> distances;

Query start(uint mask) {
    Query query;
    query.TraceRayInline(scene, 0, mask, (RayDesc)1);
    if (distances[0] < 0) return query;
    query.Proceed();
    return query;
}

Query same(Query query) { return query; }

Query either(Query first, Query second) {
    if (distances[0] < 0) return first;
    return second;
}

[numthreads(1, 1, 1)]
void main() {
    Query near = start(1), far, copy;
    far = start(2);
    copy = same(near);
#if defined(CONDITIONAL)
    if (distances[1] > 0) copy = far;
#elif defined(EITHER)
    either(near, far).Proceed();
#elif defined(INSIDE)
    struct Holder { Query query; } holder;
    holder.query.TraceRayInline(scene, 0, 1, (RayDesc)1);
    Holder other = holder;
    other.query.Proceed();
#endif
    distances[0] = copy.CommittedRayT() - far.CommittedRayT();
}
