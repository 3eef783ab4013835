# Images, recipes and inference engines.

- id: image-missing
  confidence: tentative
  category: image-missing
  verdict: code
  patterns:
    - 'manifest (for \S+ not found|unknown)|MANIFEST_UNKNOWN|/manifests/\S+.* (404|not found)|pull access denied|no matching manifest for'
    - 'failed to resolve (source metadata|reference|image).*not found|no match for platform in manifest|Could not find .*manifest for'
  explanation: {en: "The registry has no such image, or none for this platform.", zh: 镜像仓库中没有该镜像，或没有适用于此平台的版本。}
  next-step: {en: Check the image's name and tag., zh: 请检查镜像名称和标签。}
  matches:
    - 'Error response from daemon: manifest for a/b:v9 not found: manifest unknown'
    - 'failed to resolve source metadata for example.org/a:v9: example.org/a:v9: not found'
  ignores: ['[INFO] Fetching image manifest']

- id: image-reference
  category: config
  verdict: code
  patterns: ['Invalid image reference|invalid reference format|both a tag and digest']
  explanation: {en: The launcher cannot read the image reference., zh: 启动器无法解析该镜像引用。}
  next-step: {en: "Correct it. Some launchers refuse a tag together with a digest.", zh: 请修正引用；部分启动器不支持同时指定标签和摘要。}
  matches: ['[ERROR] Invalid image reference: docker://a/b:v1@sha256:00']
  ignores: ['Using image reference a/b:v1']

- id: no-such-model
  role: hint
  affects: [unauthorized, dependency-missing]
  category: config
  verdict: code
  # The hub answers 401 for a repository that does not exist.
  patterns: ['(Repository|Revision|Entry) Not Found for url|is not a valid (model identifier|git identifier)']
  explanation: {en: "The hub has no such model, revision or file.", zh: 模型仓库中没有该模型、版本或文件。}
  next-step: {en: "Check the name. If the model is private, check the token too.", zh: 请检查名称；若为私有模型，还需检查令牌。}
  matches: ['Repository Not Found for url: https://hub.example.org/api/models/a/b.']
  ignores: ['Repository found']

- id: bad-argument
  category: cli-args
  verdict: code
  patterns:
    - 'error: (unrecognized arguments|ambiguous option|argument \S+: |the following arguments are required|unexpected argument|invalid value .* for .-)'
    - 'No such option:? .?-|Invalid value for .-|unknown (shorthand )?(flag|option|argument)s?:? .?-|unrecognized option .?-|flag provided but not defined'
    - 'Error: .*--[\w-]+.? (is|has been|was) (deprecated|removed|renamed|no longer)'
  explanation: {en: A program rejected one of its arguments., zh: 程序不接受某个命令行参数。}
  next-step: {en: Rename or drop the flag to suit this version., zh: 请按此版本的要求重命名或删除该参数。}
  matches:
    - 'vllm: error: unrecognized arguments: --a'
    - 'Error: No such option: --backend'
    - 'ValueError: --enable-a has been removed'
  ignores: ['usage: vllm [-h] [--a A]']

- id: gpu-out-of-memory
  confidence: tentative
  category: memory-budget
  verdict: code
  patterns:
    - '(CUDA|HIP)( error:| failure \d*)? .?out of memory|torch\.(cuda\.)?OutOfMemoryError|(cuda|hip)Error(MemoryAllocation|OutOfMemory)|CUDA_ERROR_OUT_OF_MEMORY'
    - 'CUBLAS_STATUS_ALLOC_FAILED|HSA_STATUS_ERROR_OUT_OF_RESOURCES|CUDA runtime error in .*: out of memory|(Cuda|HIP) failure.*out of memory|Failed to CUDA calloc|(Prefill|Decode) out of memory'
    - 'non-zero status: 2 cuMemCreate failed'
    - 'OOM when allocating|RESOURCE_EXHAUSTED: Out of memory|cuda runtime error \(2\) : out of memory'
  explanation: {en: The recipe needs more GPU memory than there is., zh: 该配方所需的显存超出了 GPU 容量。}
  next-step: {en: Lower the memory fraction or the largest batch or graph size., zh: 请降低显存占比，或减小最大批大小、CUDA graph 大小。}
  matches:
    - 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB'
    - 'n1:7:7 [0] include/alloc.h:228 NCCL WARN Cuda failure 2 ''out of memory'''
    - 'non-zero status: 2 cuMemCreate failed'
    - 'ResourceExhaustedError: OOM when allocating tensor with shape[64,512]'
  ignores: ['Memory pool end. avail mem=12 GB']

- id: no-room-for-cache
  category: memory-budget
  verdict: code
  patterns:
    - 'No available memory for the cache blocks|Not enough memory\. Please try to increase|larger than the (available KV cache memory|maximum number of tokens that can be stored)'
    - 'on startup is less than desired GPU memory utilization|Impossible to fit in any sequence in kvCache|leave no (GPU )?memory for (the )?KV'
  explanation: {en: The memory settings do not fit the model and its KV cache., zh: 显存设置无法容纳模型及其 KV 缓存。}
  next-step: {en: Adjust the memory fraction as the message says., zh: 请按错误提示调整显存占比。}
  matches:
    - 'ValueError: No available memory for the cache blocks.'
    - 'RuntimeError: Impossible to fit in any sequence in kvCache'
  ignores: ['Available KV cache memory: 25.24 GiB']

- id: host-out-of-memory
  confidence: tentative
  category: host-memory
  verdict: code
  patterns:
    - 'Detected \d+ oom.kill event|task \d+: Out Of Memory|(?-i:\bOOMKilled\b)|Out of memory: Killed process|DefaultCPUAllocator: (can.t allocate|not enough)'
    - 'java\.lang\.OutOfMemoryError: (Java heap|GC overhead|Metaspace)|JavaScript heap out of memory|runtime: out of memory|^MemoryError|killed due to the node running low on memory'
    - '(/dev/shm|shared memory).*(No space left|insufficient)|insufficient shared memory'
    - 'Exceeded (job|step) memory limit|exceeded (its )?memory limit \(|std::bad_alloc|memory allocation of \d+ bytes failed|virtual memory exhausted'
    - 'JobState=OUT_OF_MEMORY|Reason=OutOfMemory|\|OUT_OF_MEMORY\|'
  unless: ['OOMKilled\W+false']
  explanation: {en: The job used more host memory than it may., zh: 任务使用的主机内存超出了限额。}
  next-step: {en: Use less memory or request more., zh: 请减少内存用量，或申请更多内存。}
  matches:
    - 'slurmstepd: error: Detected 1 oom_kill event in StepId=7.0.'
    - 'ray.exceptions.OutOfMemoryError: Task was killed due to the node running low on memory.'
    - 'ERROR: Unexpected bus error, which might be caused by insufficient shared memory (shm).'
    - 'slurmstepd: error: Exceeded job memory limit'
    - '7|bench|OUT_OF_MEMORY|0:125'
  ignores: ['"OOMKilled": false,']

- id: pod-over-its-limit
  confidence: tentative
  category: config
  verdict: code
  affects: [pod-lost, pod-listed-lost]
  patterns: ['ephemeral local storage usage exceeds|exceeded its local ephemeral storage limit|Usage of EmptyDir volume \S+ exceeds']
  explanation: {en: The pod was evicted for writing more than its own limit allows., zh: Pod 写入的数据超出其自身限额，因而被驱逐。}
  next-step: {en: Write less or raise the pod's storage limit., zh: 请减少写入量，或提高 Pod 的存储限额。}
  matches: ['Usage of EmptyDir volume "cache" exceeds the limit "1Gi".']
  ignores: ['The node was low on resource: ephemeral-storage.']

- id: wrong-build
  category: image-contents
  verdict: code
  patterns:
    - 'no kernel image is available|invalid device function|hipErrorNoBinaryForGpu|No compatible code objects|is not defined for option .gpu-name|Unsupported gpu architecture|PTX was compiled with an unsupported toolchain'
    - 'CUDA driver version is insufficient|NVIDIA driver on your system is too old|unsatisfied condition: cuda|forward compatibility was attempted|unsupported display driver / cuda driver'
    - 'undefined symbol: \w+$|(ImportError|OSError|symbol lookup error).*undefined symbol|version .(GLIBC|GLIBCXX|CXXABI)_[\d.]+. not found|exec format error|Illegal instruction'
    - 'compiled with different CUDA|version \S+ does not match \S+ version|numpy\.dtype size changed'
    - '(not|n.t) (built|compiled|configured) with (CUDA|ROCm|GPU|NCCL)|is not compatible with the current PyTorch installation'
    - 'Cannot read \S*TensileLibrary'
    - 'device kernel image is invalid|CUDA driver is a stub library|not supported in the installed CUDA driver|PTX JIT compil(ation failed|er library not found)|driver version is insufficient for runtime|HSA_STATUS_ERROR_INVALID_(ISA|CODE_OBJECT)|named symbol not found'
    - 'Can not access a needed shared library|Accessing a corrupted shared library'
    - 'Loader version is insufficient|cudaError(InsufficientDriver|NoKernelImageForDevice)|CUDA_ERROR_(STUB_LIBRARY|CALL_REQUIRES_NEWER_DRIVER|NO_BINARY_FOR_GPU|INVALID_PTX|INVALID_IMAGE|UNSUPPORTED_PTX_VERSION)'
  unless: ['^(ld|lld|ld\.lld|rust-lld): ']
  explanation: {en: "The image was not built for this GPU, driver or set of libraries.", zh: 该镜像并非针对此 GPU、驱动或依赖库构建。}
  next-step: {en: Use another variant or release of the image., zh: 请改用该镜像的其他变体或版本。}
  matches:
    - 'RuntimeError: CUDA error: no kernel image is available for execution on the device'
    - 'OSError: /tmp/tmpbbtm4fwq.so: undefined symbol: atexit'
    - 'E0914 03:09:00.1 760 ucx_utils.cpp:576] VRAM memory is detected as host by UCX. UCX is likely not configured with CUDA support.'
    - 'CUDA driver version is insufficient for CUDA runtime version'
    - 'PyTorch and torchvision were compiled with different CUDA major versions'
    - 'rocBLAS error: Cannot read /opt/rocm/lib/TensileLibrary.dat'
    - 'RuntimeError: CUDA error: device kernel image is invalid'
    - './server: Accessing a corrupted shared library'
    - 'cuModuleLoadData returned CUDA_ERROR_INVALID_PTX'
  ignores: ['Compiling for sm_100a']

- id: kernel-crash
  category: kernel-crash
  verdict: code
  patterns:
    - 'illegal memory access|device-side assert|misaligned address|an illegal instruction was|Memory access fault by GPU'
    - 'CUDA_ERROR_(ILLEGAL|INVALID)|HSA_STATUS_ERROR_(MEMORY|ILLEGAL)|out of resource: shared memory'
  unless: ['compil', 'unhandled cuda error']
  explanation: {en: A GPU kernel crashed., zh: GPU kernel 崩溃。}
  next-step: {en: "Try another backend or release, and report it to the engine.", zh: 请尝试其他后端或版本，并向引擎项目反馈。}
  matches:
    - 'RuntimeError: CUDA error: an illegal memory access was encountered'
    - 'triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: 131072'
  ignores: ['CUDA kernel errors might be asynchronously reported at some other API call']

- id: gpu-misused
  category: kernel-crash
  verdict: code
  # What CUDA and HIP say of a launch or a graph capture that can work on no GPU of this kind.
  patterns:
    - '(CUDA|HIP)\b.*(invalid configuration argument|too many resources requested for launch|too many blocks in cooperative launch|cluster misconfiguration|invalid program counter|hardware stack error|not supported on global/shared address space|tensor memory not completely freed)'
    - 'operation not permitted when stream is capturing|capturing stream has unjoined work|dependency created on uncaptured work|legacy stream depend on a capturing|merge of separate capture sequences|(cuda|hip)ErrorStreamCapture'
  explanation: {en: A GPU kernel was launched or captured in a way that the GPU does not allow., zh: GPU kernel 的启动或捕获方式不被 GPU 支持。}
  next-step: {en: "Try another backend or release, and report it to the engine.", zh: 请尝试其他后端或版本，并向引擎项目反馈。}
  matches:
    - 'RuntimeError: CUDA error: invalid configuration argument'
    - 'RuntimeError: HIP error: operation not permitted when stream is capturing'
  ignores: ['invalid configuration argument in settings.yml']

- id: gpu-call-failed
  category: kernel-crash
  verdict: code
  confidence: tentative
  patterns:
    - 'unspecified launch failure|HW Exception by GPU'
    - '(CUDA|HIP) (runtime |driver )?error(:| in | \()|Triton Error \[|CUDA_ERROR_LAUNCH|HSA_STATUS_ERROR_\w'
    - 'CU(BLAS|DNN)_STATUS_(EXECUTION_FAILED|INTERNAL_ERROR|NOT_SUPPORTED|INVALID)|Error.*\.cuh?\b\W+\d+|Capture cuda graph failed|cutlass.*error'
  unless:
    - 'compil'
    - 'unhandled cuda error'
    - 'invalid device ordinal|peer access is not supported'
  explanation: {en: "A call to the GPU failed, most often because a kernel crashed.", zh: GPU 调用失败，通常是 kernel 崩溃所致。}
  next-step: {en: "Rerun on another node. If it fails there too, try another backend or release.", zh: 换一个节点重新运行；若仍然失败，请尝试其他后端或版本。}
  matches:
    - 'RuntimeError: CUDA error: unspecified launch failure'
    - 'cutlass.base_dsl.common.DSLRuntimeError: DSLRuntimeError: ICE'
  ignores: ['CUDA kernel errors might be asynchronously reported at some other API call']

- id: stale-patch
  category: stale-patch
  verdict: code
  patterns:
    - '^Hunk #\d+ FAILED|\d+ out of \d+ hunks? FAILED|can.t find file to patch|patch does not apply|^error: patch failed: '
    - '(error|fatal|SystemExit).*\bpatch\w*\b.*\b(anchor|target|pattern|marker|context|block)\b.*\b(not found|missing|no longer)'
    - '(error|fatal|SystemExit).*(patch \S*\s?(no longer applies|did not apply|failed to apply)|(failed to|could not|cannot|unable to) apply .{0,40}\bpatch)'
  explanation: {en: A patch no longer fits the file that it changes., zh: 补丁已不适用于它要修改的文件。}
  next-step: {en: "Drop the patch if this version has its fix, or else update it.", zh: 若此版本已包含该修复，请删除补丁；否则请更新补丁。}
  matches:
    - 'Hunk #1 FAILED at 31.'
    - 'error: vllm/config.py: patch does not apply'
    - 'RuntimeError: patch anchor not found in scheduler.py'
    - 'ERROR: could not apply the scheduler patch'
  ignores: ['Hunk #1 succeeded at 31 (offset 2 lines).']

- id: api-mismatch
  category: api-mismatch
  verdict: code
  patterns:
    - 'Error: cannot import name|AttributeError: (module|type object|.\w*(Args|Config|Namespace).( object)?) .*has no attribute'
    - 'TypeError: .*(unexpected keyword argument|required (positional|keyword-only) argument|positional arguments? but|multiple values for argument|incompatible function arguments)'
    - 'Error: .*(Expected a value of type|expected at most \d+ argument|is missing value for argument|Mismatched (type|number of arguments))'
    - 'NoSuch(Method|Field)Error|does not provide an export named'
    - 'No module named .(sglang|vllm|tensorrt_llm|dynamo)\.'
  explanation: {en: Code calls an interface that has changed., zh: 代码调用的接口已发生变更。}
  next-step: {en: "Update the caller, or move the two packages' versions together.", zh: 请更新调用方，或同步升级相关软件包。}
  matches:
    - 'ImportError: cannot import name ''a'' from ''sglang.utils'''
    - 'TypeError: f() got an unexpected keyword argument ''a'''
    - 'Failed to import from vllm._C with ModuleNotFoundError("No module named ''vllm._C''")'
    - 'RuntimeError: a::b() Expected a value of type ''Tensor'' for argument ''x'''
    - 'java.lang.NoSuchMethodError: a.B.c()'
  ignores: ['from a import name']

- id: bad-setting
  category: config
  verdict: code
  patterns:
    - 'Environment variable \w+ (has been|is|was) (removed|renamed|no longer)|maximum context length is|longer than the model.s context length|is greater than the derived'
    - 'Extra inputs are not permitted|Transformers does not recognize this architecture|Model architectures .* are not supported'
    - '(Value|Assertion|NotImplemented|Runtime)Error: .*(is not (yet )?(supported|compatible) (with|for|on|when)|(must be|is not) divisible by|cannot be (used|enabled) (together|with)|mutually exclusive|trust_remote_code)'
    - 'Requested node configuration is not available|Invalid (generic|Trackable) resource|Invalid feature specification|Memory specification can not be satisfied|Node count specification invalid|(QOS|Assoc)Max\w+Per(Job|Node)|(?-i:\bQOSMin[A-Z])|invalid partition specified|Requested time limit is invalid|More processors requested than permitted'
    - 'ncclInvalid(Usage|Argument)|NCCL error.*invalid (usage|argument)|Duplicate GPU detected|Multiple Ranks are using the same GPU|\bUR[LI] is invalid'
    - '(hip|cuda)Ipc(Get|Open)MemHandle failed|local protection error|Initial test run failed.*(Bad Request|Not Found|Unprocessable)'
    - 'Mismatched collective detected|(submit/allocate failed|submission failed|Unable to allocate resources): Invalid '
    - '(srun|sbatch|salloc|slurmstepd): error: .*(specification invalid|Invalid (\S+ ){1,3}(specification|specified)|specification (needs to be provided|required)|No partition specified|nodes not in this partition|Memory required by task is not available|Insufficient GRES|more threads per core|topology configuration is not|Unable to (satisfy cpu bind|layout tasks)|Job dependency problem|Step limit reached|Invalid MPI plugin|Duplicate generic resource)'
    - '(CUDA|HIP)\b.*(invalid device ordinal|peer access is not supported between)|(?-i:\b(CreateContainerConfigError|InvalidImageName|ErrImageNeverPull)\b)'
    - '(srun|sbatch|salloc): error: .*(Job script not specified|without the current working directory|Burst Buffer (resource limit|request invalid)|--batch option is invalid|GRES option unsupported|do not fit topology|other parameter too long|more ports than can be reserved|Circular job dependency|Multiple (KNL NUMA|partition job request))'
    - '(?-i:\b(SecurityProfileRejected|PodOS(NotSupported|SelectorNodeLabelDoesNotMatch)|InitContainerRestartPolicyForbidden|SupplementalGroupsPolicyNotSupported)\b|Warning +FailedValidation )'
  explanation: {en: A setting is not valid for this version or this machine., zh: 某项设置不适用于此版本或此机器。}
  next-step: {en: Change the setting that the message names., zh: 请修改错误信息中提到的设置。}
  matches:
    - 'ValueError: Environment variable A_B has been removed. Unset it.'
    - 'Duplicate GPU detected : rank 1 and rank 0 both on CUDA device 3b000'
    - 'Extra inputs are not permitted [type=extra_forbidden]'
    - 'ValueError: Weight input_size_per_partition = 192 is not divisible by weight quantization block_k = 128.'
    - 'srun: error: Unable to allocate resources: Invalid Trackable RESource (TRES) specification'
    - 'n1:7:7 [0] /build/rccl/src/transport/p2p.cc:235 NCCL WARN hipIpcGetMemHandle failed : invalid argument'
    - 'srun: error: Unable to create step for job 7: Memory required by task is not available'
    - 'RuntimeError: CUDA error: invalid device ordinal'
    - 'sbatch: error: Batch job submission failed: Circular job dependency'
    - 'Reason: PodOSNotSupported'
    - 'n1:7:9 [0] NCCL WARN Multiple Ranks are using the same GPU/Partition.'
  ignores: ['Using max model len 4096']

- id: rejected
  role: consequence
  category: config
  verdict: code
  patterns:
    - '^\[?(error|fatal)\b.*\b(unknown (variant|field|key|model|backend)|missing field|unsupported|is not supported|requires --|invalid (value|type|config))'
    - ': (integer expression expected|unary operator expected|bad substitution|parameter null or not set)'
    - 'Got completion (from peer \S+ )?with (status=|error )(\w+\()?[169]\b'
    - 'Reason=(BadConstraints|Partition(NodeLimit|TimeLimit|Config)|MaxMemPerLimit)'
  explanation: {en: A program or script rejected its input., zh: 程序或脚本不接受其输入。}
  next-step: {en: Change what the message names., zh: 请修改错误信息所指之处。}
  matches:
    - 'Error: Failed to load the card: unknown variant `a`'
    - 'run.sh: line 3: [: a: integer expression expected'
    - 'NCCL WARN NET/IB: Got completion from peer 192.0.2.1<5> with status=IBV_WC_LOC_LEN_ERR(1)'
    - 'JobState=PENDING Reason=PartitionTimeLimit Dependency=(null)'
  ignores: ['Using an unsupported layout']

- id: accuracy
  category: accuracy
  verdict: code
  patterns:
    - '(fail|error).*(accuracy|exact_match|gsm8k|mmlu|gpqa|score).*(<|below|lower than|less than) '
    - '(accuracy|exact_match|score)\b.* (is |fell )?below (the )?(threshold|minimum|baseline)'
    - '(gsm8k|mmlu|gpqa|accuracy)\b.*\b(expected at least|not greater than|did not (meet|reach))'
    - 'Error: .*(gsm8k|mmlu|gpqa|accuracy).* too low'
  explanation: {en: An eval scored below its threshold., zh: 评测得分低于阈值。}
  next-step: {en: Compare the model's answers with those of the last good image., zh: 请将模型输出与上一个正常镜像的结果进行对比。}
  matches:
    - 'FAIL: mmlu accuracy 0.41 < 0.80'
    - 'FAIL: gsm8k score 0.0 below threshold 0.9'
    - 'gsm8k: got 0.412, expected at least 0.90'
    - 'AssertionError: gsm8k accuracy is too low'
  ignores: ['PASS: gsm8k exact_match = 0.96 (>= 0.93)']

- id: too-slow
  role: consequence
  category: time-budget
  verdict: code
  patterns:
    - 'DUE TO TIME LIMIT|hitting max wall clock limit|Timed out waiting for (engine core processes to start|engines to send initial)'
    - 'JobState=TIMEOUT|Reason=TimeLimit|\|TIMEOUT\|\d+:\d'
  explanation: {en: The work did not fit the time that the recipe allows., zh: 任务未能在配方允许的时间内完成。}
  next-step: {en: "Raise the limit, or find what became slower.", zh: 请放宽时限，或排查变慢的原因。}
  matches:
    - 'slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-09-12T03:36:10 DUE TO TIME LIMIT ***'
    - '7|bench|TIMEOUT|0:0'
  ignores: ['Time limit: 04:00:00']

- id: tokenizer
  role: consequence
  patterns: ['Couldn.t instantiate the backend tokenizer|Can.t load tokenizer for|Failed to load the tokenizer|Unrecognized model in /']
  explanation: {en: "The model's tokenizer or config did not load. Its files may be missing, or the image may lack a package.", zh: 模型的分词器或配置加载失败，可能是文件缺失，也可能是镜像缺少软件包。}
  next-step: {en: Check first that the model's folder is complete., zh: 请先确认模型目录是否完整。}
  matches: ["OSError: Can't load tokenizer for '/models/a'."]
  ignores: ['Loading the tokenizer']
