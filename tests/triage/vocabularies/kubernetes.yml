# Kubernetes' pkg/kubelet: events/event.go (008b3652), images/types.go (0b1a7574),
# container/sync_result.go (012fd320) and lifecycle/predicate.go (0080b770), less the reasons that
# report success. The other reasons and messages are from copies of its sources and manual, of
# unknown version.

events:
  forms:
    - "  Warning  {}  2m  kubelet  see the pod"
  infra:
    [Preempting, FailedKillPod, FailedCreatePodContainer, NetworkNotReady, NodeNotReady,
     KubeletSetupFailed, FailedAttachVolume, FailedMapVolume, VolumeResizeFailed,
     FileSystemResizeFailed, Rebooted, Shutdown, FailedCreatePodSandBox, FailedPodSandBoxStatus,
     FailedPrepareDynamicResources, FreeDiskSpaceFailed, InspectFailed]
  code:
    [ErrImageNeverPull, FailedValidation, FailedPostStartHook]
  either:
    [Failed, Killing, BackOff, ExceededGracePeriod, ResizeDeferred, ResizeInfeasible, ResizeError,
     FailedNodeDeclaredFeaturesCheck, NodeNotSchedulable, FailedMount, AlreadyMountedVolume,
     SandboxChanged, FailedMountOnFilesystemMismatch, PossibleMemoryBackedVolumesOnDisk, CgroupV1,
     InvalidImageID, Unhealthy, ProbeWarning, FailedSync, FailedScheduling, ContainerGCFailed,
     ImageGCFailed, FailedNodeAllocatableEnforcement, InvalidDiskCapacity, FailedPreStopHook]

pods and containers:
  forms:
    - "      Reason:       {}"
    - "job-1   0/1   {}   0   2m"
  infra:
    [ImageInspectError, RegistryUnavailable, CreatePodSandboxError, KillPodSandboxError,
     KillContainerError, RemoveContainerError, PrepareDynamicResourcesError, InvalidNodeInfo,
     UnexpectedAdmissionError, OutOfcpu, OutOfmemory, OutOfephemeral-storage, OutOfpods, Evicted,
     NodeLost, NodeShutdown, ContainerStatusUnknown, PreemptionByScheduler, DeletionByTaintManager,
     EvictionByEvictionAPI, DeletionByPodGC, TerminationByKubelet]
  code:
    [ErrImageNeverPull, InvalidImageName, SecurityProfileRejected, CreateContainerConfigError,
     PostStartHookError, OOMKilled, PodOSSelectorNodeLabelDoesNotMatch, PodOSNotSupported,
     InitContainerRestartPolicyForbidden, SupplementalGroupsPolicyNotSupported]
  either:
    [ImagePullBackOff, ErrImagePull, ErrSecurityProfilePull, SignatureValidationFailed,
     CrashLoopBackOff, RunContainerError, CreateContainerError, ConfigPodSandboxError,
     ResizePodInPlaceError, PreCreateHookError, PreStartHookError, UnknownReason,
     UnexpectedPredicateFailureType]

evictions:
  forms:
    - "Reason:   Evicted\nMessage:  {}"
  infra:
    - 'The node was low on resource: memory.'
  code:
    - Pod ephemeral local storage usage exceeds the total limit of containers 1Gi.
    - Container job exceeded its local ephemeral storage limit "1Gi".
    - Usage of EmptyDir volume "cache" exceeds the limit "1Gi".

scheduler:
  forms:
    - "  Warning  FailedScheduling  2m  default-scheduler  0/3 nodes are available: 3 {}."
  infra:
    - Insufficient nvidia.com/gpu
    - Too many pods
    - node(s) were unschedulable
    - 'node(s) had taint {node.kubernetes.io/not-ready: }, that the pod didn''t tolerate'
  either:
    - node(s) didn't match Pod's node affinity/selector
    - 'node(s) had taint {dedicated: a}, that the pod didn''t tolerate'
