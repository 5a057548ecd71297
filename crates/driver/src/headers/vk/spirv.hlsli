// Operands for inline SPIR-V, with the names and numbers of the SPIR-V specification.
#pragma once

namespace vk {
enum Scope {
    ScopeCrossDevice, ScopeDevice, ScopeWorkgroup, ScopeSubgroup, ScopeInvocation, ScopeQueueFamily,
    ScopeQueueFamilyKHR = ScopeQueueFamily, ScopeShaderCallKHR, ScopeMax = 0x7fffffff
};

enum StorageClass { StorageClassWorkgroup = 4 };

enum MemoryAccessMask {
    MemoryAccessMaskNone = 0,
    MemoryAccessVolatileMask = 1 << 0,
    MemoryAccessAlignedMask = 1 << 1,
    MemoryAccessNontemporalMask = 1 << 2,
    MemoryAccessMakePointerAvailableMask = 1 << 3, MemoryAccessMakePointerAvailableKHRMask = 1 << 3,
    MemoryAccessMakePointerVisibleMask = 1 << 4, MemoryAccessMakePointerVisibleKHRMask = 1 << 4,
    MemoryAccessNonPrivatePointerMask = 1 << 5, MemoryAccessNonPrivatePointerKHRMask = 1 << 5,
    MemoryAccessAliasScopeINTELMaskMask = 1 << 16,
    MemoryAccessNoAliasINTELMaskMask = 1 << 17
};

enum CooperativeMatrixUse {
    CooperativeMatrixUseMatrixAKHR, CooperativeMatrixUseMatrixBKHR, CooperativeMatrixUseMatrixAccumulatorKHR,
    CooperativeMatrixUseMax = 0x7fffffff
};

enum CooperativeMatrixLayout {
    CooperativeMatrixLayoutRowMajorKHR, CooperativeMatrixLayoutColumnMajorKHR,
    CooperativeMatrixLayoutRowBlockedInterleavedARM = 4202, CooperativeMatrixLayoutColumnBlockedInterleavedARM,
    CooperativeMatrixLayoutMax = 0x7fffffff
};

enum CooperativeMatrixOperandsMask {
    CooperativeMatrixOperandsMaskNone = 0,
    CooperativeMatrixOperandsMatrixASignedComponentsKHRMask = 1 << 0,
    CooperativeMatrixOperandsMatrixBSignedComponentsKHRMask = 1 << 1,
    CooperativeMatrixOperandsMatrixCSignedComponentsKHRMask = 1 << 2,
    CooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask = 1 << 3,
    CooperativeMatrixOperandsSaturatingAccumulationKHRMask = 1 << 4
};

// `OpTypePointer Workgroup T`.
template <typename T>
using WorkgroupSpirvPointer = const SpirvOpaqueType<32, Literal<integral_constant<uint, StorageClassWorkgroup> >, T>;

// The address of a `groupshared` variable, or of a part of one, by `OpCopyObject`.
template <typename T> [[vk::ext_instruction(83)]]
WorkgroupSpirvPointer<T> GetGroupSharedAddress([[vk::ext_reference]] T place);
}
