# hip_error.cpp of HIP 6.3 (ROCm/clr f9f995c6d), and hsa_status_string in hsa.cpp of ROCR-Runtime
# 1.14.0, less the extensions' statuses. hipErrorContextAlreadyInUse is left out, as CUDA's is.

HIP:
  forms:
    - "RuntimeError: HIP error: {1}"
    - "RuntimeError: the call returned {0}"
  infra:
    - [hipErrorNoDevice, no ROCm-capable device is detected]
    - [hipErrorECCNotCorrectable, uncorrectable ECC error encountered]
  code:
    - [hipErrorInvalidValue, invalid argument]
    - [hipErrorOutOfMemory, out of memory]
    - [hipErrorProfilerDisabled, profiler disabled while using external profiling tool]
    - [hipErrorProfilerNotInitialized, profiler is not initialized]
    - [hipErrorProfilerAlreadyStarted, profiler already started]
    - [hipErrorProfilerAlreadyStopped, profiler already stopped]
    - [hipErrorInvalidConfiguration, invalid configuration argument]
    - [hipErrorInvalidPitchValue, invalid pitch argument]
    - [hipErrorInvalidSymbol, invalid device symbol]
    - [hipErrorInvalidDevicePointer, invalid device pointer]
    - [hipErrorInvalidMemcpyDirection, invalid copy direction for memcpy]
    - [hipErrorInsufficientDriver, driver version is insufficient for runtime version]
    - [hipErrorMissingConfiguration, __global__ function call is not configured]
    - [hipErrorPriorLaunchFailure, unspecified launch failure in prior launch]
    - [hipErrorInvalidDeviceFunction, invalid device function]
    - [hipErrorInvalidDevice, invalid device ordinal]
    - [hipErrorInvalidImage, device kernel image is invalid]
    - [hipErrorInvalidContext, invalid device context]
    - [hipErrorContextAlreadyCurrent, context is already current context]
    - [hipErrorArrayIsMapped, array is mapped]
    - [hipErrorAlreadyMapped, resource already mapped]
    - [hipErrorNoBinaryForGpu, no kernel image is available for execution on the device]
    - [hipErrorAlreadyAcquired, resource already acquired]
    - [hipErrorNotMapped, resource not mapped]
    - [hipErrorNotMappedAsArray, resource not mapped as array]
    - [hipErrorNotMappedAsPointer, resource not mapped as pointer]
    - [hipErrorUnsupportedLimit, limit is not supported on this architecture]
    - [hipErrorPeerAccessUnsupported, peer access is not supported between these two devices]
    - [hipErrorInvalidKernelFile, invalid kernel file]
    - [hipErrorInvalidGraphicsContext, invalid OpenGL or DirectX context]
    - [hipErrorInvalidSource, device kernel image is invalid]
    - [hipErrorFileNotFound, file not found]
    - [hipErrorSharedObjectSymbolNotFound, shared object symbol not found]
    - [hipErrorInvalidHandle, invalid resource handle]
    - [hipErrorIllegalState, the operation cannot be performed in the present state]
    - [hipErrorNotFound, named symbol not found]
    - [hipErrorIllegalAddress, an illegal memory access was encountered]
    - [hipErrorLaunchOutOfResources, too many resources requested for launch]
    - [hipErrorPeerAccessAlreadyEnabled, peer access is already enabled]
    - [hipErrorPeerAccessNotEnabled, peer access has not been enabled]
    - [hipErrorSetOnActiveProcess, cannot set while device is active in this process]
    - [hipErrorContextIsDestroyed, context is destroyed]
    - [hipErrorAssert, device-side assert triggered]
    - [hipErrorHostMemoryAlreadyRegistered, part or all of the requested memory range is already mapped]
    - [hipErrorHostMemoryNotRegistered, pointer does not correspond to a registered memory region]
    - [hipErrorCooperativeLaunchTooLarge, too many blocks in cooperative launch]
    - [hipErrorStreamCaptureUnsupported, operation not permitted when stream is capturing]
    - [hipErrorStreamCaptureInvalidated, operation failed due to a previous error during capture]
    - [hipErrorStreamCaptureMerge, operation would result in a merge of separate capture sequences]
    - [hipErrorStreamCaptureUnmatched, capture was not ended in the same stream as it began]
    - [hipErrorStreamCaptureUnjoined, capturing stream has unjoined work]
    - [hipErrorStreamCaptureIsolation, dependency created on uncaptured work in another stream]
    - [hipErrorStreamCaptureImplicit, operation would make the legacy stream depend on a capturing blocking stream]
    - [hipErrorCapturedEvent, operation not permitted on an event last recorded in a capturing stream]
    - [hipErrorStreamCaptureWrongThread, attempt to terminate a thread-local capture sequence from another thread]
    - [hipErrorGraphExecUpdateFailure, the graph update was not performed because it included changes which violated constraints specific to instantiated graph update]
  either:
    - [hipErrorNotInitialized, initialization error]
    - [hipErrorDeinitialized, driver shutting down]
    - [hipErrorMapFailed, mapping of buffer object failed]
    - [hipErrorUnmapFailed, unmapping of buffer object failed]
    - [hipErrorSharedObjectInitFailed, shared object initialization failed]
    - [hipErrorOperatingSystem, OS call failed or operation not supported on this OS]
    - [hipErrorNotReady, device not ready]
    - [hipErrorLaunchTimeOut, the launch timed out and was terminated]
    - [hipErrorLaunchFailure, unspecified launch failure]
    - [hipErrorNotSupported, operation not supported]
    - [hipErrorRuntimeMemory, runtime memory call returned error]
    - [hipErrorRuntimeOther, runtime call other than memory returned error]
    - [hipErrorUnknown, unknown error]

HSA:
  forms:
    - ":0:rocdevice.cpp :2984: 81 us: Callback: Queue 0x7f00 aborting with error : {}: code: 0x1"
  code:
    [HSA_STATUS_ERROR_INVALID_ARGUMENT, HSA_STATUS_ERROR_INVALID_QUEUE_CREATION,
     HSA_STATUS_ERROR_INVALID_ALLOCATION, HSA_STATUS_ERROR_INVALID_AGENT,
     HSA_STATUS_ERROR_INVALID_REGION, HSA_STATUS_ERROR_INVALID_SIGNAL,
     HSA_STATUS_ERROR_INVALID_QUEUE, HSA_STATUS_ERROR_INVALID_PACKET_FORMAT,
     HSA_STATUS_ERROR_NOT_INITIALIZED, HSA_STATUS_ERROR_REFCOUNT_OVERFLOW,
     HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS, HSA_STATUS_ERROR_INVALID_INDEX,
     HSA_STATUS_ERROR_INVALID_ISA, HSA_STATUS_ERROR_INVALID_ISA_NAME,
     HSA_STATUS_ERROR_INVALID_CODE_OBJECT, HSA_STATUS_ERROR_INVALID_EXECUTABLE,
     HSA_STATUS_ERROR_FROZEN_EXECUTABLE, HSA_STATUS_ERROR_INVALID_SYMBOL_NAME,
     HSA_STATUS_ERROR_VARIABLE_ALREADY_DEFINED, HSA_STATUS_ERROR_VARIABLE_UNDEFINED,
     HSA_STATUS_ERROR_INVALID_CODE_SYMBOL, HSA_STATUS_ERROR_INVALID_EXECUTABLE_SYMBOL,
     HSA_STATUS_ERROR_INVALID_FILE, HSA_STATUS_ERROR_INVALID_CODE_OBJECT_READER,
     HSA_STATUS_ERROR_INVALID_CACHE, HSA_STATUS_ERROR_INVALID_WAVEFRONT,
     HSA_STATUS_ERROR_INVALID_SIGNAL_GROUP, HSA_STATUS_ERROR_INVALID_RUNTIME_STATE,
     HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION, HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION,
     HSA_STATUS_ERROR_MEMORY_FAULT, HSA_STATUS_ERROR_INVALID_MEMORY_POOL,
     HSA_STATUS_ERROR_OUT_OF_REGISTERS]
  either:
    [HSA_STATUS_ERROR, HSA_STATUS_ERROR_OUT_OF_RESOURCES, HSA_STATUS_ERROR_RESOURCE_FREE,
     HSA_STATUS_ERROR_EXCEPTION, HSA_STATUS_ERROR_FATAL]
