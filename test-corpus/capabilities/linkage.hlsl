// args: -T lib_6_3
// fails: Vulkan cannot link modules
export float twice(float x) { return 2 * x; }
