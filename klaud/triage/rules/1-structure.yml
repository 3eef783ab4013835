# Lines that are no errors, but say how to read the errors around them.

- id: source-code
  role: harmless
  patterns:
    - '^File "[^"]+", line \d+'
    - '^(?-i:at) (async |new )?[\w.$<>/\[\] -]+(\(.*\)|:\d+:\d+)( ~?\[.*\])?( \{)?$'
    - '^(> +)?(?-i:(raise|except|def|class|import|with|elif|return|yield|throw|await|const|let)) \S*([(.:=]|$| [=(a-z]\w* )'
    - '^(> +)?(?-i:(print|echo|printf|logger\.\w+|logging\.\w+|console\.\w+|self\.\w+))[( ]f?["'']'
    - '^>? *\d+ +[|│]'
    - '^\++ '
    - '^(##)?\[command\]'
    - '^(#\d+ )?\[[\w ./-]+\] RUN '
    - '^(#|//|:raises?|:param) '
    - '^frame #\d+'
  matches:
    - '  File "/app/errors.py", line 3, in fail'
    - '    at Socket.onError (node:net:12:3)'
    - '    raise ConnectionError("Connection reset by peer")'
    - '+ echo No space left on device'
    - '  255 | throw timeout_error("Read timed out");'
    - '#9 [build 2/4] RUN curl --fail example.org || echo "Could not resolve host"'
    - 'print("No space left on device")'
    - '[command]/usr/bin/git fetch origin'
    - '# fails with Connection refused'
    - 'frame #3: c10::Error::Error()'
  ignores: ['ConnectionError: Connection reset by peer', 'Import of torch failed']

- id: diff
  role: harmless
  patterns: ['^[-+]']
  near: ['(?m)^ ?(@@ -\d|Diff in )']
  matches: ["@@ -1 +1 @@\n-No space left on device"]
  ignores: ['- No space left on device']

- id: passing-test
  role: harmless
  patterns:
    - '(?-i:(^|\s)(PASSED|SKIPPED|XFAIL|XPASS|RERUN)(\s|$))'
    - '\.\.\. (ok|skipped|ignored|expected failure)\b'
    - '^(?-i:--- (PASS|SKIP)|=== PAUSE|PASS|ok \d+|SKIP)\b'
    - '^(✓|✔|√|○|↓|\(pass\)|\[ +(OK|RUN|SKIPPED) +\])'
    - '^[\d.]+s (call|setup|teardown) '
    - '^\S+\.py::\S+(\[.*\])?$'
    - 'Test +#\d+: .* Passed'
  matches:
    - 'tests/test_net.py::test_retry[Connection timed out] PASSED [ 10%]'
    - '  ✓ reports ENOSPC: no space left on device (3 ms)'
    - 'test net::could_not_resolve_host ... ok'
    - '--- PASS: TestDial/i/o_timeout (0.00s)'
    - '0.52s call tests/test_net.py::test_timeout'
    - '3/9 Test #3: read_error ....   Passed    0.1 sec'
  ignores: ['FAILED tests/test_net.py::test_retry - OSError']

- id: harmless-error
  role: harmless
  patterns:
    - 'dependency resolver does not currently take into account'
    - '\b(ignor(e|ed|ing)) (\w+ )?(error|exception|failure)|(error|exception) ignored|\(ignored\)|\(non-?fatal\)'
    - '(safely|can|may) be ignored|continuing (anyway|without)|proceeding without'
    - 'Unable to register cu(FFT|DNN|BLAS) factory|pynvml package is deprecated'
    - 'NCCL INFO'
    - '^debconf: |^update-alternatives: |invoke-rc\.d: |^dpkg-preconfigure: '
    - 'failed to (save|restore)( the)? cache|Unable to reserve cache|Cache not found'
    - 'ERROR: failed to configure \w+ cache importer|importing cache manifest'
    - '(fail\w*|error|unable) (to |while )?(send|export|report|upload)\w* .{0,20}(usage.?stats|telemetry|traces|spans|metrics to)'
    - '^(Compiling|Checking|Downloaded|Fresh|Removing|inflating:|creating:) [\w./@-]+( v[\d.]+.*)?$'
    - '^(Get|Hit):\d+ |^go: downloading '
    - 'server_args=ServerArgs\(|non-default args: |(?-i:\bNamespace)\(\w+='
    - 'disconnected from the client side|requests\.ClientDisconnect'
    - '^\[ERROR\] *($|-> \[Help|\[Help \d|To see the full stack|Re-run Maven|For more information about the errors|After correcting the problems|mvn <\w+> -rf)'
    - '^(npm (ERR!|error) )?A complete log of this run|^For more information about (this|an) error|^Some errors have detailed explanations'
  matches:
    - "ERROR: pip's dependency resolver does not currently take into account all the packages"
    - "Ignore import error when loading sglang.srt.models.x: No module named 'y'"
    - 'make: [Makefile:3: clean] Error 1 (ignored)'
    - 'This error can be ignored'
    - 'Unable to register cuDNN factory'
    - 'n1:7:9 [0] NCCL INFO NET/IB : No device found.'
    - 'debconf: unable to initialize frontend: Dialog'
    - 'Failed to save cache: the entry exists'
    - '#5 ERROR: failed to configure registry cache importer: not found'
    - 'Failed to export traces to the collector'
    - 'Compiling quick-error v2.0.1'
    - 'go: downloading example.org/errors v1.0.0'
    - 'server_args=ServerArgs(watchdog_timeout=300)'
    - 'Request is disconnected from the client side'
    - '[ERROR] Re-run Maven using the -X switch to enable full debug logging.'
    - 'npm error A complete log of this run can be found in: a.log'
  ignores:
    - 'ModuleNotFoundError: No module named ''y'''
    - 'ModuleNotFoundError: No module named ''opentelemetry'''
    - 'FAILED tests/test_telemetry.py::test_a'

- id: download-succeeded
  role: recovery
  affects: [network, dependency-resolution, image-missing, package-lock, registry-transfer, credentials]
  patterns:
    - '^Successfully (installed|pulled|downloaded) '
    - '^(Installed|Audited) \d+ packages? in |^added \d+ packages(, and| in| from)'
    - '^Status: (Downloaded newer image|Image is up to date)|^Login Succeeded'
    - '^HEAD is now at |^Switched to a new branch| deltas: 100%'
    - ' saved \[\d+|^Processing triggers for |Creating squashfs filesystem'
    - '^Fetching \d+ files: 100%|^Executing transaction: .*done'
    - '^Command completed after \d+ attempt|succeeded (on|after) (attempt|retry|\d+)'
  matches:
    - 'Successfully installed six-1.16.0'
    - 'HEAD is now at 12778b1 Update'
    - 'added 12 packages in 3s'
    - 'Status: Downloaded newer image for a/b:v1'
    - '''a.tgz'' saved [1024/1024]'
    - 'Fetching 12 files: 100%'
    - 'Command completed after 2 attempt(s).'
  ignores: ['Installing collected packages: six']

- id: server-launched
  role: recovery
  patterns:
    - 'sglang\.launch_server|(sglang|vllm) serve |vllm\.entrypoints|trtllm-serve |-m dynamo\.|torchrun '
    - 'Load weight begin|Starting to load model'
  matches:
    - '+ python3 -m sglang.launch_server --tp 4'
    - 'Load weight begin. avail mem=78.1 GB'
  ignores: ['Collecting sglang']

- id: weights-loading
  role: recovery
  affects: [gpu-stack-down, gpu-absent, gpu-occupied, node-unhealthy]
  patterns: ['Load weight end|Loading weights took|Model loading took']
  matches: ['Load weight end. avail mem=28.1 GB']
  ignores: ['Load weight begin. avail mem=78.1 GB']

- id: gpus-checked-again
  role: recovery
  affects: [gpu-busy-at-start]
  patterns: ['NVIDIA-SMI \d+\.\d|^(all )?GPUs are (now )?(free|idle|clean)']
  matches: ['| NVIDIA-SMI 580.126.09 Driver Version: 580.126.09 |']
  ignores: ['NVIDIA-SMI has failed']

- id: job-scheduled
  role: recovery
  affects: [scheduler-unavailable, not-scheduled, still-queued]
  patterns: ['Granted job allocation|has been allocated resources|^Submitted batch job|Step created for |Successfully assigned ']
  matches: ['salloc: Granted job allocation 7']
  ignores: ['salloc: Pending job allocation 7']

- id: image-being-built
  role: recovery
  affects: [image-missing]
  patterns: ['^STEP 1/\d+: FROM|load build definition from']
  matches: ['STEP 1/9: FROM ubuntu:22.04']
  ignores: ['manifest unknown']

- id: server-ready
  role: recovery
  affects:
    [network, harness, engine-bug, image-contents, api-mismatch, port-conflict, memory-budget,
     model-files, config, node-setup, fabric, peer-lost, tokenizer, build]
  patterns:
    - 'server is fired up|Application startup complete|Model is ready|server is (ready|healthy)\b'
  matches: ['INFO:     Application startup complete.']
  ignores: ['Model is not ready, waiting for 1 prefills']

- id: stage-passed
  role: recovery
  affects: [network, harness, engine-bug, image-contents, api-mismatch, port-conflict, config, storage, credentials, peer-lost]
  patterns:
    - '^=+ \d+ passed(,( \d+ (skipped|warnings?|deselected|xfailed|xpassed),?)+ in | in )'
    - '^(\[INFO\] )?BUILD SUCCESS|^test result: ok\.|^(?-i:ok)  \t\S+\t'
    - '^(\[\w+\] )?Tests run: \d+, Failures: 0, Errors: 0|^Tests: +(\d+ skipped, )?\d+ passed, \d+ total'
    - '^(?-i:OK) \(skipped=\d+\)|^-- Configuring done'
  matches:
    - '===== 12 passed, 1 skipped in 3.1s ====='
    - '[INFO] BUILD SUCCESS'
    - '[INFO] Tests run: 12, Failures: 0, Errors: 0, Skipped: 0'
    - '-- Configuring done (1.2s)'
  ignores: ['===== 1 failed, 12 passed in 3.1s =====']

- id: caused-by
  role: link
  patterns:
    - 'During handling of the above exception|The above exception was the direct cause'
    - '^(Caused by|\[cause\]|cause):'
  matches:
    - 'Caused by: java.net.SocketException'
    - 'During handling of the above exception, another exception occurred:'
  ignores: ['a failure caused by the network']

# Who a failed request went to. The first that matches names the category.

- id: model-hub
  role: service
  category: model-hub
  patterns: ['huggingface|\bhf\.co\b|HfHub|\bhf download|modelscope|/api/models/|xethub|/resolve/main/']
  matches: ['huggingface_hub.errors.HfHubHTTPError']
  ignores: ['Collecting numpy']

- id: container-registry
  role: service
  category: registry
  patterns:
    - 'docker\.io|ghcr\.io|nvcr\.io|quay\.io|gcr\.io|\.ecr\.|azurecr|/v2/(\S+/(manifests|blobs)/|")|docker://'
    - 'enroot|pyxis|skopeo|docker (pull|push|login)|response from daemon|(pull|push)(ing)? image|image manifest|Querying registry|source metadata|toomanyrequests'
  matches: ['+ enroot import docker://registry.example.org#a/b']
  ignores: ['Collecting numpy']

- id: package-index
  role: service
  category: package-download
  patterns:
    - '\b(pip3?|uv|npm|pnpm|yarn|cargo|crates|maven|mvn|gradle|apt|apt-get|apk|dnf|yum|conda|mamba|gem|nuget|nupkg|choco|pod install|rustup|brew|composer)\b'
    - '/simple/|\.(whl|deb|rpm|jar|pom|crate)\b|repodata|Failed to fetch|^go: |Collecting |transfer (artifact|metadata)|download distribution|download of \S+ failed|service index'
  matches:
    - '  File "pip/_vendor/urllib3/response.py", line 1'
    - 'GET https://pkgs.example.org/simple/a/'
  ignores: ['Starting the server']

- id: ci-service
  role: service
  category: ci-service
  patterns: ['(https?://|@|host=.)[\w.-]*github(usercontent)?\.com|actions/|buildkit|load metadata for|exporting to|blob\.core\.windows|\bartifact|\bgit (fetch|clone)|/usr/bin/git|Cloning into|fetch-pack|RPC failed|unable to access|API rate limit|secondary rate limit|Unexpected HTTP response']
  matches: ['[command]/usr/bin/git fetch origin']
  ignores: ['Starting the server']

- id: remote-host
  role: service
  category: network
  patterns: ['https?://[a-z][\w-]*\.[\w.-]*[a-z]|host=.[a-z][\w-]*\.[a-z]|\bdownload(ing)?\b|\b(curl|wget)\b|:443\b|remote server|when calling the \w+ operation|Invoke-(WebRequest|RestMethod)']
  matches: ['GET https://data.example.org/a']
  ignores: ['GET http://10.0.0.3:8000/a']
