# What a failure looks like from outside. Alone, a symptom is `unknown`. The most telling come first.

- id: job-time-limit
  role: symptom
  patterns: ['exceeded the maximum execution time|The action .*has timed out|Build timed out|execution took longer than \d|exceeded the maximum (time limit for jobs|log length)|Timeout has been exceeded|Cancelling nested steps due to timeout']
  explanation: {en: The job reached its time limit with no error to say why., zh: 任务达到时限，日志中没有说明原因的错误。}
  next-step: &once {en: "Rerun once. If it fails the same way, treat it as a fault in the change.", zh: 重新运行一次；若以同样方式失败，则按本次变更的问题处理。}
  matches:
    - 'The job has exceeded the maximum execution time of 8h0m0s'
    - 'ERROR: Job failed: execution took longer than 1h0m0s seconds'
  ignores: ['timeout-minutes: 480']

- id: hang
  role: symptom
  patterns:
    - 'Watchdog (caught collective|timeout)|watchdog got stuck|RPC call to \w+ timed out|No available shared memory broadcast block|Hang detected'
    - '^([\w.]+\.)?(Timeout(Error|Expired|Exception)|socket\.timeout|DistStoreError)(:|$)|(timed out|timeout) (after|waiting|while waiting)|(not|never) .{0,30}(ready (in|within|after) |healthy (in|within|after) )\d'
    - '^RuntimeError: .*(timed out|: timeout\b)|DeepEP.* timeout'
    - 'Server couldn.t get a response from|unresponsive after \d'
    - 'No output has been received in the last|Too long with no output|(terminated|killed) after \d+ ?(s|m|sec\w*|min\w*)\b|exit(ed with| code) 124\b'
  unless:
    - '^(Value|Type|Key|Index|Attribute|Name)Error: '
  explanation: {en: "Something stopped answering, and no log says why.", zh: 某个进程停止响应，日志中没有说明原因。}
  next-step: *once
  matches:
    - '[Rank 5] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=11)'
    - 'TimeoutError: the server did not start'
    - 'RuntimeError: the barrier timed out'
    - 'The worker is unresponsive after 300 s'
    - 'No output has been received in the last 10m0s'
  ignores: ['watchdog_timeout=300']

- id: killed
  role: symptom
  patterns: ['(?-i:\bKilled\b)|exit(ed with)? (code|status):? (137|-9)\b|exited with 137\b|signal:? (9\b|killed|SIGKILL|SIGBUS)|Fatal Python error: Bus error|Bus error +\(core|Killed signal terminated program']
  explanation: {en: "A process was killed, and no log says by what.", zh: 进程被强制终止，日志中没有说明原因。}
  next-step: *once
  matches: ['srun: error: n1: task 0: Killed', '##[error]Process completed with exit code 137.']
  ignores: ['exit code 1']

- id: cancelled
  role: shutdown
  patterns: ['The operation was canceled|(STEP|JOB) \S+ ON \S+ CANCELLED|Received (SIGTERM|SIGINT|signal 15)|SIGTERM received|^KeyboardInterrupt|exit code 143|Job failed: cancell?ed|^Aborted by \w|Job allocation \d+ has been revoked']
  explanation: {en: "The job was told to stop, and no log says why.", zh: 任务收到了停止指令，日志中没有说明原因。}
  next-step: *once
  matches: ['##[error]The operation was canceled.']
  ignores: ['cancel-in-progress: true']

- id: peer-lost
  role: symptom
  patterns:
    - 'Connection closed by (remote )?peer|Broken ?pipe|TCPStore|NIXL_ERR_(REMOTE_DISCONNECT|BACKEND)|remote process exit|nccl(Remote|System|UnhandledCuda|Internal)Error|NCCL (error|communicator was aborted)|Dist(Backend|Network)Error'
    - '^([\w.]+\.)?(EOFError|Connect(ion)?\w*Error|Client(Connector|Payload|OS)Error|APIConnectionError|MaxRetryError|CancelledError|KVTransferError|ZMQError)\b'
    - '5\d\d.{0,20}(Internal Server Error|Service Unavailable)'
    - 'NCCL WARN'
  unless:
    - '^(Type|Key|Index|Attribute|Name)Error: '
  explanation: {en: "One process lost contact with another, and no log says why.", zh: 进程之间的连接中断，日志中没有说明原因。}
  next-step: *once
  matches:
    - 'RuntimeError: [gloo/transport/tcp/pair.cc:547] Connection closed by peer'
    - 'ConnectionRefusedError: [Errno 111] Connect call failed'
    - '500 Internal Server Error'
    - 'n1:7:9 [0] NCCL WARN socketProgress: the read failed'
  ignores: ['Rank 0 is connected to 3 peer ranks']

- id: teardown
  role: symptom
  patterns:
    - 'Engine core initialization failed|EngineDeadError|EngineCore (encountered|failed)|WorkerProc (failed|initialization failed)|Executor (failed|worker returned error)|RuntimeError: cancelled|See (root cause|stack trace) above'
    - 'Received sigquit|ChildFailedError|ActorDiedError|Fatal Python error: Aborted|Event loop is closed|cannot schedule new futures|scheduler is dead|terminate called'
    - '(server|process|worker|engine|frontend|proc)\b.{0,60} (died|exited (before|unexpectedly|with)|terminated unexpectedly|(did not|failed to) (become|start|come up))'
    - '^(srun|slurmstepd|salloc|sbatch): error: |(warmup|requests?) failed|Initial test run failed|failure rate'
    - 'daemon disappeared unexpectedly'
  unless:
    - 'task.*: Exited with exit code'
    - '^(Type|Key|Index|Attribute|Name)Error: '
    - 'Assertion failed: |Check failed: '
  explanation: {en: "A server or worker stopped, and no log says why.", zh: 服务或工作进程已停止，日志中没有说明原因。}
  next-step: *once
  matches:
    - 'RuntimeError: Engine core initialization failed. See root cause above.'
    - 'Server process exited before it became healthy'
    - 'torch.distributed.elastic.multiprocessing.errors.ChildFailedError:'
    - 'srun: error: Timed out waiting for job step to complete'
    - 'Gradle build daemon disappeared unexpectedly'
  ignores: ['Starting workers']

- id: unclear-error
  role: symptom
  patterns:
    - '(Error|Exception): (failed to|unable to|could not|cannot|error) (fetch|pull|clon)'
    - '^\W{0,3}(error|fatal|failed)\b.*\b(timeout|timed out|deadline|connect|network|unavailable|unreachable|upload|fetch|pull|quota|capacity|maintenance|busy|try again|temporar|on node|mount|lock)(s|ed|ing|ion|y|ily)?\b'
  unless:
    - '[ (]4[01]\d\b|error downloading|(not|to) (be )?download'
    - '^error: (unused|unresolved|undefined|expected|missing|use of)\b'
  explanation: {en: The error could come from the change or from the infrastructure., zh: 该错误既可能源于本次变更，也可能源于基础设施。}
  next-step: *once
  matches:
    - 'ERROR: could not connect'
    - 'RuntimeError: failed to fetch the index'
  ignores: ['ERROR: the changelog has no entry']

- id: no-result
  role: symptom
  patterns:
    - '^srun: error: .*task.*: Exited with exit code|(benchmark|sweep|\brun) failed|result.* not found|No .*results? (files? )?(were )?found'
  explanation: {en: "The benchmark ended without a result, and no log says why.", zh: 基准测试结束但没有产生结果，日志中没有说明原因。}
  next-step: *once
  matches: ['srun: error: n1: task 0: Exited with exit code 1', 'Run failed: result a.json not found.']
  ignores: ['Wrote the result']

- id: exit-code
  role: symptom
  patterns:
    - '(completed|failed|exited|finished|terminated|exiting) with (non-zero )?(exit |error |return )?(code|status)|returned (a )?non-zero (exit status|code)|did not complete successfully|subprocess-exited-with-error'
    - '^g?make(\[\d+\])?: \*\*\* .*Error \d+|^(Error: )?(Command failed|exit (code|status))|marked build as failure|ELIFECYCLE|^FAILURE: Build failed|custom container implementation failed|failed to run script step'
    - '^ERROR: (Job failed: (exit (code|status)|command terminated)|script returned exit code)|^The command ".*" (failed|exited with [1-9])|Your build exited with [1-9]|^Finished: FAILURE|^(\[INFO\] )?BUILD FAIL(ED|URE)'
  explanation: {en: Nothing that the job left shows why it failed., zh: 任务留下的内容中没有任何能说明失败原因的线索。}
  next-step: *once
  matches:
    - '##[error]Process completed with exit code 1.'
    - 'make: *** [Makefile:3: all] Error 2'
    - 'ERROR: Job failed: exit code 1'
    - 'The command "make test" exited with 2.'
  ignores: ['Process completed.']
