# cudaGetErrorName and cudaGetErrorString of libcudart 12.9.79 and 13.5.76, and CUresult in the
# latter's cuda.h. cudaErrorDeviceAlreadyInUse and cudaErrorSystemDriverMismatch are left out: their
# usual causes are firm, though either side can give them.

runtime:
  forms:
    - "RuntimeError: CUDA error: {1}"
    - "RuntimeError: the call returned {0}"
  infra:
    - [cudaErrorDevicesUnavailable, CUDA-capable device(s) is/are busy or unavailable]
    - [cudaErrorNoDevice, no CUDA-capable device is detected]
    - [cudaErrorDeviceNotLicensed, device doesn't have valid Grid license]
    - [cudaErrorSoftwareValidityNotEstablished, integrity checks failed]
    - [cudaErrorStartupFailure, startup failure in cuda runtime]
    - [cudaErrorECCUncorrectable, uncorrectable ECC error encountered]
    - [cudaErrorNvlinkUncorrectable, uncorrectable NVLink error detected during the execution]
    - [cudaErrorSystemNotReady, system not yet initialized]
    - [cudaErrorMpsConnectionFailed, MPS client failed to connect to the MPS control daemon or the MPS server]
    - [cudaErrorMpsRpcFailure, the remote procedural call between the MPS server and the MPS client failed]
    - [cudaErrorMpsServerNotReady, MPS server is not ready to accept new MPS client requests]
    - [cudaErrorMpsMaxClientsReached, the hardware resources required to create MPS client have been exhausted]
    - [cudaErrorMpsMaxConnectionsReached, the hardware resources required to support device connections have been exhausted]
    - [cudaErrorMpsClientTerminated, the MPS client has been terminated by the server]
    - [cudaErrorFabricNotReady, GPU fabric is not ready within the probe wait budget; application may retry (see CUDA_FABRIC_INIT_TIMEOUT_MS)]
  code:
    - [cudaErrorInvalidValue, invalid argument]
    - [cudaErrorMemoryAllocation, out of memory]
    - [cudaErrorProfilerDisabled, profiler disabled while using external profiling tool]
    - [cudaErrorProfilerNotInitialized, 'profiler not initialized: call cudaProfilerInitialize()']
    - [cudaErrorProfilerAlreadyStarted, profiler already started]
    - [cudaErrorProfilerAlreadyStopped, profiler already stopped]
    - [cudaErrorInvalidConfiguration, invalid configuration argument]
    - [cudaErrorVersionTranslation, Driver is newer than runtime and returned parameters the runtime cannot process]
    - [cudaErrorInvalidPitchValue, invalid pitch argument]
    - [cudaErrorInvalidSymbol, invalid device symbol]
    - [cudaErrorInvalidHostPointer, invalid host pointer]
    - [cudaErrorInvalidDevicePointer, invalid device pointer]
    - [cudaErrorInvalidTexture, invalid texture reference]
    - [cudaErrorInvalidTextureBinding, texture is not bound to a pointer]
    - [cudaErrorInvalidChannelDescriptor, invalid channel descriptor]
    - [cudaErrorInvalidMemcpyDirection, invalid copy direction for memcpy]
    - [cudaErrorAddressOfConstant, invalid address of constant]
    - [cudaErrorTextureFetchFailed, fetch from texture failed]
    - [cudaErrorTextureNotBound, cannot fetch from a texture that is not bound]
    - [cudaErrorSynchronizationError, incorrect use of __syncthreads()]
    - [cudaErrorInvalidFilterSetting, linear filtering not supported for non-float type]
    - [cudaErrorInvalidNormSetting, read as normalized float not supported for data type]
    - [cudaErrorMixedDeviceExecution, device emulation mode and device execution mode cannot be mixed]
    - [cudaErrorNotYetImplemented, feature not yet implemented]
    - [cudaErrorMemoryValueTooLarge, memory size or pointer value too large to fit in 32 bit]
    - [cudaErrorStubLibrary, CUDA driver is a stub library]
    - [cudaErrorInsufficientDriver, CUDA driver version is insufficient for CUDA runtime version]
    - [cudaErrorCallRequiresNewerDriver, API call is not supported in the installed CUDA driver]
    - [cudaErrorInvalidSurface, invalid surface reference]
    - [cudaErrorDuplicateVariableName, duplicate global variable looked up by string name]
    - [cudaErrorDuplicateTextureName, duplicate texture looked up by string name]
    - [cudaErrorDuplicateSurfaceName, duplicate surface looked up by string name]
    - [cudaErrorIncompatibleDriverContext, incompatible driver context]
    - [cudaErrorMissingConfiguration, __global__ function call is not configured]
    - [cudaErrorPriorLaunchFailure, unspecified launch failure in prior launch]
    - [cudaErrorLaunchMaxDepthExceeded, launch would exceed maximum depth of nested launches]
    - [cudaErrorLaunchFileScopedTex, 'launch failed because kernel uses unsupported, file-scoped textures (texture objects are supported)']
    - [cudaErrorLaunchFileScopedSurf, 'launch failed because kernel uses unsupported, file-scoped surfaces (surface objects are supported)']
    - [cudaErrorSyncDepthExceeded, cudaDeviceSynchronize failed because caller's grid depth exceeds cudaLimitDevRuntimeSyncDepth]
    - [cudaErrorLaunchPendingCountExceeded, launch failed because launch would exceed cudaLimitDevRuntimePendingLaunchCount]
    - [cudaErrorInvalidDeviceFunction, invalid device function]
    - [cudaErrorInvalidDevice, invalid device ordinal]
    - [cudaErrorInvalidKernelImage, device kernel image is invalid]
    - [cudaErrorDeviceUninitialized, invalid device context]
    - [cudaErrorArrayIsMapped, array is mapped]
    - [cudaErrorAlreadyMapped, resource already mapped]
    - [cudaErrorNoKernelImageForDevice, no kernel image is available for execution on the device]
    - [cudaErrorAlreadyAcquired, resource already acquired]
    - [cudaErrorNotMapped, resource not mapped]
    - [cudaErrorNotMappedAsArray, resource not mapped as array]
    - [cudaErrorNotMappedAsPointer, resource not mapped as pointer]
    - [cudaErrorUnsupportedLimit, limit is not supported on this architecture]
    - [cudaErrorPeerAccessUnsupported, peer access is not supported between these two devices]
    - [cudaErrorInvalidPtx, a PTX JIT compilation failed]
    - [cudaErrorInvalidGraphicsContext, invalid OpenGL or DirectX context]
    - [cudaErrorJitCompilerNotFound, PTX JIT compiler library not found]
    - [cudaErrorUnsupportedPtxVersion, the provided PTX was compiled with an unsupported toolchain.]
    - [cudaErrorJitCompilationDisabled, PTX JIT compilation was disabled]
    - [cudaErrorUnsupportedExecAffinity, the provided execution affinity is not supported]
    - [cudaErrorUnsupportedDevSideSync, the provided PTX contains unsupported call to cudaDeviceSynchronize]
    - [cudaErrorInsufficientLoaderVersion, Loader version is insufficient for fatbin]
    - [cudaErrorInvalidSource, device kernel image is invalid]
    - [cudaErrorFileNotFound, file not found]
    - [cudaErrorSharedObjectSymbolNotFound, shared object symbol not found]
    - [cudaErrorInvalidResourceHandle, invalid resource handle]
    - [cudaErrorIllegalState, the operation cannot be performed in the present state]
    - [cudaErrorLossyQuery, attempted introspection would be semantically lossy]
    - [cudaErrorSymbolNotFound, named symbol not found]
    - [cudaErrorIllegalAddress, an illegal memory access was encountered]
    - [cudaErrorLaunchOutOfResources, too many resources requested for launch]
    - [cudaErrorLaunchIncompatibleTexturing, launch uses incompatible texturing mode]
    - [cudaErrorPeerAccessAlreadyEnabled, peer access is already enabled]
    - [cudaErrorPeerAccessNotEnabled, peer access has not been enabled]
    - [cudaErrorSetOnActiveProcess, cannot set while device is active in this process]
    - [cudaErrorContextIsDestroyed, context is destroyed]
    - [cudaErrorAssert, device-side assert triggered]
    - [cudaErrorTooManyPeers, peer mapping resources exhausted]
    - [cudaErrorHostMemoryAlreadyRegistered, part or all of the requested memory range is already mapped]
    - [cudaErrorHostMemoryNotRegistered, pointer does not correspond to a registered memory region]
    - [cudaErrorHardwareStackError, hardware stack error]
    - [cudaErrorIllegalInstruction, an illegal instruction was encountered]
    - [cudaErrorMisalignedAddress, misaligned address]
    - [cudaErrorInvalidAddressSpace, operation not supported on global/shared address space]
    - [cudaErrorInvalidPc, invalid program counter]
    - [cudaErrorCooperativeLaunchTooLarge, too many blocks in cooperative launch]
    - [cudaErrorTensorMemoryLeak, tensor memory not completely freed]
    - [cudaErrorCompatNotSupportedOnDevice, forward compatibility was attempted on non supported HW]
    - [cudaErrorCdpNotSupported, 'is using CUDA Dynamic Parallelism, but the current configuration, like MPS, does not support it']
    - [cudaErrorCdpVersionMismatch, unsupported interaction between different versions of CUDA Dynamic Parallelism]
    - [cudaErrorStreamCaptureUnsupported, operation not permitted when stream is capturing]
    - [cudaErrorStreamCaptureInvalidated, operation failed due to a previous error during capture]
    - [cudaErrorStreamCaptureMerge, operation would result in a merge of separate capture sequences]
    - [cudaErrorStreamCaptureUnmatched, capture was not ended in the same stream as it began]
    - [cudaErrorStreamCaptureUnjoined, capturing stream has unjoined work]
    - [cudaErrorStreamCaptureIsolation, dependency created on uncaptured work in another stream]
    - [cudaErrorStreamCaptureImplicit, operation would make the legacy stream depend on a capturing blocking stream]
    - [cudaErrorCapturedEvent, operation not permitted on an event last recorded in a capturing stream]
    - [cudaErrorStreamCaptureWrongThread, attempt to terminate a thread-local capture sequence from another thread]
    - [cudaErrorGraphExecUpdateFailure, the graph update was not performed because it included changes which violated constraints specific to instantiated graph update]
    - [cudaErrorInvalidClusterSize, a kernel launch error has occurred due to cluster misconfiguration]
    - [cudaErrorFunctionNotLoaded, the function handle is not loaded when calling an API that requires a loaded function]
    - [cudaErrorInvalidResourceType, one or more resources passed in are not valid resource types for the operation]
    - [cudaErrorInvalidResourceConfiguration, one or more resources are insufficient or non-applicable for the operation]
    - [cudaErrorStreamDetached, API call not permitted since the green context associated with the stream has been destroyed]
    - [cudaErrorGraphRecaptureFailure, recapturing to the source graph failed and had to be terminated]
  either:
    - [cudaErrorInitializationError, initialization error]
    - [cudaErrorCudartUnloading, driver shutting down]
    - [cudaErrorMapBufferObjectFailed, mapping of buffer object failed]
    - [cudaErrorUnmapBufferObjectFailed, unmapping of buffer object failed]
    - [cudaErrorContained, Invalid access of peer GPU memory over nvlink or a hardware error]
    - [cudaErrorSharedObjectInitFailed, shared object initialization failed]
    - [cudaErrorOperatingSystem, OS call failed or operation not supported on this OS]
    - [cudaErrorNotReady, device not ready]
    - [cudaErrorLaunchTimeout, the launch timed out and was terminated]
    - [cudaErrorLaunchFailure, unspecified launch failure]
    - [cudaErrorNotPermitted, operation not permitted]
    - [cudaErrorNotSupported, operation not supported]
    - [cudaErrorTimeout, wait operation timed out]
    - [cudaErrorExternalDevice, an async error has occured in external entity outside of CUDA]
    - [cudaErrorUnknown, unknown error]
    - [cudaErrorApiFailureBase, api failure base]

driver:
  forms:
    - "RuntimeError: the call returned {}"
  infra:
    [CUDA_ERROR_DEVICE_UNAVAILABLE, CUDA_ERROR_NO_DEVICE, CUDA_ERROR_DEVICE_NOT_LICENSED,
     CUDA_ERROR_ECC_UNCORRECTABLE, CUDA_ERROR_NVLINK_UNCORRECTABLE, CUDA_ERROR_SYSTEM_NOT_READY,
     CUDA_ERROR_MPS_CONNECTION_FAILED, CUDA_ERROR_MPS_RPC_FAILURE, CUDA_ERROR_MPS_SERVER_NOT_READY,
     CUDA_ERROR_MPS_MAX_CLIENTS_REACHED, CUDA_ERROR_MPS_MAX_CONNECTIONS_REACHED,
     CUDA_ERROR_MPS_CLIENT_TERMINATED, CUDA_ERROR_FABRIC_NOT_READY]
  code:
    [CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_OUT_OF_MEMORY, CUDA_ERROR_PROFILER_DISABLED,
     CUDA_ERROR_PROFILER_NOT_INITIALIZED, CUDA_ERROR_PROFILER_ALREADY_STARTED,
     CUDA_ERROR_PROFILER_ALREADY_STOPPED, CUDA_ERROR_STUB_LIBRARY,
     CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER, CUDA_ERROR_INVALID_DEVICE, CUDA_ERROR_INVALID_IMAGE,
     CUDA_ERROR_INVALID_CONTEXT, CUDA_ERROR_CONTEXT_ALREADY_CURRENT, CUDA_ERROR_ARRAY_IS_MAPPED,
     CUDA_ERROR_ALREADY_MAPPED, CUDA_ERROR_NO_BINARY_FOR_GPU, CUDA_ERROR_ALREADY_ACQUIRED,
     CUDA_ERROR_NOT_MAPPED, CUDA_ERROR_NOT_MAPPED_AS_ARRAY, CUDA_ERROR_NOT_MAPPED_AS_POINTER,
     CUDA_ERROR_UNSUPPORTED_LIMIT, CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, CUDA_ERROR_INVALID_PTX,
     CUDA_ERROR_INVALID_GRAPHICS_CONTEXT, CUDA_ERROR_JIT_COMPILER_NOT_FOUND,
     CUDA_ERROR_UNSUPPORTED_PTX_VERSION, CUDA_ERROR_JIT_COMPILATION_DISABLED,
     CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY, CUDA_ERROR_UNSUPPORTED_DEVSIDE_SYNC,
     CUDA_ERROR_INSUFFICIENT_LOADER_VERSION, CUDA_ERROR_INVALID_SOURCE, CUDA_ERROR_FILE_NOT_FOUND,
     CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND, CUDA_ERROR_INVALID_HANDLE, CUDA_ERROR_ILLEGAL_STATE,
     CUDA_ERROR_LOSSY_QUERY, CUDA_ERROR_NOT_FOUND, CUDA_ERROR_ILLEGAL_ADDRESS,
     CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING,
     CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, CUDA_ERROR_PEER_ACCESS_NOT_ENABLED,
     CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE, CUDA_ERROR_CONTEXT_IS_DESTROYED, CUDA_ERROR_ASSERT,
     CUDA_ERROR_TOO_MANY_PEERS, CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED,
     CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, CUDA_ERROR_HARDWARE_STACK_ERROR,
     CUDA_ERROR_ILLEGAL_INSTRUCTION, CUDA_ERROR_MISALIGNED_ADDRESS,
     CUDA_ERROR_INVALID_ADDRESS_SPACE, CUDA_ERROR_INVALID_PC,
     CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, CUDA_ERROR_TENSOR_MEMORY_LEAK,
     CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE, CUDA_ERROR_CDP_NOT_SUPPORTED,
     CUDA_ERROR_CDP_VERSION_MISMATCH, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
     CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, CUDA_ERROR_STREAM_CAPTURE_MERGE,
     CUDA_ERROR_STREAM_CAPTURE_UNMATCHED, CUDA_ERROR_STREAM_CAPTURE_UNJOINED,
     CUDA_ERROR_STREAM_CAPTURE_ISOLATION, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
     CUDA_ERROR_CAPTURED_EVENT, CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD,
     CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE, CUDA_ERROR_INVALID_CLUSTER_SIZE,
     CUDA_ERROR_FUNCTION_NOT_LOADED, CUDA_ERROR_INVALID_RESOURCE_TYPE,
     CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION, CUDA_ERROR_STREAM_DETACHED,
     CUDA_ERROR_GRAPH_RECAPTURE_FAILURE]
  either:
    [CUDA_ERROR_NOT_INITIALIZED, CUDA_ERROR_DEINITIALIZED, CUDA_ERROR_MULTICAST_RESOURCE_FULL,
     CUDA_ERROR_MAP_FAILED, CUDA_ERROR_UNMAP_FAILED, CUDA_ERROR_CONTEXT_ALREADY_IN_USE,
     CUDA_ERROR_CONTAINED, CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, CUDA_ERROR_OPERATING_SYSTEM,
     CUDA_ERROR_NOT_READY, CUDA_ERROR_LAUNCH_TIMEOUT, CUDA_ERROR_LAUNCH_FAILED,
     CUDA_ERROR_NOT_PERMITTED, CUDA_ERROR_NOT_SUPPORTED, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH,
     CUDA_ERROR_TIMEOUT, CUDA_ERROR_EXTERNAL_DEVICE, CUDA_ERROR_KEY_ROTATION, CUDA_ERROR_UNKNOWN]
