// args: -T lib_6_3
// fails: Vulkan does not allow a library without entry points
export float twice(float x) { return 2 * x; }
