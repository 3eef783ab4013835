# Tests, compilers, linters, dependencies and workflows.

- id: failed-test
  role: test
  category: test-failure
  verdict: code
  patterns:
    - '^(\[gw\d+\] \[ *\d+%\] )?(?-i:FAILED|ERROR) (\[[\d.]+s\] )?(?P<name>\S+\.py(::[^\s\[]+(\[.*?\])?)?)( - |\s*$)'  # pytest
    - '^(?P<name>\S+\.py::[^\s\[]+(\[.*\])?) (<- \S+ )?(?-i:FAILED|ERROR)\b'
    - '^test (\[\w+\] )?(?P<name>.+) \.\.\. FAILED'  # cargo
    - '^(?-i:FAIL) \[ *[\d.]+s\] (\(.*\) )?(?P<name>.+)'  # nextest
    - '^\[  FAILED  \] (?P<name>[\w/]+\.[\w/]+)'  # GoogleTest
    - '^\d+ - (?P<name>\S+) \((Failed|SEGFAULT|Subprocess aborted)\)'  # CTest
    - '^(?P<name>[\w.$]+ > .+) (?-i:FAILED)$'  # Gradle
    - '^not ok \d+ (- )?(?P<name>[^#]+)$'  # TAP
    - '^rspec (?P<name>\./\S+)'
    - '^\(fail\) (?P<name>.+?)( \[[\d.]+ms\])?$'  # Bun
    - '^(?P<name>//\S+) +(?-i:FAILED) in '  # Bazel
    - '^(?-i:Failed) (?P<name>[\w.]+)(\(.*\))? \[[\d <]+ ?m?s\]'  # dotnet
    - '^Test Case ''(?P<name>.+)'' failed \('  # XCTest
    - '^\d+/\d+ (?P<name>\S.*?) +(?-i:FAIL) +[\d.]+s'  # Meson
    - '^\d+\) test (?P<name>.+ \([\w.]+\))$'  # ExUnit
    - '^(?P<name>[\w:]+#test_\w+)( \[\S+\])?:$'  # Minitest
  explanation: &tests {en: Tests failed., zh: 测试未通过。}
  next-step: &fix-tests {en: "Run them locally, and fix the code or the tests.", zh: 请在本地运行这些测试，并修复代码或测试。}
  matches:
    - 'FAILED tests/test_a.py::test_b[x y] - ValueError: no'
    - 'test a::b ... FAILED'
    - 'ATest > adds() FAILED'
    - 'Test Case ''-[ATests testAdds]'' failed (0.1 seconds).'
    - '3/9 a:suite / adds   FAIL   0.12s   exit status 1'
    - '1) test adds (A.BTest)'
    - 'ATest#test_adds [test/a_test.rb:3]:'
    - 'tests/test_a.py::test_b FAILED [ 50%]'
    - 'FAIL [   0.004s] a b::c'
    - '[  FAILED  ] A.Adds (0 ms)'
    - '3 - adds (Failed)'
    - 'not ok 3 - adds'
    - 'rspec ./spec/a_spec.rb:3 # A adds'
    - '(fail) a > adds [0.12ms]'
    - '//a:b_test   FAILED in 0.3s'
    - 'Failed A.B.Adds [12 ms]'
  ignores: ['FAILED: build/a.o', 'not ok 3 - later # TODO']

- id: test-report
  role: report
  category: test-failure
  verdict: code
  patterns:
    - '^_+ ERROR (collecting|at \w+ of) (?P<name>.+?) _+$'  # pytest
    - '^_*_ (?P<name>(test|\[doctest\]).*?) _+$'
    - '^_*____ (?P<name>\S*test.*?) _+$'
    - '^(?-i:FAIL|ERROR): (?P<name>test\w* \([\w.]+\))'  # unittest
    - '^--- FAIL: (?P<name>\S+)'  # Go
    - '^● (?P<name>.+)'  # Jest
    - '^(?-i:FAIL) +(\|?[\w-]+\|? +)?(?P<name>\S+\.[cm]?[jt]sx? > .+)'  # Vitest
    - '^---- (\[\w+\] )?(?P<name>.+) stdout ----'  # cargo
    - '^(\[ERROR\] )?(?P<name>[\w.$]+(\(.*\))?(\[.*\])?) +(-- )?Time elapsed: .*<<< (FAILURE|ERROR)'  # Surefire
    - '^\d+\) (?P<name>\[\w+\] › .+?|[\w\\]+Test::test\w+.*?)[ ─]*$'  # Playwright, PHPUnit
  unless: ['^● (Console|Deprecation|Validation|\S+\.service)']
  explanation: *tests
  next-step: *fix-tests
  matches:
    - '______ TestA.test_b ______'
    - '--- FAIL: TestDial (0.01s)'
    - '  ● parser › reads a list'
    - '______ ERROR collecting tests/test_a.py ______'
    - 'FAIL: test_adds (tests.A.test_adds)'
    - 'FAIL  src/a.test.ts > adds'
    - '---- a::adds stdout ----'
    - '[ERROR] adds(a.BTest)  Time elapsed: 0.1 s  <<< FAILURE!'
    - '1) [chromium] › a.spec.ts:3:1 › adds'
  ignores: ['  ● Console', '______ summary ______']

- id: test-output
  role: test-output
  patterns: ['^=== (RUN  |CONT  |NAME  ) ?(?P<name>\S+)']
  matches: ['=== RUN   TestDial/no_route']
  ignores: ['=== PAUSE TestDial']

- id: failed-test-count
  category: test-failure
  verdict: code
  patterns:
    - '^[1-9]\d* failing$|^[1-9]\d* examples?, [1-9]\d* failures?|^\d+ runs, \d+ assertions, [1-9]\d* failures'
    - '^=* ?[1-9]\d* failed(, \d+ \w+)* in [\d.]+s|^Tests?:? +[1-9]\d* failed|\b[1-9]\d* (tests?|specs?|examples?) failed|^panic: test timed out|Required test coverage .* not reached|coverage threshold .* not met'
    - '^No tests found, exiting with code 1'
    - 'Tests run: \d+, +Failures: ([1-9]|0, +Errors: [1-9])|There (are|were) (test failures|failing tests)|^FAILED \((failures|errors)='
  explanation: *tests
  next-step: *fix-tests
  matches:
    - '  3 failing'
    - '12 examples, 1 failure'
    - 'Tests  1 failed | 80 passed (81)'
    - 'No tests found, exiting with code 1'
    - 'Tests run: 12, Failures: 1, Errors: 0, Skipped: 0'
  ignores: ['12 examples, 0 failures']

- id: lint
  category: lint
  verdict: code
  patterns:
    - '^\S+\.pyi?:\d+(:\d+)?:? (- )?error: |^\S+:\d+:\d+: (?-i:F4|F5|F8|E1|E2|E3|E4|E5|E7|W2|W3|W6|I0|B0|D1)\d\d |^(?-i:[A-Z]{1,4}\d{3,4}) \[\*\] '
    - '^\d+:\d+ +error +.* [@\w/-]+$|^✖ \d+ problems? \([1-9]|^Found [1-9]\d* errors?( in \d+ files?|\.| \()|^\S+\.go:\d+:\d+: .* \([a-z]+\)$'
    - 'warnings? treated as errors?|implied by .-D warnings|\(with warnings treated as errors\)'
    - '^would reformat|files? would be reformatted|Code style issues (were )?found|Imports are incorrectly sorted|^Diff in \S+( at line |:)\d+|code should be clang-formatted'
    - '\.{5}Failed$|files were modified by this hook|[1-9]\d* offenses? detected|You have \d+ Checkstyle violation|had format violations|Too many files with unapproved license|(\^--|-\^) SC\d{4}'
    - '(please|you need to|try|must) (re-?)?run(ning)? .{0,30}(prettier|fmt|format|lint|spotless|tidy|generate|codegen)'
    - '(error|fail).*\b(is|are) (not up.to.date|out.of.(date|sync)|not (properly |correctly )?formatted)'
    - '^error\[(vulnerability|unmaintained|banned|rejected|unlicensed)\]'
    - '^--> \S+\.pyi?:\d+:\d+$'
    - '^(error: )?[1-9]\d* (\w+ severity )?vulnerabilit(y|ies) found|Checkstyle rule violations were found|Lint found \w* ?errors|^\[ant:checkstyle\] \[ERROR\]'
  unless: ['lock.?file']
  explanation: {en: "A linter, formatter or type checker objected.", zh: 代码未通过风格、格式或类型检查。}
  next-step: {en: Run the same check locally and commit its fixes., zh: 请在本地运行同一检查，并提交修复。}
  matches:
    - 'a/b.py:3:1: F401 `os` imported but unused'
    - 'a/b.py:6: error: Name "x" is not defined  [name-defined]'
    - 'Would reformat: a.py'
    - 'Found 1 error.'
    - 'build finished with problems, 2 warnings (with warnings treated as errors).'
    - '12 files inspected, 1 offense detected'
    - 'error[vulnerability]: Connection reset causes denial of service'
    - '--> a/b.py:3:1'
    - 'Please run make format'
    - 'error: the generated files are out of date'
    - 'error: 2 vulnerabilities found!'
  ignores: ['Found 0 errors.', 'ruff.....................Passed']

- id: toolchain-missing
  category: image-contents
  verdict: code
  confidence: tentative
  patterns:
    - 'can.t find crate for .(core|std).|target may not be installed|toolchain .* is not installed'
    - 'JAVA_HOME is (not set|set to an invalid)|invalid (target|source) release|Unsupported (class file )?major(\.minor)? version|No CMAKE_\w+_COMPILER could be found|CUDA_HOME environment variable is not set'
  explanation: {en: "The compiler, or its part for this target, is missing or of the wrong version.", zh: 编译器或其针对该目标的组件缺失，或版本不符。}
  next-step: {en: "Install it in the image, or on the runner.", zh: 请在镜像或 runner 上安装。}
  matches:
    - "error[E0463]: can't find crate for `core`"
    - 'javac: invalid target release: 17'
  ignores: ["error[E0463]: can't find crate for `serde`"]

- id: compile-error
  category: compile-error
  verdict: code
  patterns:
    - '^\S+\.\w+(:\d+(:\d+)?|\(\d+(,\d+)?\)) ?(:| -) (fatal )?error\b'
    - '^error\[E\d+\]|^\[ERROR\] \S+\.(java|scala|kt):\[?\d+[,:]|^e: \S+\.kts?:'
    - '^(vet: )?\S+\.go:\d+:\d+: |\berror (?-i:TS|CS|C|LNK)\d{4}\b'
    - 'undefined reference to|Undefined symbols for architecture|lld: error: |multiple definition of|ld: cannot find -l'
    - '^(Syntax|Indentation|Tab)Error: |^CMake Error|^configure: error: |meson\.build:\d+:\d+: ERROR|Module not found: (Error: )?Can.t resolve|NVCC compilation failed|nvcc fatal'
    - 'failed to resolve import|\[ERROR\] Could not resolve "|^Failed to compile\.|^Type error: '
    - ' \S+\.\w+:\d+:\d+: (fatal )?error:'
    - 'failed jit build \['
    - '\bCompil(ation|e) failed\b|^\S+\.(java|scala):\d+: (cannot find symbol|package \S+ does not exist)'
  unless: ['https?://\S+.*(dial tcp|timeout|EOF|reset|stream error)|: reading https?://', 'SyntaxError: .*JSON', '(failed to|error|could not) download|^CMake Error.*(download|clone|FetchContent)|: error (NU\d+|MSB\d+|):']
  explanation: {en: The code does not compile., zh: 代码编译失败。}
  next-step: {en: Fix the first error; later ones often follow from it., zh: 请先修复第一个错误，后续错误往往由它引起。}
  matches:
    - 'error[E0063]: missing field `a` in initializer of `B`'
    - 'a.cc:3:5: error: expected ;'
    - 'src/a.ts(3,1): error TS2304: Cannot find name ''x''.'
    - 'test/gtest/meson.build:65:18: ERROR: Unknown variable "cuda_flags".'
    - '[vite]: Rollup failed to resolve import "a" from "/src/main.ts".'
    - 'Step #5 - "make_all": TestsSV.hs:19:1: error:'
    - 'a.o: undefined reference to `b'''
    - 'failed jit build [module_a]'
    - 'build.xml:3: Compile failed; see the compiler error output for details.'
  ignores: ['a.cc:3:5: warning: unused variable', 'a.go:3:2: b@v1: Get "https://proxy.example.org/b.zip": dial tcp: i/o timeout']

- id: dependency-conflict
  category: dependency-resolution
  verdict: code
  patterns:
    - 'ResolutionImpossible|\(from versions: \d|have conflicting dependencies|requirements are unsatisfiable|requires a different Python|\bERESOLVE\b|failed to select a version for|version solving failed'
    - 'UnsatisfiableError|Could not solve for environment specs|missing go\.sum entry|updates to go\.mod needed|Blocked mirror for repositories|The engine "node" is incompatible'
    - 'lock.?file.* (needs to be updated|would have been modified|is (not up to|out of) date)|package-lock\.json.* are (not )?in sync|OUTDATED_LOCKFILE|changed significantly since|requires (rustc|go >=) [\d.]+'
    - 'verifying \S+: checksum mismatch'
    - 'lock file.s \S+ does not satisfy'
    - 'nothing provides \S+.* needed by|conflicting requests|could not find compatible versions for|requirements could not be resolved to an installable set'
  explanation: {en: The dependencies cannot be satisfied together., zh: 依赖项之间存在冲突，无法同时满足。}
  next-step: &pins {en: Correct the pins or the lock file., zh: 请修正版本约束或锁文件。}
  matches:
    - 'npm error code ERESOLVE'
    - 'ERROR: ResolutionImpossible: for help visit the manual'
    - 'error: Your lockfile is out of date: the node version pinned does not match'
    - 'verifying example.org/a@v1.2.0: checksum mismatch'
    - 'UnsatisfiableError: The following specifications are incompatible'
    - 'npm error Invalid: lock file''s a@1.0.0 does not satisfy a@2.0.0'
    - '- nothing provides a = 1 needed by b-2.noarch'
  ignores: ['Resolved 12 packages in 3ms']

- id: dependency-missing
  role: consequence
  category: dependency-resolution
  verdict: code
  patterns:
    - 'No matching distribution found|Could not find a version that satisfies|No solution found when resolving|PackagesNotFoundError|ResolvePackageNotFound'
    - 'No matching version found|code (E404|ETARGET)|error NU110[123]|no matching package named|unknown revision|Could not (find artifact|resolve (all )?(dependencies|files|artifacts))|could not be resolved'
    - 'has no installation candidate|Unable to locate package|unmet dependencies|No match for argument|unable to select packages|does not have a Release file'
    - '(error|fail).*\b404\b.{0,20}Not Found|returned error( code)?: 404|HTTP (Error|response:) 404|404 Client Error|version .* was not found'
  unless: ['localhost|127\.0\.0\.1|0\.0\.0\.0']
  explanation: {en: A package or file that the job asks for does not exist., zh: 任务请求的软件包或文件不存在。}
  next-step: *pins
  matches:
    - 'ERROR: No matching distribution found for a==9'
    - 'E: Unable to locate package a'
    - '> Could not resolve all files for configuration '':app:compileClasspath''.'
    - '##[error]Unexpected HTTP response: 404'
  ignores: ['Requirement already satisfied: a']

- id: workflow-mistake
  category: config
  verdict: code
  patterns:
    - 'Input required and not supplied|Resource not accessible by|Username and password required|\bENEEDAUTH\b|Unable to resolve action|Can.t find .action\.ya?ml|The (workflow|template) is not valid'
    - 'automatically failed because it uses a deprecated|an artifact with this name already exists|artifact name is not valid|Permission to \S+ denied to|refusing to allow .* to create or update|protected branch hook declined|detected dubious ownership|fatal: unsafe repository|: unbound variable|syntax error near unexpected token'
    - 'Payload Too Large|Request Entity Too Large|dockerfile parse error|Missing script: |No rule to make target|CONFLICT \(content\)|yaml\.\w+\.\w+Error'
    - 'denied: (permission_denied|installation not allowed|requested access to the resource)'
    - 'is not allowed to be used in \S+ Actions in this'
    - 'Malformed POM|Non-parseable POM|Could not compile (build|settings) file|failed to parse manifest|Task .\S+ not found in (root )?project|Unknown lifecycle phase|Target "\S+ does not exist in the project'
    - '(status ?code|status|HTTP|HTTP/1\.1|HTTP/2)(": |: | |=)413\b'
  explanation: {en: "The workflow, a script or its configuration is wrong.", zh: 工作流、脚本或其配置有误。}
  next-step: &change {en: Change what the message names; a rerun will fail the same way., zh: 请修改错误信息所指之处；直接重跑仍会失败。}
  matches:
    - '##[error]Input required and not supplied: token'
    - 'run.sh: line 3: A: unbound variable'
    - 'denied: permission_denied: write_package'
    - 'make: *** No rule to make target ''a''.  Stop.'
    - 'a/b@v1 is not allowed to be used in c/d. Actions in this workflow must be verified.'
    - '[ERROR] Non-parseable POM /work/pom.xml: end tag name must match'
    - 'The upload failed with status code 413'
  ignores: ['with: token']

- id: not-installed
  role: consequence
  category: image-contents
  verdict: code
  patterns:
    - 'ModuleNotFoundError|No module named|Cannot find (module|package) .|ERR_MODULE_NOT_FOUND|ClassNotFoundException|NoClassDefFoundError|PackageNotFoundError'
    - ': command not found|^\S*sh: (\d+: )?\S+: not found|executable file not found|Unable to locate executable|is not recognized as (an internal|the name|a name)|cannot open shared object file'
    - 'enroot-switchroot: failed to execute|execve\(\): [\w.-]+: No such file|cannot load such file|not (found )?(on|in) (the |your )?\$?PATH'
    - 'Error: [\w-]+ is not (installed|available)\.?$'
  explanation: {en: "A module, library or program is not installed.", zh: 缺少某个模块、库或程序。}
  next-step: {en: "Install it, or use an image that has it.", zh: 请安装该依赖，或改用包含它的镜像。}
  matches:
    - 'ModuleNotFoundError: No module named ''a'''
    - 'sh: 1: pnpm: not found'
    - 'fatal: ''makensis'' not on PATH'
    - 'Error: jq is not installed.'
  ignores: ['Found module a']

- id: file-missing
  role: consequence
  category: harness
  verdict: code
  patterns:
    - 'FileNotFoundError|ENOENT: no such file|FileNotFoundException|NoSuchFileException|can.t open file|failed to (compute cache key|calculate checksum).*not found'
    - 'Cannot find path .* because it does not exist'
  unless: ['/dev/shm|/psm_']
  explanation: {en: A file that the job needs is not there., zh: 任务所需的文件不存在。}
  next-step: {en: "Check the path, and the step that should have made the file.", zh: 请检查路径，以及本应生成该文件的步骤。}
  matches:
    - 'FileNotFoundError: [Errno 2] No such file or directory: ''a.json'''
    - '| Cannot find path ''D:\a\dist\a.exe'' because it does not exist.'
  ignores: ['Wrote a.json']

- id: call-refused
  role: consequence
  category: harness
  verdict: code
  # The errno values that say what the program did wrong.
  patterns:
    - '(: |\] )(Not a directory|Is a directory|Directory not empty|File ?name too long|Symbolic link loop|No file descriptors available|Argument list too long|Too many levels of symbolic links|(Invalid )?cross-device link|Too many open files|File too large)($|: | \()'
    - '(?-i:\b(ENOTDIR|EISDIR|ENOTEMPTY|ENAMETOOLONG|E2BIG|ELOOP|EXDEV|EMFILE|EEXIST): )'
  unless: ['^(rm|rmdir): ']
  explanation: {en: The system refused a file operation that the job asked for., zh: 系统拒绝了任务请求的文件操作。}
  next-step: {en: Check the path or the limit that the message names., zh: 请检查错误信息中提到的路径或限制。}
  matches:
    - 'run.sh: line 3: /usr/bin/env: Argument list too long'
    - "Error: EISDIR: illegal operation on a directory, read"
  ignores: ['OSError: [Errno 23] Too many open files in system']

- id: read-only
  role: consequence
  category: config
  verdict: code
  patterns: ['Read-only file system']
  explanation: {en: The job wrote to a folder that is mounted read-only., zh: 任务向只读挂载的目录写入了数据。}
  next-step: {en: "Write elsewhere, or mount the folder writable.", zh: 请改写到其他位置，或以可写方式挂载该目录。}
  matches: ["OSError: [Errno 30] Read-only file system: '/root/.cache'"]
  ignores: ['mounted /models read-only']

- id: nothing-to-upload
  role: consequence
  category: harness
  verdict: code
  patterns: ['No files were found with the provided path']
  explanation: {en: An earlier step did not make the files that this one uploads., zh: 之前的步骤没有生成此步骤要上传的文件。}
  next-step: {en: Read the output of the step that should have made them., zh: 请查看本应生成这些文件的步骤的输出。}
  matches: ['##[error]No files were found with the provided path: dist.']
  ignores: ['With the provided path, there will be 1 file uploaded']

- id: crash
  role: exception
  category: engine-bug
  verdict: code
  patterns:
    - 'Segmentation fault|Fatal Python error: Floating|signal:? (11|SIGSEGV)\b|ERROR: \w+Sanitizer|double free or corruption|WARNING: DATA RACE'
    - '^(?-i:panic): |^fatal error: |thread .* panicked at|Assertion (.* )?failed|Check failed: |^what\(\): '
    - '^LLVM ERROR: |^(rocBLAS|hipBLASLt|rocblaslt|MIOpen) error: '
  explanation: {en: A process crashed., zh: 进程崩溃。}
  next-step: &trace {en: Follow the trace to the code that raised it., zh: 请根据调用栈定位出错的代码。}
  matches:
    - 'Fatal Python error: Segmentation fault'
    - 'thread ''main'' panicked at src/a.rs:3:5:'
    - 'LLVM ERROR: Cannot select: intrinsic'
  ignores: ['Compiling panic-message']

- id: exception
  role: exception
  category: harness
  verdict: code
  patterns:
    - '^(Exception in thread "[^"]*" |Caused by: |Uncaught |Unhandled exception\. )?(([\w$]+(\.|::))*(?-i:[A-Z]\w*Error)|(\w+\.)+(?-i:\w+Error))( \[\w+\])?(: |:?$)'
    - '^(Exception in thread "[^"]*" |Caused by: |Unhandled exception\. )?([\w$]+\.)*(?-i:\w*Exception)(: |:?$)'
    - '(\] |^(?-i:ERROR): +|^[\w@/-]+:[\w:-]+: )(\w+\.)*(?-i:[A-Z]\w+Error): '
    - '^(?-i:[A-Z]\w+Warning): .*error|^assert \S.* (==|!=|in|is|<|>|<=|>=) '
    - '^\S+\.rb:\d+:in .* \([\w:]+\)$|^(PHP )?(Fatal|Parse) error: '
    - '^Failure/Error: '
    - '^(\w+\.)+(exc|errors|exceptions)\.(?-i:[A-Z])\w+(: |$)|^(\w+\.)+\w+(?-i:Failed|Failure): |^Stop(Async)?Iteration$'
    - '^\d+ validation errors? for '
    - '^[\w.]*NVMLError_(Uninitialized|AlreadyInitialized|InvalidArgument|InsufficientSize|FunctionNotFound|ArgumentVersionMismatch|Deprecated): '
  explanation: {en: An error in the program ended it., zh: 程序因自身错误而终止。}
  next-step: *trace
  matches:
    - 'KeyError: ''a'''
    - 'Exception in thread "main" java.lang.IllegalStateException: no'
    - 'E       assert 1 == 2'
    - 'a.rb:3:in ''b'': undefined method ''c'' for nil (NoMethodError)'
    - 'nixl._bindings.nixlInvalidParamError: NIXL_ERR_INVALID_PARAM'
    - 'torch._dynamo.exc.Unsupported: Attempted to call a skipped function'
    - 'RuntimeError:'
    - 'web:build: TypeError: a is not a function'
    - 'Failure/Error: expect(a).to eq(1)'
    - '1 validation error for Config'
    - 'pynvml.NVMLError_FunctionNotFound: Function Not Found'
  ignores: ['Handling KeyError gracefully']

- id: build-failed
  role: wrapper
  category: build
  verdict: code
  patterns:
    - 'Execution failed for task|^> Task \S+ FAILED|Failed to execute goal|error: could not compile|Failed (building|to build) (wheel|editable|installable)|metadata-generation-failed|(Error|Exception): .{0,40}(install(ation)?|command|build|setup) failed|Error building extension'
    - '^\* What went wrong:'
    - '^\S+\.xml:\d+: \S|Bad exit status from \S+ \(%\w+\)'
  explanation: {en: A build task failed., zh: 构建任务失败。}
  next-step: &read {en: Read the quoted lines and the output just above them., zh: 请查看引用的日志及其上方的输出。}
  matches:
    - 'Execution failed for task '':app:check''.'
    - '* What went wrong:'
    - 'error: Bad exit status from /var/tmp/rpm-tmp.a (%build)'
  ignores: ['> Task :app:check UP-TO-DATE']

- id: error-message
  role: complaint
  category: harness
  verdict: code
  patterns:
    - '^(\[|❌ ?|[│|] |\S+ ?: )?error(\]| ?\w* ?:| -|\[| \() *\S'
    - '^(\[|❌ ?)?(fatal|fail(ed|ure)?)(\]|:) *\S'
    - '^(?-i:ERROR|FATAL) +\w|^\w+_test\.go:\d+: '
    - '^(✖|✗|×|⨯) *\S|^npm (ERR!|error) \w'
    - '^\S+: (line \d+: )?.*: (No such file or directory|Permission denied|Operation not permitted)$'
    - '\bUCX +ERROR |^(?-i:E\d{4}) \d\d:.*(error|fail)'
    - '(?-i:\b(PostStartHookError|FailedPostStartHook)\b)'
  unless: ['^\w+: (true|false),?$']
  explanation: &ended {en: "The step ended with an error message, and nothing points at the infrastructure.", zh: 该步骤报错退出，且没有迹象表明是基础设施问题。}
  next-step: *read
  matches:
    - 'ERROR: the changelog has no entry for this change'
    - '│ Error: Unsupported argument'
    - 'jq: error (at a.json:1): Cannot iterate over null'
    - 'fatal: not a git repository'
    - 'ERROR  the size is wrong'
    - 'npm error code 1'
    - 'cat: a.txt: No such file or directory'
    - '[1] UCX  ERROR no usable transports'
    - 'Reason: PostStartHookError'
  ignores: ['0 errors, 0 warnings']

- id: objection
  role: last-words
  category: harness
  verdict: code
  patterns:
    - '\b(make sure|please|you (must|should|need to)|did you forget) .{0,40}\b(run|updat|add|fix|commit|regenerat|remov|sign|rebas)'
    - '\b(must|should) (not |only )?(be|have|contain|match|start|end|include)\b|\b(is|are) not allowed|does not (match|conform|meet|pass)|\bmismatch|violations?\b|\bdiffers?\b'
    - '^Warning, treated as error'
    - '^diff --git |^@@ -\d|uncommitted changes|working (tree|directory) is (dirty|not clean)|^modified: |^(?-i:FAIL|FAILED)\b|(?-i:\bFAILURES?\b|\bFAIL(ED)?:)|[1-9]\d* (errors?|problems?|issues?|vulnerabilit\w+)\b'
    - '^❌|\b(check|validation|lint\w*|tests?|build|verification|compilation)s? (has |have )?failed'
    - '^\S+\.\w+:\d+(:\d+)?:? \S|\b[1-9]\d* warnings? in strict|too many warnings|\bregress(ed|ion)\b'
    - '\b(invalid|unsupported|unknown|unexpected|undefined|unused|undocumented|missing|duplicate|outdated|incorrect|malformed|forbidden|broken|illegal)\b'
    - '\b(needs?|requires?) (to be |re)?\w*(fmt|format|updat|generat|review|label)|following files|\bnot (formatted|sorted|signed|valid|set|defined|supported)|already exists'
  unless: ['^\W*(warn(ing)?[^,a-z]|info|debug|note|notice|hint)|warning: |\b(0|no) (\w+ )?(errors?|issues?|missing|unused|broken|invalid)|download|upload|network|connect|time.?out|timed|again later|checksum', 'contact your self hosted runner administrator']
  explanation: *ended
  next-step: *read
  matches:
    - 'Please run make docs and commit the result.'
    - 'Commit titles must start with a verb'
    - './a/b.py:12: recieve ==> receive'
    - 'The following files need gofmt:'
    - 'Warning, treated as error:'
    - 'diff --git a/go.sum b/go.sum'
    - 'The licence check failed'
    - 'Found an undocumented option'
  ignores: ['Build finished', 'Download failed, please run it again later']
