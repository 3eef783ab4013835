# No cloud ships its codes as a table. EC2's are those of karpenter-provider-aws (pkg/errors,
# 0237bad7), Gardener's AWS provider (codes.go, 14f54ce1) and other clients; Google's are from its
# page on resource availability and from the cluster autoscaler; Azure's are from
# azure-sdk-for-go-extensions (pkg/errors).

EC2:
  forms:
    - "botocore.exceptions.ClientError: An error occurred ({}) when calling the RunInstances operation"
  infra:
    [InsufficientInstanceCapacity, InsufficientHostCapacity, InsufficientReservedInstanceCapacity,
     InsufficientCapacity, InsufficientCapacityOnOutpost, InsufficientAddressCapacity,
     InsufficientVolumeCapacity, InsufficientFreeAddressesInSubnet, UnfulfillableCapacity,
     ReservationCapacityExceeded, MaxSpotInstanceCountExceeded, MaxFleetCountExceeded,
     SpotMaxPriceTooLow, VcpuLimitExceeded, InstanceLimitExceeded, VolumeLimitExceeded,
     MaxIOPSLimitExceeded, NetworkInterfaceLimitExceeded, AddressLimitExceeded,
     RequestLimitExceeded]
  code:
    [TagLimitExceeded, VolumeIOPSLimit, InvalidParameterValue]
  either:
    [Unsupported, AttachmentLimitExceeded, PrivateIpAddressLimitExceeded]

Google Cloud:
  forms:
    - "ERROR: (gcloud.compute.instances.create) Could not fetch resource:\n - {}"
  infra:
    - ZONE_RESOURCE_POOL_EXHAUSTED
    - ZONE_RESOURCE_POOL_EXHAUSTED_WITH_DETAILS
    - RESOURCE_POOL_EXHAUSTED
    - GCE_STOCKOUT
    - GCE_QUOTA_EXCEEDED
    - IP_SPACE_EXHAUSTED
    - The zone 'projects/a/zones/b' does not have enough resources available to fulfill the request.
    - A a2-highgpu-1g VM instance with 1 nvidia-tesla-a100 accelerator(s) is currently unavailable in the us-central1-a zone.

Azure:
  forms:
    - "ERROR: ({0}) {1}"
    - "ERROR: {{\"error\": {{\"code\": \"{0}\", \"message\": \"{1}\"}}}}"
  infra:
    - [AllocationFailed, See the details.]
    - [ZonalAllocationFailed, See the details.]
    - [OverconstrainedAllocationRequest, See the details.]
    - [OverconstrainedZonalAllocationRequest, See the details.]
    - [SkuNotAvailable, See the details.]
    - [OperationNotAllowed, Operation could not be completed as it results in exceeding approved Total Regional Cores quota]
    - [OperationNotAllowed, Operation could not be completed as it results in exceeding approved LowPriorityCores quota]
    - [OperationNotAllowed, Operation could not be completed as it results in exceeding approved standardNCFamily Cores quota]
