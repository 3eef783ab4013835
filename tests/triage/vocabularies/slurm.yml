# slurm_errno.c, job_state_reason.c and job_state_string of Slurm 26.11 (284c3b95f0). Errors that
# submitting or running a job cannot give, such as those of scontrol, sacctmgr and slurmrestd, are
# left out. So is ESLURM_ALREADY_DONE, which names no side but is taken for a lost allocation.

submission:
  forms:
    - "srun: error: Unable to allocate resources: {}"
    - "sbatch: error: Batch job submission failed: {}"
  infra:
    - Unexpected message received
    - Communication connection failure
    - Message send failure
    - Message receive failure
    - Communication shutdown failure
    - Incompatible versions of client and server code
    - I/O stream version number error
    - Protocol authentication error
    - Insane message length
    - Plugin initialization failed
    - 'Can''t find an address, check slurm.conf'
    - Unexpected missing socket error
    - Unable to process incoming file descriptor
    - Unable to process outgoing file descriptor
    - Unable to process incoming and outgoing file descriptors
    - Connection rejected by handler
    - Connection forced closed by quiesce timeout
    - Connection timed out establishing
    - Connection timed out writing
    - Connection timed out reading
    - 'Kernel reported delayed socket error after successful write(), client side likely closed'
    - Process is shutting down and closing all communications
    - Unable to contact slurm controller (connect failure)
    - Unable to contact slurm controller (send failure)
    - Unable to contact slurm controller (receive failure)
    - Unable to contact slurm controller (shutdown failure)
    - 'Rate limit exceeded, please retry momentarily'
    - 'Rate limit exceeded, please retry later'
    - Access/permission denied
    - User's group not permitted to use this partition
    - MaxJobCount limit reached
    - Invalid user id
    - 'Immediate execution impossible, insufficient priority'
    - Requested partition configuration not available now
    - Requested nodes are busy
    - I/O error writing script/environment to file
    - Error configuring interconnect
    - Error generating job credential
    - Slurm backup controller in standby mode
    - 'Immediate execution impossible, resources too fragmented for allocation'
    - Requested operation is presently disabled
    - Licenses currently unavailable
    - Invalid account or account/partition combination specified
    - Invalid qos specification
    - Invalid wckey specification
    - Access denied to requested reservation
    - Requested reservation is invalid
    - Requested reservation not usable now
    - Required ports are in use
    - PrologSlurmctld is still running
    - 'Required node not available (down, drained or reserved)'
    - Required partition not available (inactive or drain)
    - Requested account has breached requested QOS usage threshold
    - Job can not start immediately
    - 'Slurm internal error, contact system administrator'
    - Burst Buffer permission denied
    - Waiting for burst buffer
    - Partition in DOWN state
    - System submissions disabled
    - Job can not start due to maintenance reservation.
    - Reboot already in progress
    - Immediate execution impossible. Individual job submission scheduling attempts deferred
    - 'Controller is in standby mode, try a different controller'
    - Unable to resolve group ID to group name
    - Unable to resolve user ID to user name
    - Invalid or unknown association
    - Max powered up nodes reached
    - Required nodes lack available resources
    - Header lengths are longer than data received
    - Socket timed out on send/recv operation
    - Zero Bytes were transmitted or received
    - Invalid authentication credential
    - Authentication credential expired
    - Cannot unpack credential
    - Token Generation failed.
    - Rejecting authentication of user nobody or group nobody
    - Unable to query kernel for socket peer credential
    - Unable to connect to database
    - Database connection reference is invalid
    - There is something internally wrong with the SQL needed for this. Please consult the slurmdbd log for more info.
    - Lua script loading failed due to invalid syntax
    - Plugin has invalid format or unable to be loaded
    - Plugin missing required symbol or function
    - Required plugin type not loaded or initialized
    - Plugin file not found
    - Plugin access denied
    - Dlopen of plugin file failed
    - Plugin init() callback failed
    - Plugin name/type/version symbol missing
    - Incompatible plugin version
  code:
    - Invalid MPI plugin name
    - Invalid partition name specified
    - No partition specified or system default partition
    - Requested nodes not in this partition
    - More processors requested than permitted
    - Node count specification invalid
    - Job size specification needs to be provided
    - Job script not specified
    - 'Pathname of a file, directory or other parameter too long'
    - Requested node configuration is not available
    - Invalid node name specified
    - Task distribution specification invalid
    - Task count specification invalid
    - Invalid feature specification
    - Job dependency problem
    - Invalid license specification
    - Requested time limit is invalid (missing or exceeds some limit)
    - Invalid time specified
    - Requires more ports than can be reserved
    - Job cannot be submitted without the current working directory specified.
    - CPU count specification invalid
    - Circular job dependency
    - Invalid generic resource (gres) specification
    - Invalid job array specification
    - Burst Buffer resource limit exceeded
    - Burst Buffer request invalid
    - Invalid mcs_label specified
    - Duplicate generic resource (gres) specification
    - Job --batch option is invalid or not a subset of --constraint
    - Invalid Trackable RESource (TRES) specification
    - Invalid GRES specification (with and without type identification)
    - Multiple KNL NUMA and/or MCDRAM constraints require use of a heterogeneous job
    - Requested GRES option unsupported by configured SelectType plugin
    - Invalid --nice value
    - Invalid time-min specification (exceeds job's time or other limits)
    - Multiple partition job request not supported when a partition is set in the association
    - Invalid preferred feature specification
    - Invalid container id specified
    - 'Invalid QOS specification, relative QOS can only be used in a single partition per cluster.'
    - Invalid extra constraints specification
    - Requested topology configuration is not available
    - Invalid configuration for external job
    - Required nodes do not fit topology
    - Invalid accounting frequency requested
    - Invalid cluster feature specification
    - Invalid cluster name
    - 'Time limit specification required, but not provided'
  either:
    - Unspecified error
    - Duplicate job id
    - Requested operation not supported on this system
    - Only batch jobs are accepted or processed
    - 'Job is in held state, pending scheduler release'
    - 'Job violates accounting/QOS policy (job submit limit, user''s size and/or time limits)'
    - Job steps can not be run on this cluster
    - X11 forwarding not available
    - Environment is missing in job
    - 'RestrictedCoresPerGPU: Not enough unique cores per GPU'
    - 'RestrictedCoresPerGPU: Missing core topology for GPUs'
    - 'RestrictedCoresPerGPU: No GPUs configured on node'
    - Preemption is required but is disabled on this system
    - No suitable topology unit found
    - No suitable topology unit found for segment
    - Insufficient resources in topology unit
    - Weight-based selection could not satisfy request within topology unit
    - Exceeded maximum node limit during topology allocation
    - No available nodes in topology
    - No eligible clusters for federated job
    - Lua function execution failed for unknown reasons
    - Lua function execution failed due to runtime error
    - Lua function execution failed due to memory allocation failure. Either not enough memory for Lua script's variables or memory allocation request for a variable was way too large.
    - Lua function execution failed due to unknown failure in Lua's garbage collector

steps:
  forms:
    - "srun: error: Unable to create step for job 7: {}"
  infra:
    - Job killed due node failure
    - Too many job steps on node
  code:
    - Memory required by task is not available
    - Step limit reached for this job
    - Cannot request more threads per core than the job allocation
    - Insufficient GRES available in allocation
    - Job killed due hitting max wall clock limit
  either:
    - MPI plugin's pre-launch setup failed
    - 'Job is current suspended, requested operation disabled'
    - Duplicate job step id

launch:
  forms:
    - "srun: error: Task launch for StepId=7.0 failed on node n1: {}"
  infra:
    - 'Spank plugin failure, node failed'
    - Kill task failed
    - Invalid job credential
    - Job credential revoked
    - Job credential expired
    - Job credential replayed
    - Slurmd could not create a batch directory or file
    - Slurmd could not set up environment for batch job
    - Slurmd could not set UID or GID
    - Slurmd could not execve job
    - Slurmd could not connect IO
    - Job prolog failed
    - Job epilog failed
    - Container runtime not configured or invalid
    - Unable to proxy slurmstepd message
  code:
    - Unable to satisfy cpu bind request
    - Unable to layout tasks on given cpus
  either:
    - 'Spank plugin failure, job failed'
    - Job step already exists
    - Unix socket name exceeded maximum length

limits:
  forms:
    - "sbatch: error: {}\nsbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)"
  infra:
    [QOSGrpCPUMinutesLimit, QOSGrpJobsLimit, QOSGrpSubmitJobsLimit, QOSGrpWallLimit,
     QOSMaxJobsPerUserLimit, QOSMaxSubmitJobPerUserLimit, AssocGrpCPUMinutesLimit,
     AssocGrpJobsLimit, AssocGrpSubmitJobsLimit, AssocGrpWallLimit, AssocMaxJobsLimit,
     AssocMaxSubmitJobLimit, AssocGrpUnknownMinutes, AssocGrpMemMinutes, AssocGrpNodeMinutes,
     AssocGrpEnergyMinutes, AssocGrpGRESMinutes, AssocGrpLicenseMinutes, AssocGrpBBMinutes,
     QOSGrpUnknownMinutes, QOSGrpMemoryMinutes, QOSGrpNodeMinutes, QOSGrpEnergyMinutes,
     QOSGrpGRESMinutes, QOSGrpLicenseMinutes, QOSGrpBBMinutes, MaxJobsPerAccount,
     MaxSubmitJobsPerAccount, AssocGrpBillingMinutes, QOSGrpBillingMinutes]
  code:
    [QOSMaxCpuPerJobLimit, QOSMaxCpuMinutesPerJobLimit, QOSMaxNodePerJobLimit,
     QOSMaxWallDurationPerJobLimit, QOSMinCpuNotSatisfied, AssocMaxCpuPerJobLimit,
     AssocMaxCpuMinutesPerJobLimit, AssocMaxNodePerJobLimit, AssocMaxWallDurationPerJobLimit,
     AssocMaxUnknownPerJob, AssocMaxUnknownPerNode, AssocMaxUnknownMinutesPerJob,
     AssocMaxCpuPerNode, AssocMaxMemPerJob, AssocMaxMemPerNode, AssocMaxMemMinutesPerJob,
     AssocMaxNodeMinutesPerJob, AssocMaxEnergyPerJob, AssocMaxEnergyPerNode,
     AssocMaxEnergyMinutesPerJob, AssocMaxGRESPerJob, AssocMaxGRESPerNode,
     AssocMaxGRESMinutesPerJob, AssocMaxLicensePerJob, AssocMaxLicenseMinutesPerJob,
     AssocMaxBBPerJob, AssocMaxBBPerNode, AssocMaxBBMinutesPerJob, QOSMaxUnknownPerJob,
     QOSMaxUnknownPerNode, QOSMaxUnknownMinutesPerJob, QOSMinUnknown, QOSMaxCpuPerNode,
     QOSMaxMemoryPerJob, QOSMaxMemoryPerNode, QOSMaxMemoryMinutesPerJob, QOSMinMemory,
     QOSMaxNodeMinutesPerJob, QOSMinNode, QOSMaxEnergyPerJob, QOSMaxEnergyPerNode,
     QOSMaxEnergyMinutesPerJob, QOSMinEnergy, QOSMaxGRESPerJob, QOSMaxGRESPerNode,
     QOSMaxGRESMinutesPerJob, QOSMinGRES, QOSMaxLicensePerJob, QOSMaxLicenseMinutesPerJob,
     QOSMinLicense, QOSMaxBBPerJob, QOSMaxBBPerNode, QOSMinBB, AssocMaxBillingPerJob,
     AssocMaxBillingPerNode, AssocMaxBillingMinutesPerJob, QOSMaxBillingPerJob,
     QOSMaxBillingPerNode, QOSMaxBillingMinutesPerJob, QOSMinBilling]
  either:
    [QOSGrpCpuLimit, QOSGrpCPURunMinutesLimit, QOSGrpMemLimit, QOSGrpNodeLimit,
     QOSMaxCpuPerUserLimit, QOSMaxNodePerUserLimit, AssocGrpCpuLimit, AssocGrpCPURunMinutesLimit,
     AssocGrpMemLimit, AssocGrpNodeLimit, AssocGrpUnknown, AssocGrpUnknownRunMinutes,
     AssocGrpMemRunMinutes, AssocGrpNodeRunMinutes, AssocGrpEnergy, AssocGrpEnergyRunMinutes,
     AssocGrpGRES, AssocGrpGRESRunMinutes, AssocGrpLicense, AssocGrpLicenseRunMinutes, AssocGrpBB,
     AssocGrpBBRunMinutes, QOSGrpUnknown, QOSGrpUnknownRunMinutes, QOSMaxUnknownPerUser,
     QOSGrpMemoryRunMinutes, QOSMaxMemoryPerUser, QOSGrpNodeRunMinutes, QOSGrpEnergy,
     QOSGrpEnergyRunMinutes, QOSMaxEnergyPerUser, QOSGrpGRES, QOSGrpGRESRunMinutes,
     QOSMaxGRESPerUser, QOSGrpLicense, QOSGrpLicenseRunMinutes, QOSMaxLicensePerUser, QOSGrpBB,
     QOSGrpBBRunMinutes, QOSMaxBBPerUser, MaxBBPerAccount, MaxCpuPerAccount, MaxEnergyPerAccount,
     MaxGRESPerAccount, MaxNodePerAccount, MaxLicensePerAccount, MaxMemoryPerAccount,
     MaxUnknownPerAccount, AssocGrpBilling, AssocGrpBillingRunMinutes, QOSGrpBilling,
     QOSGrpBillingRunMinutes, QOSMaxBillingPerUser, MaxBillingPerAccount, MaxBBRunMinsPerAccount,
     MaxBillingRunMinsPerAccount, MaxCpuRunMinsPerAccount, MaxEnergyRunMinsPerAccount,
     MaxGRESRunMinsPerAccount, MaxNodeRunMinsPerAccount, MaxLicenseRunMinsPerAccount,
     MaxMemoryRunMinsPerAccount, MaxUnknownRunMinsPerAccount, MaxBBRunMinsPerUser,
     MaxBillingRunMinsPerUser, MaxCpuRunMinsPerUser, MaxEnergyRunMinsPerUser, MaxGRESRunMinsPerUser,
     MaxNodeRunMinsPerUser, MaxLicenseRunMinsPerUser, MaxMemoryRunMinsPerUser,
     MaxUnknownRunMinsPerUser]

other reasons:
  forms:
    - "   JobState=FAILED Reason={} Dependency=(null)"
  infra:
    [NodeDown, PartitionDown, PartitionInactive, ReqNodeNotAvail, SystemFailure, JobLaunchFailure,
     JobHeldAdmin, ReservationDeleted]
  code:
    [BadConstraints, PartitionNodeLimit, PartitionTimeLimit, PartitionConfig, MaxMemPerLimit,
     TimeLimit, OutOfMemory]
  either:
    [None, Prolog, Priority, Dependency, Resources, JobHeldUser, NvidiaImexChannels, BeginTime,
     Licenses, AssociationJobLimit, AssociationResourceLimit, AssociationTimeLimit, Reservation,
     SchedDefer, NonZeroExitCode, RaisedSignal, InactiveLimit, InvalidAccount, InvalidQOS,
     QOSUsageThreshold, QOSJobLimit, QOSResourceLimit, QOSTimeLimit, Cleaning, QOSNotAllowed,
     AccountNotAllowed, DependencyNeverSatisfied, JobHoldMaxRequeue, JobArrayTaskLimit,
     BurstBufferResources, BurstBufferStageIn, BurstBufferOperation, DeadLine, AccountingPolicy,
     FedJobLock, ReservationInvalid, Constraints, MaxPoweredUpNodes, MpiPortsBusy]

states:
  forms:
    - "   JobState={} Reason=None Dependency=(null)"
    - "7|bench|{}|0:0"
  infra:
    [NODE_FAIL, PREEMPTED, BOOT_FAIL]
  code:
    [TIMEOUT, OUT_OF_MEMORY]
  either:
    [PENDING, RUNNING, SUSPENDED, COMPLETED, CANCELLED, FAILED, DEADLINE]
