# Faults of runners, schedulers, nodes, GPUs, fabrics and disks.

- id: runner-lost
  category: runner-lost
  verdict: infra
  patterns:
    - 'runner.* lost communication with the server|runner has received a shutdown signal'
    - 'job was not acquired by runner|hosted runner encountered an error|job was not started because it repeatedly failed'
    - 'GitHub Actions has encountered an internal error|received request to deprovision'
    - 'ChannelClosedException|RequestAbortedException|Agent went offline during the build|Backing channel .* is disconnected|AgentOfflineException'
    - 'spot instance (interruption|termination)|instance (was|has been) (preempted|reclaimed)'
    - 'Agent was removed|Agent \S+ was deleted|Cannot contact \S+: (java|hudson)|Remote call on \S+ failed|channel is already closed|Unexpected termination of the channel'
  explanation: {en: The runner went away while the job was running., zh: 任务运行期间 runner 失联。}
  next-step: {en: "Rerun. If it recurs, check that machine's memory and network.", zh: 重新运行；若再次出现，请检查该机器的内存和网络。}
  matches:
    - 'The self-hosted runner: b200_3 lost communication with the server.'
    - '##[error]The runner has received a shutdown signal.'
    - 'Agent worker-1 was deleted; cancelling node body'
    - 'The job was not acquired by Runner of type hosted even after multiple attempts'
    - 'GitHub Actions has encountered an internal error when running your job.'
    - 'hudson.remoting.ChannelClosedException: Channel is closing down'
    - 'Received a spot instance interruption notice'
  ignores: ['Current runner version: 2.330.0']

- id: no-runner
  category: no-capacity
  verdict: infra
  patterns: ['exceeded the maximum execution time while awaiting a runner']
  explanation: {en: "No runner took the job, so GitHub cancelled it.", zh: 没有 runner 接收该任务，GitHub 已将其取消。}
  next-step: {en: Rerun when a runner with its labels is free., zh: 待带有相应标签的 runner 空闲后重新运行。}
  matches: ['The job has exceeded the maximum execution time while awaiting a runner for 24h0m0s']
  ignores: ['The job has exceeded the maximum execution time of 8h0m0s']

- id: pod-lost
  category: runner-lost
  verdict: infra
  patterns:
    - 'The node was low on resource|pod .*(was |been )(evicted|preempted)|Reason: +(Evicted|NodeLost|NodeShutdown|Preempting)|\bNodeNotReady\b'
    - 'terminated in response to imminent node shutdown|TaintManagerEviction|error dialing backend'
    - '(?-i:\b(PreemptionByScheduler|DeletionByTaintManager|EvictionByEvictionAPI|DeletionByPodGC|TerminationByKubelet|ContainerStatusUnknown)\b)'
  unless: ['Cancelling deletion of Pod']
  explanation: {en: Kubernetes took the job's pod away., zh: Kubernetes 驱逐了该任务的 Pod。}
  next-step: &rerun {en: Rerun the failed jobs., zh: 重新运行失败的任务。}
  matches:
    - 'Warning Evicted: The node was low on resource: ephemeral-storage.'
    - 'Pod was terminated in response to imminent node shutdown.'
    - 'reason: PreemptionByScheduler'
  ignores:
    - 'evicted 12 blocks from the cache'
    - 'Normal  TaintManagerEviction  2m  taint-controller  Cancelling deletion of Pod ci/job-1'

- id: pod-listed-lost
  role: wrapper
  category: runner-lost
  verdict: infra
  # A list of pods or events also shows those of other jobs.
  patterns: ['(?-i:\d/\d+ +(Evicted|NodeLost|NodeShutdown)   +\d|Warning   ?(Preempting|Rebooted|Shutdown) )']
  explanation: {en: Kubernetes lists a pod or a node that went away., zh: Kubernetes 的列表显示有 Pod 或节点已失联。}
  next-step: *rerun
  matches: ['job-1   0/1   Evicted   0   2m']
  ignores: ['job-1   1/1   Running   0   2m']

- id: container-gone
  role: hint
  affects: [killed]
  category: runner-lost
  verdict: infra
  patterns:
    - 'No such container|container not found|container \S+ is not running|pods? "[^"]+" not found'
    - 'cannot exec (in|into) a (stopped|deleted|container in a completed)|container (is|was) gone'
  explanation: {en: "The job was killed from outside, and its container was gone afterwards.", zh: 任务被外部终止，随后其容器也已不存在。}
  next-step: {en: "Rerun. If it recurs, look for evictions or memory kills on the node.", zh: 重新运行；若再次出现，请检查节点上是否发生驱逐或内存不足。}
  matches:
    - 'error: unable to upgrade connection: container not found ("job")'
    - 'cannot exec in a stopped container'
  ignores: ['Stop and remove container: 3f2a']

- id: container-daemon
  category: ci-service
  verdict: infra
  patterns:
    - 'Cannot connect to the Docker daemon|error during connect: .*docker'
    - 'waiting for connection: context deadline exceeded|failed to (list workers|dial gRPC|receive status): .*(Unavailable|deadline|refused|EOF)'
    - 'no valid drivers found|(failed to|could not|cannot|unable to) (connect to|reach|bootstrap) .*(buildkit|builder)'
    - 'buildkit.*(connection refused|i/o timeout|deadline exceeded|no route to host|not reachable|is unreachable)'
    - 'failed to solve: .*(Unavailable|error reading from server: EOF|graceful_stop)|no active session for'
    - 'Unable to connect to the server: |etcdserver: (request timed out|leader changed)'
    - 'server was unable to return a response in the time allotted|server is currently unable to handle the request'
  explanation: &no-builder {en: The container daemon or remote builder did not answer., zh: 容器守护进程或远程构建器无响应。}
  next-step: &builders {en: "Rerun. If it recurs, tell whoever runs the builders.", zh: 重新运行；若再次出现，请联系构建服务的维护者。}
  matches:
    - 'ERROR: failed to build: waiting for connection: context deadline exceeded'
    - 'Cannot connect to the Docker daemon at unix:///var/run/docker.sock.'
    - 'ERROR: no valid drivers found'
    - 'buildkitd: connection refused'
    - 'ERROR: failed to solve: Unavailable: error reading from server: EOF'
    - 'Error from server: etcdserver: leader changed'
    - 'Error from server (Timeout): the server was unable to return a response in the time allotted'
  ignores: ['#1 [internal] booting buildkit']

- id: builder-unreachable
  category: ci-service
  verdict: infra
  patterns: ['error.*(context deadline exceeded|DeadlineExceeded|connection refused|i/o timeout|no route to host)']
  near: ['waiting for connection|booting buildkit|using (remote|kubernetes) driver']
  explanation: *no-builder
  next-step: *builders
  matches: ["#1 [internal] waiting for connection\n#1 ERROR: context deadline exceeded"]
  ignores: ['ERROR: context deadline exceeded']

- id: actions-service
  category: ci-service
  verdict: infra
  patterns:
    - 'Failed to download (action|archive) .http|Action .* download has timed out'
    - 'Failed to resolve action download info'
    - 'Failed to (CreateArtifact|ListArtifacts|GetSignedArtifactURL): '
    - 'Artifact download failed after \d+ retries|Upload progress stalled|Our services aren.t available right now'
    - 'The template is not valid\..*The operation was canceled'
    - 'extract archive file: \S+/_actions/'
  unless: ['\b40[049]\b|Not Found|quota|name is not valid', 'not allowed to be used in|Unable to resolve action']
  explanation: {en: A GitHub Actions service failed., zh: GitHub Actions 的服务出现故障。}
  next-step: *rerun
  matches:
    - '##[error]Failed to CreateArtifact: Unable to make request: ETIMEDOUT'
    - 'Failed to resolve action download info. Error: Service Unavailable'
    - '##[error]Unable to download artifact(s): Unable to download and extract artifact: Artifact download failed after 5 retries.'
    - 'Failed to download action ''https://ci.example.org/a/b/tarball/1''.'
    - 'The template is not valid. a.yml (Line: 3, Col: 5): The operation was canceled.'
    - 'Can''t use ''tar -xzf'' extract archive file: /work/_actions/_temp_1/a.tar.gz. return code: 2.'
  ignores: ['Failed to CreateArtifact: Received non-retryable error: Failed request: (409) Conflict']

- id: upload-lost
  category: ci-service
  verdict: infra
  patterns:
    - 'Failed to FinalizeArtifact: '
    - 'artifact upload (has )?failed|(failed|unable) to upload (the |an? )?artifact|upload(ing)? (of )?(the )?artifacts? .{0,60}failed'
    - 'Retry limit has been reached for chunk|Create Artifact Container failed'
  unless: ['\b4(00|09|13)\b|quota|is not valid|too large|already exists|no (matching )?files']
  explanation: {en: The upload of an artifact was lost., zh: 产物上传失败。}
  next-step: *rerun
  matches:
    - '##[error]Failed to FinalizeArtifact: Received non-retryable error: Failed request: (404) Not Found: artifact not found'
    - '##[error]Artifact upload failed with error: write ECONNRESET'
    - 'Retry limit has been reached for chunk at offset 0 to https://ci.example.org/a'
  ignores: ['Failed to upload artifact: an artifact with this name already exists']

- id: account-limit
  category: ci-service
  verdict: infra
  retry: false
  patterns:
    - 'Artifact storage quota has been hit|account payments have failed|spending limit needs to be increased|exceeded its LFS budget|over its data quota'
    - 'will exceed the configured upper limit|denied: .*quota (exceeded|has been)'
  explanation: {en: The account has run out of a quota., zh: 账户的配额已用尽。}
  next-step: {en: "Ask an owner to free or raise it, then rerun.", zh: 请所有者释放或提高配额，然后重新运行。}
  matches:
    - 'Failed to CreateArtifact: Artifact storage quota has been hit.'
    - 'denied: Storage quota exceeded'
  ignores: ['Uploaded bytes 1163']

- id: scheduler-misconfigured
  category: scheduler
  verdict: infra
  retry: false
  patterns:
    - 'Invalid account or account/partition combination|Invalid qos specification|User.s group not permitted to use this partition'
    - 'Access denied to (requested )?reservation|Requested reservation is invalid|(Assoc|QOS)Grp((CPU|Mem|Memory|Node|Energy|GRES|License|BB|Billing|Unknown)Minutes|WallLimit)'
    - 'Incompatible versions of client and server code|Protocol authentication error|Invalid (or unknown association|wckey specification|authentication credential)|breached requested QOS usage threshold|(srun|sbatch|salloc): error: .*((Access/|Burst Buffer )permission denied|Invalid user id)'
  unless: ['relative QOS']
  explanation: {en: Slurm does not let this account run the job., zh: Slurm 不允许该账户运行此任务。}
  next-step: &operators {en: "Ask the cluster's operators, then rerun.", zh: 请联系集群运维人员处理，然后重新运行。}
  matches:
    - 'sbatch: error: Batch job submission failed: Invalid account or account/partition combination specified'
    - 'sbatch: error: Batch job submission failed: Requested reservation is invalid'
    - 'srun: error: slurm_receive_msg: Incompatible versions of client and server code'
  ignores: ['Submitted batch job 4211']

- id: preempted
  category: scheduler
  verdict: infra
  patterns:
    - 'DUE TO (PREEMPTION|NODE FAILURE|JOB REQUEUE)|Node failure on |(?-i:\b(NODE_FAIL|BOOT_FAIL|PREEMPTED)\b)'
    - 'Job killed due node failure'
  unless: ['COMPLETED.*(FAILED|CANCELLED)']
  explanation: {en: Slurm pre-empted the job or lost one of its nodes., zh: 任务被 Slurm 抢占，或其节点发生故障。}
  next-step: *rerun
  matches:
    - 'slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-09-12T03:36:10 DUE TO NODE FAILURE ***'
    - 'srun: error: Job killed due node failure'
  ignores: ['slurmstepd: error: *** STEP 7.2 ON n1 CANCELLED AT 2026-09-12T03:36:10 ***']

- id: scheduler-unavailable
  category: scheduler
  verdict: infra
  patterns:
    - 'Unable to contact slurm controller|Socket timed out on send/recv|Zero Bytes were transmitted or received|Slurm backup controller in standby|Slurm temporarily unable'
    - 'error: .*(Required node not available|Requested nodes are busy|ReqNodeNotAvail|Required partition not available|Unable to confirm allocation|Nodes \S+ are still not ready|Something is wrong with the boot)'
    - '(QOS|Assoc)(Max|Grp)(Submit)?Jobs?\w*Limit|Max(Submit)?JobsPerAccount|Prolog (failure|error|failed|hung)|Job credential (expired|revoked)|Munge (de|en)code failed'
    - 'Task launch for .* failed on node .*: (Communication|Socket|Invalid job cred|Unspecified|Job cred)'
    - 'Unable to allocate resources: (Connection timed out|Resource temporarily|Job/step already|Immediate)'
    - 'Unable to create step for job \d+: (Job/step already|Requested nodes are busy|Socket|Communication)|Batch job submission failed: (Resource temporarily|Unexpected message|I/O error)|slurm_(load_\w+|receive_msg\w*)( error)?: .*(timed out|Connection refused)'
    - '0/\d+ nodes are available'
    - 'is forbidden: exceeded quota|Timed out waiting for .* for \[Pod\]|Pod \S+ is unhealthy with phase status Pending|pod failed to come online'
    - 'Slurm job \d+ has expired|Requested partition configuration not available now|Job credential replayed'
    - 'launch failed requeued held'
    - 'timeout waiting for task launch|aborted before step completely launched|srun: error: Nodes? \S+ not responding'
    - '(srun|sbatch|salloc|slurmstepd): (error|fatal): .*(Communication (connection|shutdown) failure|Message (send|receive) failure|Unexpected (message received|missing socket)|Insane message length|Header lengths are longer|Rate limit exceeded|Can.t find an address|Error generating job credential|credential expired)'
    - '(srun|sbatch|salloc|slurmstepd): (error|fatal): .*(MaxJobCount limit|Licenses currently unavailable|ports are in use|in DOWN state|maintenance reservation|reservation not usable now|submissions disabled|in standby mode|can not start immediately|Max powered up nodes|Reboot already|Slurm internal error|Too many job steps|Error configuring interconnect)'
    - 'Job (prolog|epilog) failed'
    - '(srun|sbatch|salloc|slurmstepd): (error|fatal): .*(Connection timed out (establishing|writing|reading)|operation is presently disabled|nodes lack available resources|Unable to connect to database|Database connection reference|Lua script loading failed|Plugin (has invalid format|missing required|access denied)|plugin type not loaded)'
  # If labels or taints alone rule out every node, the pod's own spec may be wrong.
  unless: ['nodes are available: \d+ node\(s\) (didn.t match Pod.s node affinity(/selector)?|had (untolerated )?taint(\(s\)| \{[^}]*\})(, that the pod didn.t tolerate)?)\.']
  explanation: {en: The scheduler did not answer or had no nodes to give., zh: 调度器无响应，或没有可分配的节点。}
  next-step: &later {en: Rerun later., zh: 稍后重新运行。}
  matches:
    - 'sbatch: error: Batch job submission failed: Socket timed out on send/recv operation'
    - '0/12 nodes are available: 12 Insufficient nvidia.com/gpu.'
    - 'salloc: error: Unable to allocate resources: Required node not available (down, drained or reserved)'
    - 'salloc: Prolog failure on node k003-006'
    - 'srun: error: Task launch for StepId=7.0 failed on node cn1: Invalid job credential'
    - 'slurm_load_jobs error: Socket timed out on send/recv operation'
    - 'srun: error: Slurm job 1905624 has expired'
    - '77 batch bench ci PD 0:00 1 (launch failed requeued held)'
    - 'srun: error: Node cn10 not responding'
    - 'srun: error: Unable to allocate resources: Immediate execution impossible, insufficient priority'
    - 'pods "job-1" is forbidden: exceeded quota: gpus'
    - 'srun: error: io_init_msg_read: Message receive failure'
    - 'sbatch: error: Batch job submission failed: Partition in DOWN state'
    - 'slurmstepd: error: Job prolog failed'
    - 'sbatch: error: Batch job submission failed: Required nodes lack available resources'
  ignores: ['salloc: Nodes n1 are ready for job', 'salloc: Required node not available (down, drained or reserved)']

- id: still-queued
  role: hint
  affects: [job-time-limit, cancelled]
  category: scheduler
  verdict: infra
  patterns: ['queued and waiting for resources']
  explanation: {en: The job was still waiting for nodes when it was stopped., zh: 任务被终止时仍在排队等待节点。}
  next-step: *later
  matches: ['salloc: job 7 queued and waiting for resources']
  ignores: ['salloc: Granted job allocation 7']

- id: not-scheduled
  role: consequence
  category: scheduler
  verdict: infra
  patterns: ['error: (Job submit/allocate failed|Batch job submission failed|Unable to allocate resources): ']
  unless: ['invalid|violates|exceed|limit|specifi|requested|denied|must|required']
  explanation: {en: "Slurm refused the job, and names no fault in the request.", zh: Slurm 拒绝了该任务，但未指出请求本身有误。}
  next-step: *later
  matches: ['sbatch: error: Batch job submission failed: Unable to query kernel for socket peer credential']
  ignores: ['sbatch: error: Batch job submission failed: Job violates accounting/QOS policy']

- id: job-held-up
  role: wrapper
  category: scheduler
  verdict: infra
  # A job that waited for one of these reasons may have run later.
  patterns: ['Reason=(NodeDown|PartitionDown|PartitionInactive|ReqNodeNotAvail|SystemFailure|JobLaunchFailure|JobHeldAdmin|ReservationDeleted)']
  explanation: {en: Slurm gives a reason that lies with the cluster., zh: Slurm 给出的原因出在集群一侧。}
  next-step: *later
  matches: ['JobState=PENDING Reason=PartitionDown Dependency=(null)']
  ignores: ['JobState=PENDING Reason=Priority Dependency=(null)']

- id: gpu-fault
  category: gpu-fault
  verdict: infra
  affects: [kernel-crash, engine-bug]
  patterns:
    - 'uncorrectable (ECC|NVLink) error|cudaError(ECCUncorrectable|NvlinkUncorrectable)|CUDA_ERROR_(ECC|NVLINK)_UNCORRECTABLE|hipErrorECCNotCorrectable'
    - 'fallen off the bus|GPU is lost|GPU requires reset|Unable to determine the device handle for GPU'
    - '\bXid( \([^)]*\):| error:?)? (48|6[24]|7[49]|9[45]|119|120|14[03-9]|15[0568]|16[79]|17[1-3])\b'
    - 'Contained ECC error|Uncontained ECC error|uncorrectable .{0,20}\b(DRAM|SRAM|HBM) error|NVLink: fatal error detected'
    - 'row.?remap\w* fail(ed|ure)\b[^:]*($|: Yes)|amdgpu.*(uncorrectable hardware error|GPU reset\(\d+\) failed)'
    - 'amdgpu.*(device lost from bus|RAS.*(uncorrectable|poison))|\bSXid\b.*\bFatal|GSP (RPC )?timeout|RmInitAdapter failed|double.bit ECC error (detected|occurred)'
    - 'NVML(Error_|_ERROR_)(GPU_?Is_?Lost|Corrupted_?Inforom|Insufficient_?Power|Irq_?Issue)|Corrupted infoROM|infoROM is corrupted|Insufficient External Power|GPU requires restart'
  unless:
    - 'Non-?fatal'
    # The name of an error, as a compiler or Python quotes it.
    - &only-named 'undeclared|was not declared|identifier \S+ is undefined|no member named|has no attribute|enumeration value'
  explanation: {en: A GPU or its NVLink reported a hardware fault., zh: GPU 或其 NVLink 报告了硬件故障。}
  next-step: &other-node {en: "Rerun on another node, and report this one to its operators.", zh: 换一个节点重新运行，并将该节点报告给运维人员。}
  matches:
    - 'RuntimeError: CUDA error: uncorrectable ECC error encountered'
    - 'NVRM: Xid (PCI:0000:3b:00): 79, pid=1'
    - 'pynvml.NVMLError_GpuIsLost: GPU is lost'
    - 'amdgpu 0000:65:00.0: amdgpu: 1 uncorrectable hardware errors detected in umc block'
    - 'NVRM: GPU 0000:3b:00.0: RmInitAdapter failed! (0x62:0x40:1860)'
    - 'NVRM: Uncontained ECC error on GPU 3'
    - 'pynvml.NVMLError_InsufficientPower: Insufficient External Power'
  ignores: ['NVRM: Xid (PCI:0000:3b:00): 31, pid=1, MMU Fault', 'Volatile Uncorr. ECC']

- id: gpu-unhealthy
  role: hint
  affects: [kernel-crash, hang, killed, peer-lost, teardown]
  category: gpu-fault
  verdict: infra
  patterns:
    - '^\|.* (?-i:ERR!) .*\|$'
    - '^[DS]RAM Uncorrectable[\w -]*: [1-9]|^Reset Required +: Yes'
  explanation: {en: nvidia-smi shows a fault in one of the node's GPUs., zh: nvidia-smi 显示节点上某块 GPU 存在故障。}
  next-step: *other-node
  matches:
    - '| N/A  ERR!  ERR!  ERR! / ERR! | 0MiB / 81559MiB |'
    - '    DRAM Uncorrectable : 4'
  ignores: ['npm ERR! code 1']

- id: gpu-occupied
  category: gpu-occupied
  verdict: infra
  patterns:
    - 'GPUs may be occupied by other processes|CUDA-capable device.* busy or unavailable|cudaErrorDevicesUnavailable|CUDA_ERROR_DEVICE_UNAVAILABLE'
    - 'GPUs? .*(still (busy|dirty|in use|occupied)|did not (drain|become (idle|free)))'
    - '^(error: )?(orphaned|leaked|zombie) (CUDA|GPU) (contexts|processes)|other processes sharing the same container release GPU memory|(error|fatal).*GPUs? .*(in use|held|occupied) by (an)?other'
    - 'exclusive-thread device already in use|resources required to (create MPS client|support device connections)'
  unless: [*only-named]
  explanation: &occupied {en: Another process held the GPU's memory before this job started., zh: 任务启动前，GPU 显存已被其他进程占用。}
  next-step: &clear-gpu {en: "Rerun. If it recurs, have the leftover processes on that node ended.", zh: 重新运行；若再次出现，请清理该节点上的残留进程。}
  matches:
    - 'ValueError: The memory capacity is unbalanced. Some GPUs may be occupied by other processes.'
    - '[killall] GPUs still dirty [GPU 3 (54%)], retrying ... (100/100s)'
    - 'CUDA error: exclusive-thread device already in use by a different thread'
  ignores: ['No running processes found']

- id: gpu-not-free
  category: gpu-occupied
  verdict: infra
  patterns: ['Free memory on device \S* ?\((?P<part>[\d.]+)/(?P<whole>[\d.]+) GiB\) on startup is less']
  share: [0, 0.8]
  explanation: *occupied
  next-step: *clear-gpu
  matches: ['ValueError: Free memory on device (20.5/79.1 GiB) on startup is less than desired']
  ignores: ['ValueError: Free memory on device (77.5/79.1 GiB) on startup is less than desired']

- id: gpu-shared
  category: gpu-occupied
  verdict: infra
  # In a container PyTorch lists the job's own process by number too, and omits "this process".
  patterns: ['total capacity of (?P<whole>[\d.]+) GiB.*Process \d+ has (?P<part>[\d.]+) GiB memory in use.*this process has']
  share: [0.25, 1]
  explanation: *occupied
  next-step: *clear-gpu
  matches: ['GPU 0 has a total capacity of 80 GiB of which 1 MiB is free. Process 7 has 60 GiB memory in use. Including non-PyTorch memory, this process has 19 GiB']
  ignores: ['GPU 0 has a total capacity of 80 GiB of which 1 MiB is free. Process 7 has 79 GiB memory in use.']

- id: gpu-shared-unseen
  category: gpu-occupied
  verdict: infra
  # The GPU is full and the job holds little of it. Processes of other containers are not listed.
  patterns:
    - 'total capacity of (?P<whole>[\d.]+) GiB of which (\d\.\d+ GiB|[\d.]+ (MiB|bytes)) is free\. Including non-PyTorch memory, this process has (?P<part>[\d.]+) GiB'
    - 'total capacity of (?P<whole>[\d.]+) GiB of which [\d.]+ (MiB|bytes) is free\. Of the allocated memory (?P<part>[\d.]+) GiB is allocated by PyTorch, and [\d.]+ MiB'
  unless: ['Process \d+ has']
  share: [0, 0.3]
  explanation: *occupied
  next-step: *clear-gpu
  matches:
    - 'GPU 0 has a total capacity of 80 GiB of which 1 MiB is free. Including non-PyTorch memory, this process has 9 GiB'
    - 'GPU 0 has a total capacity of 80 GiB of which 2 MiB is free. Of the allocated memory 9 GiB is allocated by PyTorch, and 20 MiB is reserved'
  ignores: ['GPU 0 has a total capacity of 80 GiB of which 1 MiB is free. Including non-PyTorch memory, this process has 79 GiB']

- id: gpu-busy-at-start
  role: hint
  affects: [gpu-out-of-memory, no-room-for-cache]
  category: gpu-occupied
  verdict: infra
  patterns: ['(?P<part>\d+)MiB / +(?P<whole>\d+)MiB']
  share: [0.2, 1]
  explanation: *occupied
  next-step: *clear-gpu
  matches: ['| N/A 36C P0 120W / 700W | 61000MiB / 81559MiB | 0% Default |']
  ignores: ['| N/A 36C P0 120W / 700W | 4MiB / 81559MiB | 0% Default |']

- id: gpu-listed-busy
  role: hint
  affects: [gpu-out-of-memory, no-room-for-cache]
  category: gpu-occupied
  verdict: infra
  patterns: ['(?P<part>\d+) MiB, (?P<whole>\d+) MiB']
  near: ['memory\.used[^,]*, ?memory\.total']
  share: [0.2, 1]
  explanation: *occupied
  next-step: *clear-gpu
  matches: ["memory.used [MiB], memory.total [MiB]\n61000 MiB, 81559 MiB"]
  ignores: ["memory.free [MiB], memory.total [MiB]\n81000 MiB, 81559 MiB"]

- id: amd-gpu-busy-at-start
  role: hint
  affects: [gpu-out-of-memory, no-room-for-cache]
  category: gpu-occupied
  verdict: infra
  patterns:
    - 'Memory Allocated \(VRAM%\): ([2-9]\d|100)\b'
    - 'Mhz +[\d.]+% +\w+ +[\d.]+W +([2-9]\d|100)% +\d+%'
  explanation: *occupied
  next-step: *clear-gpu
  matches:
    - 'GPU[0] : GPU Memory Allocated (VRAM%): 85'
    - '0  45.0°C  245.0W  2400Mhz  0%   auto  1400.0W  91%    0%'
  ignores: ['GPU[0] : GPU Memory Allocated (VRAM%): 0']

- id: gpu-stack-down
  category: node-setup
  verdict: infra
  patterns:
    - 'system not yet initialized|cudaErrorSystemNotReady|CUDA_ERROR_SYSTEM_NOT_READY|fabric.?manager.* (not running|failed|inactive)'
    - 'Driver/library version mismatch|Failed to initialize NVML|Failed to bind NVLink SHARP|NVIDIA-SMI has failed because'
    - 'nvidia-container-cli: (initialization|device|detection|ldcache|mount|driver rpc) error|could not select device driver'
    - 'CUDA (driver initialization failed|unknown error)|ROCk module is NOT loaded|Unable to open /dev/kfd|/dev/(kfd|nvidia\w*).*no such (file|device)'
    - 'IMEX.* (not (running|available|configured)|is down)|MNNVL.* is available but not (working|supported)'
    - 'Unexpected error from cudaGetDeviceCount.* Error (3|101|304|999):'
    - 'unresolvable CDI devices'
    - 'nvls\.cc:\d+ NCCL WARN Cuda failure (1 |999 |401 |.invalid argument)|Failed to find reverse path from remNode'
    - 'NVMLError_Unknown'
    - '\b(cuInit|hipInit|hsa_init|(cu|cuda|hip)(DeviceGetCount|GetDeviceCount))\b.*(initialization error|unknown error|ERROR_(InvalidDevice|UNKNOWN|NOT_INITIALIZED))'
    - '/run/nvidia-(persistenced|fabricmanager)/socket: no such file'
    - 'MPS client (failed to connect|has been terminated)|MPS server (is not ready|and the MPS client failed)|cudaErrorMps|device doesn.t have valid Grid license|startup failure in cuda runtime|(CUDA|HIP) error: integrity checks failed'
    - 'NVML/RM version mismatch|NVML(Error_|_ERROR_)(Timeout|Operating_?System|Driver_?Not_?Loaded|Lib_?Rm_?Version_?Mismatch|Reset_?Required)|AMDSMI_STATUS_(DRIVER_NOT_LOADED|INIT_ERROR)'
    - 'GPU fabric is not ready|cudaError(FabricNotReady|DeviceNotLicensed|SoftwareValidityNotEstablished|StartupFailure)|CUDA_ERROR_(FABRIC_NOT_READY|DEVICE_NOT_LICENSED|MPS_)'
  unless: [*only-named]
  explanation: {en: The node's GPU driver or fabric manager is not working., zh: 节点上的 GPU 驱动或 Fabric Manager 工作异常。}
  next-step: *other-node
  matches:
    - 'RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 802: system not yet initialized'
    - 'Failed to initialize NVML: Unknown Error'
    - 'slurmstepd: error: pyxis:     nvidia-container-cli: initialization error: nvml error: driver/library version mismatch'
    - 'Unable to open /dev/kfd read-write: Permission denied'
    - 'docker: Error response from daemon: CDI device injection failed: unresolvable CDI devices nvidia.com/gpu=all'
    - 'gpu47:4962:5097 [1] transport/nvls.cc:223 NCCL WARN Cuda failure 999 ''unknown error'''
    - 'vllm.third_party.pynvml.NVMLError_Unknown: Unknown Error'
    - 'MNNVL (cliqueSize 8) is available but not working on this system.'
    - 'Unexpected error from cudaGetDeviceCount(). Error 304: OS call failed'
    - 'cuInit failed: CUDA_ERROR_UNKNOWN'
    - 'open /run/nvidia-persistenced/socket: no such file or directory'
    - 'CUDA error: MPS client failed to connect to the MPS control daemon or the MPS server'
    - 'pynvml.NVMLError_Timeout: Timeout'
    - 'cuMemCreate returned CUDA_ERROR_FABRIC_NOT_READY'
  ignores:
    - 'NVIDIA-SMI 580.126.09 Driver Version: 580.126.09'
    - 'a.cu:3:5: error: ''CUDA_ERROR_FABRIC_NOT_READY'' was not declared in this scope'

- id: gpu-absent
  confidence: tentative
  category: node-setup
  verdict: infra
  patterns: ['No (CUDA|HIP) GPUs are available|no (CUDA|ROCm)-capable device is detected|(cuda|hip)ErrorNoDevice|CUDA_ERROR_NO_DEVICE|NVML Shared Library Not Found|NVML_ERROR_LIBRARY_NOT_FOUND|^No devices were found']
  unless: [*only-named]
  explanation: {en: The job saw no GPU on its node., zh: 任务在节点上未检测到 GPU。}
  next-step: {en: "Rerun. If other nodes show the same, check the job's GPU request.", zh: 重新运行；若其他节点也是如此，请检查任务申请的 GPU 资源。}
  matches: ['RuntimeError: No CUDA GPUs are available']
  ignores:
    - '8 GPUs are available'
    - 'a.cu:3:5: error: use of undeclared identifier ''cudaErrorNoDevice'''

- id: fabric
  category: fabric
  verdict: infra
  # Only completions that timed out or met a fatal error. A crashed peer or a bad request gives the others.
  patterns:
    - 'Got completion (from peer \S+ )?with (status=|error )(\w+\()?(12|19|20)\b|IBV_WC_RETRY_EXC_ERR|transport retry (counter|count) exceeded'
    - '\b(ibv|rdma|mlx5dv)_\w+.* failed.*(timed out|No such device|unreachable|Network is down|No route to host)'
    - 'IBV_EVENT_(PORT_ERR|DEVICE_FATAL)'
    - 'Failed to modify QP to RTR.*timed out|local catastrophic error'
    - '(connectFullMesh|socketStartConnect|socketPollConnect|UCX +ERROR).*(No route to host|Network is unreachable|Destination is unreachable)'
    - 'UCX +ERROR.*(Endpoint timeout|device .* is not available)|Transport retry count exceeded on|NET/OFI .*(unresponsive|Unreachable remote)'
    - 'Call to ibv_(open_device|query_\w+|alloc_pd|create_cq) failed'
  unless: ['NCCL INFO']
  explanation: {en: The network between the nodes dropped traffic., zh: 节点间的网络通信中断。}
  next-step: {en: "Rerun. If the same nodes fail again, have their links checked.", zh: 重新运行；若相同节点再次失败，请检查其链路。}
  matches:
    - 'n1:7:9 [0] transport/net_ib.cc:1 NCCL WARN NET/IB: Got completion from peer 192.0.2.1<5> with status=12 opcode=0'
    - 'ib_device.c:1332 UCX  ERROR   ibv_create_ah(dlid=49152) for UD mlx5 connect on mlx5_0 failed: No such device'
    - 'Got async event IBV_EVENT_PORT_ERR'
    - 'mlx5_0: local catastrophic error'
    - 'socketStartConnect: Connect to 192.0.2.1<5> failed : No route to host'
    - 'UCX  ERROR Endpoint timeout'
    - 'NCCL WARN Call to ibv_open_device failed'
  ignores: ['NCCL WARN NET/IB: Got completion from peer 192.0.2.1<5> with status=4 opcode=0']

- id: port-down
  role: hint
  affects: [hang, peer-lost]
  category: fabric
  verdict: infra
  # NCCL goes on after this event, and the job may not use that port.
  patterns: ['async (error )?event ?: port error']
  explanation: {en: An RDMA port of the node went down., zh: 节点的某个 RDMA 端口已断开。}
  next-step: *other-node
  matches: ['NCCL WARN NET/IB : mlx5_0:1 Got non-fatal async event: port error(10)']
  ignores: ['NCCL WARN NET/IB : mlx5_0:1 Got non-fatal async event: port active(9)']

- id: fabric-absent
  category: fabric
  verdict: infra
  patterns:
    - 'No (active|available) (RDMA|IB|RNIC)|No (RDMA|IB) devices? (was |were )?found'
    - '(mlx5_\d+|InfiniBand|\bIB (port|link)).* (is down|link down|not active|PORT_DOWN)'
  unless:
    - 'NCCL INFO'
  explanation: {en: An RDMA device of the node is missing or down., zh: 节点的 RDMA 设备缺失或未启用。}
  next-step: *other-node
  matches:
    - 'RuntimeError: No RDMA devices found'
    - 'W0914 03:09:00.1 71 rdma_context.cpp:1] Device mlx5_2 port 1 is not active, skipping'
  ignores: ['Found 8 RDMA devices']

- id: port-in-use
  confidence: tentative
  category: port-conflict
  verdict: infra
  patterns: ['Address (already )?in use|EADDRINUSE|port is already allocated|port(_\w+)?\b.{0,20} is (already in use|not available|used by)|Only one usage of each socket address']
  unless:
    - 'NCCL WARN'
  explanation: {en: A port that the job needs was taken., zh: 任务所需的端口已被占用。}
  next-step: {en: "Rerun. If it recurs, look for a leftover server, or two that share a port.", zh: 重新运行；若再次出现，请检查是否有残留服务，或两个服务使用了同一端口。}
  matches: ['OSError: [Errno 98] Address already in use']
  ignores: ['Listening on port 8888']

- id: shared-disk-full
  category: storage
  verdict: infra
  retry: false
  affects: &half-written [compile-error, harness, engine-bug, not-installed, model-files, dependency-resolution]
  patterns: ['No space left on device|\bENOSPC\b']
  near: ['(^|[\s''"=:])/(mnt|lustre|gpfs|nfs|shared?|fsx|weka|vast|cephfs|beegfs|scratch)\w*/|huggingface_hub|/models--|CAS service']
  unless: ['/mnt/(local|nvme|tmp|ephemeral|docker|resource)|/tmp/|/var/lib/|/dev/shm|shared memory|file watchers']
  explanation: &shared-full {en: A shared file system is full or over its quota., zh: 共享文件系统已满或超出配额。}
  next-step: &free-space {en: "Free space there, then rerun.", zh: 清理空间后重新运行。}
  matches: ["OSError: [Errno 28] No space left on device: '/mnt/shared/cache/a'"]
  ignores: ["OSError: [Errno 28] No space left on device: '/tmp/a'"]

- id: disk-quota
  category: storage
  verdict: infra
  retry: false
  affects: *half-written
  patterns: ['Disk quota exceeded|EDQUOT|\[Errno 122\] Quota exceeded']
  explanation: *shared-full
  next-step: *free-space
  matches: ['OSError: [Errno 122] Disk quota exceeded']
  ignores: ['Disk quotas for user ci']

- id: disk-full
  category: storage
  verdict: infra
  affects: *half-written
  patterns: ['No space left on device|\bENOSPC\b|not enough (free )?(disk )?space (on|in)|database or disk is full|You are running out of disk space|don.t have enough free space']
  unless: ['/dev/shm|shared memory|file watchers|inotify']
  explanation: {en: The machine's disk is full., zh: 机器的磁盘已满。}
  next-step: {en: "Rerun on another machine, or free space on this one.", zh: 换一台机器重新运行，或清理该机器的磁盘。}
  matches: ['java.io.IOException: No space left on device']
  ignores: ['Error: ENOSPC: System limit for number of file watchers reached']

- id: file-system-fault
  category: storage
  verdict: infra
  affects: [read-only, killed]
  patterns:
    - 'Stale (NFS )?file handle|Remounting filesystem read-only|(EXT4-fs|XFS \S+) (error|metadata I/O)|I/O error, dev |LustreError: .*evicted|Remote I/O error|Input/output error|Cannot send after (transport endpoint|socket) shutdown|Structure needs cleaning|nfs: server \S+ not responding|/\S+: Transport endpoint is not connected|Transport endpoint is not connected: ./'
    - 'No locks available|Communication error on send|\[Errno 5\] I/O error|\bEIO: i/o error'
    - '(?-i: (ESTALE|EUCLEAN|EREMOTEIO|ENOLCK|ESHUTDOWN|ECOMM)\b)(:|$)'
  unless: ['ibv_|NCCL|/dev/tty', *only-named]
  explanation: {en: A file system failed to read or write., zh: 文件系统读写失败。}
  next-step: {en: "Rerun. If it recurs, have the mount checked.", zh: 重新运行；若再次出现，请检查挂载点。}
  matches:
    - 'OSError: [Errno 116] Stale file handle'
    - 'OSError: [Errno 37] No locks available'
    - 'npm error code ESTALE'
  ignores:
    - 'Call to ibv_reg_mr failed with error Input/output error'
    - 'Error: read EIO'
    - 'a.c:3:5: error: ''ESTALE'' undeclared'

- id: cached-image-damaged
  category: storage
  verdict: infra
  retry: false
  patterns: ['find a valid SQUASHFS superblock|SQUASHFS error|Read on filesystem failed because EOF|read_block: failed to read block']
  explanation: {en: The cluster's cached copy of the image is damaged., zh: 集群上缓存的镜像文件已损坏。}
  next-step: {en: "Delete the cached file, then rerun.", zh: 删除缓存文件后重新运行。}
  matches: ["FATAL ERROR: Can't find a valid SQUASHFS superblock on a.sqsh"]
  ignores: ['Creating squashfs filesystem...']

- id: workspace-stuck
  category: node-setup
  verdict: infra
  retry: false
  patterns: ['File was unable to be removed|EACCES: permission denied, (rmdir|unlink|scandir) .*/_work/|Unable to create .*\.git/\S*\.lock.: File exists|Access to the path .*/_work/.* is denied', 'Unable to create .*/_work/.*\.git/\S*\.lock.: Permission denied|insufficient permission for adding an object to repository']
  explanation: {en: An earlier job left files that the runner cannot remove., zh: 之前的任务留下了 runner 无法删除的文件。}
  next-step: {en: "Have the runner's workspace cleared, then rerun.", zh: 清理 runner 的工作目录后重新运行。}
  matches:
    - '##[error]File was unable to be removed Error: EACCES: permission denied, rmdir ''/a'''
    - 'error: insufficient permission for adding an object to repository database .git/objects'
  ignores: ["Deleting the contents of '/a'"]

- id: shared-folder-denied
  category: node-setup
  verdict: infra
  retry: false
  patterns:
    - 'Permission denied: .(/(mnt|lustre|gpfs|nfs|shared?|fsx|weka|vast)\w*/|\S*/\.locks/)'
    - 'permission denied while trying to connect to the docker'
  explanation: {en: The job's account may not use a shared folder or service on this machine., zh: 任务所用账户无权访问该机器上的共享目录或服务。}
  next-step: *operators
  matches:
    - 'PermissionError: [Errno 13] Permission denied: ''/mnt/cache/.locks/a.lock'''
    - 'permission denied while trying to connect to the Docker daemon socket'
  ignores: ['./run.sh: Permission denied']

- id: container-runtime
  category: node-setup
  verdict: infra
  patterns:
    - 'enroot-\w+: failed to .*(not permitted|Permission denied)|failed to create user namespace|/enroot/hooks\.d/\S+ exited with return code'
    - 'Too many open files in system|insufficient memory for the Java Runtime Environment|fork: Cannot allocate memory|fork: (retry: )?Resource temporarily unavailable'
    - 'container name .* is already in use|could not find an available, non-overlapping IPv4'
    - 'did not receive an exit event|removal of container .* is already in progress|layer does not exist'
  unless: ['98-nvidia|failed to execute']
  explanation: {en: The node could not start a container or a process., zh: 节点无法启动容器或进程。}
  next-step: *other-node
  matches:
    - 'enroot-nsenter: failed to create user namespace: Permission denied'
    - 'docker: Error response from daemon: Conflict. The container name "/bench-server" is already in use by container "1a2b".'
    - 'bash: fork: retry: Resource temporarily unavailable'
    - 'Error response from daemon: layer does not exist'
  ignores: ['pyxis: importing docker image']

- id: launch-failed
  role: consequence
  category: node-setup
  verdict: infra
  # Nothing of the job's own has run yet. A fault of the image or the request has its own rule.
  patterns:
    - 'pyxis: +(seccomp|mkdir|couldn.t (mkdir|create|set)|enroot-(nsenter|mount)|nvidia-container-cli)|pyxis: .*(Permission denied|not permitted|\.sqsh$)'
    - 'task \d+ launch failed|Task launch for .* failed|execve\(\): \S*slurm_script|Unable to create TMPDIR|Failed to create job container|Slurmd could not (connect IO|execve|create|set)'
    - '(slurmstepd|srun): error: .*(cgroup.*(fail|unable)|(fail|unable).*cgroup|_fork_all_tasks|IO setup failed|user not found|No such user|switch_g_|auth_g_)'
    - 'OCI runtime (create|start) failed: .*(cgroup|timed? ?out|deadline|systemd|running (prestart |createContainer )?hook)|failed to create (pod sandbox|endpoint)|FailedCreatePodSandBox'
    - 'Command not found: (squashfuse|fuse-overlayfs|nvidia-container-cli|unsquashfs|mksquashfs)'
    - 'stat /__e/node\d+/bin/node: no such file'
    - 'enroot-mksquashovlfs: .*(not supported|failed to)'
  unless: ['failed to execute|unsatisfied condition|Setting TMPDIR|oom']
  explanation: {en: The node failed while it was starting the job., zh: 节点在启动任务时出错。}
  next-step: *other-node
  matches:
    - 'slurmstepd: error: pyxis: seccomp filter failed: Function not implemented'
    - 'srun: error: task 0 launch failed: Plugin initialization failed'
    - '[ERROR] Command not found: squashfuse'
    - 'slurmstepd: error: unable to create cgroup'
    - 'slurmstepd: error: Failed to create job container: No such process'
    - 'OCI runtime create failed: unable to apply cgroup configuration'
    - 'stat /__e/node20/bin/node: no such file or directory'
    - 'enroot-mksquashovlfs: failed to mount overlay'
  ignores: ['slurmstepd: error: pyxis:     enroot-switchroot: failed to execute: /bin/bash: Permission denied']

- id: mount-missing
  category: node-setup
  verdict: infra
  retry: false
  patterns: ['(failed to mount:|bind source path does not exist:) /(mnt|lustre|gpfs|nfs|shared?|fsx|weka|vast|scratch|raid|data|models)']
  unless: ['not permitted|Permission denied']
  explanation: {en: A folder of the cluster that the job mounts is not there., zh: 任务要挂载的集群目录不存在。}
  next-step: *operators
  matches: ['enroot-mount: failed to mount: /scratch/models/a at /raid/pyxis_7/model: No such file or directory']
  ignores: ['enroot-mount: failed to mount: ./recipes at /raid/pyxis_7/recipes: No such file or directory']

- id: node-unhealthy
  category: node-setup
  verdict: infra
  patterns:
    - '\b(GPU|node|NVLink|RDMA|DCGM|hardware) (health.?check|diagnostics?) (has )?failed|\b(node|GPU) \S+ is (unhealthy|drain(ed|ing))'
    - '(error|fail|fatal).*(expected \d+ GPUs?\W+(but )?(found|got|saw|only)|only \d+ of \d+ GPUs)'
  unless: ['\w+Error: ']
  explanation: {en: The node failed a health check., zh: 节点未通过健康检查。}
  next-step: *other-node
  matches:
    - 'ERROR: expected 8 GPUs, found 7'
    - 'ERROR: GPU health check failed on h100-cn11: expected 8 GPUs, found 7'
  ignores: ['GPU health check passed']

- id: system-busy
  category: node-setup
  verdict: infra
  patterns: ['hdiutil: .*(Resource busy|Device not configured|temporarily unavailable)|Another installation is (already )?in progress|The paging file is too small|Unable to boot (the )?(simulator|device)|Timeout waiting for emulator to boot']
  explanation: {en: The runner's operating system was not ready for the job., zh: runner 的操作系统未能就绪。}
  next-step: *rerun
  matches: ['hdiutil: create failed - Resource busy']
  ignores: ['hdiutil: create failed - No such file or directory']

- id: package-lock
  category: node-setup
  verdict: infra
  patterns:
    - 'Could not get lock /var/|Timeout waiting to lock |Timeout .* waiting for lock|(timed out|failed) .{0,20}(acquir\w+|waiting for) .{0,30}lock'
    - 'because it is being used by another process'
  explanation: {en: Another process on the machine held a lock., zh: 锁被机器上的其他进程占用。}
  next-step: *rerun
  matches:
    - 'E: Could not get lock /var/lib/dpkg/lock-frontend. It is held by process 7'
    - 'The process cannot access the file because it is being used by another process. (os error 32)'
  ignores: ['Acquired the lock']

- id: model-missing
  confidence: tentative
  category: model-files
  verdict: infra
  retry: false
  patterns:
    - '(model|weights?|checkpoint)[ _](path|dir|directory|folder)\b.* (does not exist|not found|is (missing|empty))'
    - 'Cannot find any model weights|no file named (pytorch_model|model\.safetensors)|/\S+ does not appear to have a file named'
    - 'Repo id must be in the form .*: ./|Can.t load the configuration of ./|Invalid repository ID or local directory specified: ./'
    - 'No such file or directory.*\.(safetensors|gguf)\b|Error while deserializing header: .*(Incomplete|HeaderTooSmall|HeaderTooLarge|header too|not fully covered)'
    - 'No such file or directory: ./\S*/(models?|snapshots|checkpoints)/\S*(config|tokenizer|index)\.json|error.* not (pre-?)?staged'
    - 'Cannot find (an appropriate cached snapshot|the requested files in the disk cache)|outgoing traffic has been disabled'
    - '(weight|shard|checkpoint|safetensors) files? (is|are) missing|(ls|stat|du|cp|cd): .*/(models?|weights|checkpoints)/\S+ No such file'
    - 'config file at ./\S*/(models?|snapshots|checkpoints)/\S+ is not a valid JSON'
  unless:
    - '\balias\b'
  explanation: &unstaged {en: The model's files are missing or incomplete on this cluster., zh: 该集群上的模型文件缺失或不完整。}
  next-step: &stage {en: "Have the weights staged, then rerun.", zh: 请先部署好模型权重，再重新运行。}
  matches:
    - 'ERROR: model path /models/a does not exist'
    - 'HFValidationError: Repo id must be in the form ''repo_name'' or ''namespace/repo_name'': ''/models/a/b''.'
    - 'FileNotFoundError: No such file or directory: /scratch/models/K/model-00031-of-00163.safetensors'
    - 'ls: cannot access ''/lustre/models/Kestrel'': No such file or directory'
    - 'OSError: It looks like the config file at ''/mnt/models/K/config.json'' is not a valid JSON file.'
    - 'RuntimeError: Cannot find any model weights with `/models/a`'
    - 'No such file or directory: ''/mnt/models/a/config.json'''
    - 'Cannot find an appropriate cached snapshot folder for the specified revision'
  ignores: ['Loading safetensors checkpoint shards: 100%']

- id: model-unstaged
  role: hint
  affects: [tokenizer, file-missing]
  category: model-files
  verdict: infra
  retry: false
  patterns: ['\bnot (\w+ ){0,3}(pre-?)?staged\b|no (weight|safetensors|tokenizer) files|(weights|snapshot|download) (is |are )?incomplete']
  unless: ['not staged for commit']
  explanation: *unstaged
  next-step: *stage
  matches: ['NOTE: the weights are not pre-staged on this cluster']
  ignores: ['Changes not staged for commit:']

- id: executor-failed
  category: ci-service
  verdict: infra
  patterns:
    - 'Job failed \(system failure\)|^ERROR: Preparation failed: '  # GitLab
    - 'An error occurred while generating the build script|error occurred while (booting|starting) (the|your) (VM|instance)'  # Travis
    - 'Unable to create live FilePath|process apparently never started|wrapper script does not seem to be touching the log file'  # Jenkins
  # A mistake in the job's image or entry point is reported in the same way.
  unless: ['not found|no such file|unknown|denied|invalid|unauthorized|exec format|ImagePull']
  explanation: {en: The CI system could not prepare or keep the job's environment., zh: CI 系统未能准备或维持任务的运行环境。}
  next-step: *rerun
  matches:
    - 'ERROR: Job failed (system failure): prepare environment: exit status 1'
    - 'An error occurred while generating the build script.'
    - 'process apparently never started in /work/a@tmp/durable-1'
  ignores: ['ERROR: Job failed: exit code 1']

- id: cloud-capacity
  category: scheduler
  verdict: infra
  patterns:
    - 'Insufficient(Instance|Host|ReservedInstance|Address|Volume)Capacity|\(InsufficientCapacity(OnOutpost)?\)|ReservationCapacityExceeded|InsufficientFreeAddressesInSubnet|UnfulfillableCapacity|Max(SpotInstance|Fleet)CountExceeded|SpotMaxPriceTooLow|(Vcpu|Instance|Volume|MaxIOPS|NetworkInterface|\bAddress)LimitExceeded'  # AWS
    - 'RESOURCE_POOL_EXHAUSTED|IP_SPACE_EXHAUSTED|is currently unavailable in the \S+ zone|does not have enough resources available to fulfill|\bQuota .\w+. exceeded|GCE_(STOCKOUT|QUOTA_EXCEEDED)'  # Google Cloud
    - '(?-i:\b(Zonal|Overconstrained(Zonal)?)Allocation(Failed|Request)|[("]AllocationFailed[)"]|\bSkuNotAvailable)|results in exceeding approved .{0,60}quota|Out of host capacity'  # Azure, Oracle
  explanation: {en: The cloud had no machine of this kind to give., zh: 云平台暂无此类机器可供分配。}
  next-step: {en: "Rerun later, or use another zone.", zh: 稍后重新运行，或改用其他可用区。}
  matches:
    - 'An error occurred (InsufficientInstanceCapacity) when calling the RunInstances operation'
    - 'code: ZONE_RESOURCE_POOL_EXHAUSTED'
    - '(ZonalAllocationFailed) Allocation failed.'
  ignores: ['memory allocation failed']

- id: pod-not-started
  category: node-setup
  verdict: infra
  confidence: tentative
  # The kubelet's reasons. Those about the image or the probes are left to the message beside them.
  patterns:
    - '(?-i:\b(Failed(AttachVolume|Mount|MapVolume|CreatePodContainer|PodSandBoxStatus|PrepareDynamicResources|KillPod|Scheduling)|NetworkNotReady|KubeletSetupFailed|UnexpectedAdmissionError|FreeDiskSpaceFailed)\b)'
    - 'timed out waiting for pod to start|node\(s\) had (untolerated )?taint .*(pressure|not-ready|unreachable)|node had condition: .\w+Pressure'
    - '(?-i:\b((Volume|FileSystem)ResizeFailed|InspectFailed|RegistryUnavailable|InvalidNodeInfo|OutOf(cpu|memory|pods|ephemeral-storage)|(ImageInspect|(Create|Kill)PodSandbox|(Kill|Remove)Container|PrepareDynamicResources)Error)\b)'
  explanation: {en: Kubernetes could not start the job's pod., zh: Kubernetes 未能启动该任务的 Pod。}
  next-step: {en: "Rerun. If it recurs, read the pod's events.", zh: 重新运行；若再次出现，请查看该 Pod 的事件。}
  matches:
    - 'Warning  FailedMount  2m  kubelet  Unable to attach or mount volumes'
    - 'waiting for pod running: timed out waiting for pod to start'
    - 'job-1   0/1   OutOfcpu   0   2m'
  ignores: ['Normal  SuccessfulMountVolume  kubelet']

- id: machine-exhausted
  category: node-setup
  verdict: infra
  confidence: tentative
  # The errno values that say what the machine lacks, and not what the program did wrong.
  patterns:
    - 'Cannot allocate memory|\bENOMEM\b|No buffer space available|\bENOBUFS\b|Out of streams resources|Memory page has hardware error|\bE(NFILE|NOSR|NOMEDIUM|HWPOISON)\b'
    - '(error|errno \d+\]|failed).*(Resource temporarily unavailable|Device or resource busy|Text file busy|No such device( or address)?$|No medium found)|\b(EBUSY|ETXTBSY)\b'
    - 'can.t start new thread|unable to create (new )?native thread|pthread_create failed'
  unless: ['ibv_|NCCL|UCX|/dev/shm|/dev/tty|could not read (Username|Password)|DefaultCPUAllocator|mmap']
  explanation: {en: "The machine ran short of memory, threads or another resource.", zh: 机器的内存、线程或其他资源不足。}
  next-step: {en: "Rerun. If other machines show the same, make the job use less.", zh: 重新运行；若其他机器也是如此，请减少任务的资源用量。}
  matches:
    - 'java.io.IOException: error=12, Cannot allocate memory'
    - 'OSError: [Errno 16] Device or resource busy'
    - "RuntimeError: can't start new thread"
  ignores: ['Call to ibv_reg_mr failed with error Cannot allocate memory']

- id: gpu-doubtful
  role: hint
  affects: [gpu-call-failed, hang, killed, peer-lost, teardown]
  category: gpu-fault
  verdict: infra
  # Xids of the firmware, the bus and the links. Those that a kernel can cause, such as 13, 31, 32, 43 and 45, are left out.
  patterns:
    - '\bXid( \([^)]*\):| error:?)? (46|5[489]|6[13]|78|80|9[023]|109|110|12[1-5]|136|15[17]|175)\b'
    - 'amdgpu.*(ring \S+ timeout|GPU reset begin|MES failed to respond|SMU: I.m not done)'
  explanation: {en: The GPU's driver logged a fault that a program seldom causes., zh: GPU 驱动记录了一个通常并非由程序引起的故障。}
  next-step: *other-node
  matches:
    - 'NVRM: Xid (PCI:0000:3b:00): 121, C2C Link corrected error'
    - 'amdgpu 0000:65:00.0: amdgpu: GPU reset begin!'
  ignores: ['NVRM: Xid (PCI:0000:3b:00): 13, Graphics Exception']
