# NVMLError in pynvml.py of nvidia-ml-py 13.620.70: the constant, its class and its message.
# NVML_ERROR_UNKNOWN is left out: it names no side, yet is taken for a fault of the node.

returns:
  forms:
    - "pynvml.{1}: {2}"
    - "ERROR: the call returned {0}"
  infra:
    - [NVML_ERROR_INSUFFICIENT_POWER, NVMLError_InsufficientPower, Insufficient External Power]
    - [NVML_ERROR_DRIVER_NOT_LOADED, NVMLError_DriverNotLoaded, Driver Not Loaded]
    - [NVML_ERROR_TIMEOUT, NVMLError_Timeout, Timeout]
    - [NVML_ERROR_IRQ_ISSUE, NVMLError_IrqIssue, Interrupt Request Issue]
    - [NVML_ERROR_CORRUPTED_INFOROM, NVMLError_CorruptedInforom, Corrupted infoROM]
    - [NVML_ERROR_GPU_IS_LOST, NVMLError_GpuIsLost, GPU is lost]
    - [NVML_ERROR_RESET_REQUIRED, NVMLError_ResetRequired, GPU requires restart]
    - [NVML_ERROR_OPERATING_SYSTEM, NVMLError_OperatingSystem, Generic operating system error]
    - [NVML_ERROR_LIB_RM_VERSION_MISMATCH, NVMLError_LibRmVersionMismatch, RM has detected an NVML/RM version mismatch.]
  code:
    - [NVML_ERROR_UNINITIALIZED, NVMLError_Uninitialized, Uninitialized]
    - [NVML_ERROR_INVALID_ARGUMENT, NVMLError_InvalidArgument, Invalid Argument]
    - [NVML_ERROR_ALREADY_INITIALIZED, NVMLError_AlreadyInitialized, Already Initialized]
    - [NVML_ERROR_INSUFFICIENT_SIZE, NVMLError_InsufficientSize, Insufficient Size]
    - [NVML_ERROR_FUNCTION_NOT_FOUND, NVMLError_FunctionNotFound, Function Not Found]
    - [NVML_ERROR_ARGUMENT_VERSION_MISMATCH, NVMLError_ArgumentVersionMismatch, NVML Error with code 25]
    - [NVML_ERROR_DEPRECATED, NVMLError_Deprecated, NVML Error with code 26]
  either:
    - [NVML_ERROR_NOT_SUPPORTED, NVMLError_NotSupported, Not Supported]
    - [NVML_ERROR_NO_PERMISSION, NVMLError_NoPermission, Insufficient Permissions]
    - [NVML_ERROR_NOT_FOUND, NVMLError_NotFound, Not Found]
    - [NVML_ERROR_LIBRARY_NOT_FOUND, NVMLError_LibraryNotFound, NVML Shared Library Not Found]
    - [NVML_ERROR_IN_USE, NVMLError_InUse, NVML Error with code 19]
    - [NVML_ERROR_MEMORY, NVMLError_Memory, Insufficient Memory]
    - [NVML_ERROR_NO_DATA, NVMLError_NoData, NVML Error with code 21]
    - [NVML_ERROR_VGPU_ECC_NOT_SUPPORTED, NVMLError_VgpuEccNotSupported, NVML Error with code 22]
    - [NVML_ERROR_INSUFFICIENT_RESOURCES, NVMLError_InsufficientResources, NVML Error with code 23]
    - [NVML_ERROR_FREQ_NOT_SUPPORTED, NVMLError_FreqNotSupported, NVML Error with code 24]
    - [NVML_ERROR_NOT_READY, NVMLError_NotReady, NVML Error with code 27]
    - [NVML_ERROR_GPU_NOT_FOUND, NVMLError_GpuNotFound, NVML Error with code 28]
    - [NVML_ERROR_INVALID_STATE, NVMLError_InvalidState, NVML Error with code 29]
    - [NVML_ERROR_RESET_TYPE_NOT_SUPPORTED, NVMLError_ResetTypeNotSupported, NVML Error with code 30]
