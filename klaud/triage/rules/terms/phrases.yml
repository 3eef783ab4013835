# Wording that says how to read an error or the lines around it. Patterns are as in rules.

log-level-below-error:
  patterns:
    - '(?-i:^(?:[^a-z]|\([^)]*\)|\[[^]]*\]|\S+:\d+ )*\b(?:WARN(?:ING)?|INFO|DEBUG|NOTICE)\b)'
    - '^\W*(warn(ing)?|notice|debug)\b|^npm warn|level=(warn|info|debug)'
    - '(?-i:\w+Warning: |^W: |\bW\d{3,4} \d\d:|^[\d :.-]+: [WI] \S+:\d+\]|\[W\])'
  # NCCL and Kubernetes call their errors warnings.
  unless: ['(?-i:NCCL WARN|^\s*Warning\s+(Failed|Evicted|NetworkNotReady|NodeNotReady|Preempting|Rebooted|Shutdown|ErrImage|InspectFailed|\w+ResizeFailed|OutOf))']
  matches: ['[a.py:3] WARNING no cache', 'npm warn deprecated a', 'W: Failed to fetch a']
  ignores: ['n1:7:9 [0] NCCL WARN Cuda failure', 'ERROR: treating a WARNING as fatal']

caught:
  patterns:
    - '\b(skipping|falling back|retrying|will retry|continuing|trying (port|another|next)|(failed to|could not|unable to) import|waiting \d)\b|, waiting'
    # These commands only poll or tidy.
    - '^(slurm_load_jobs|scancel:|squeue:|sacct:|rm: cannot)'
  matches: ['No module named a, falling back to b', 'scancel: error: Invalid job id specified']
  ignores: ['No module named a']

raised:
  patterns: ['(?-i:^[\w.]*(Error|Exception): )']
  matches: ['torch.OutOfMemoryError: CUDA out of memory']
  ignores: ['error: no such file']

assertion-raised:
  patterns: ['(?-i:AssertionError|AssertionFailed|^assert )']
  matches: ['AssertionError: 1 != 2']
  ignores: ['KeyError: 1']

expected-by-test:
  patterns: ['assert|\bexpect(ed)?\b|mock|simulat|\bwant\b']
  matches: ['expected "Connection reset by peer"']
  ignores: ['Connection reset by peer']

will-retry:
  patterns: ['retrying|will retry|(before|then) retry|try(ing)? again in|trying again|back(ing)? off|retry in|(tries|retries|attempts) (left|remaining)|falling back']
  matches: ['Read timed out, 2 tries remaining']
  ignores: ['Max retries exceeded']

tolerated:
  patterns: ['(?-i:WARN)|\bwarning\b|ignor(ed?|ing)|fall(ing|s)? ?back|optional|non-?fatal|skipping|retrying|report_usage']
  matches: ['Exception ignored in: <function a>']
  ignores: ['Scheduler hit an exception:']

introduces-traceback:
  patterns: [':$|ignored in|fail|error']
  matches: ['WARNING could not load the plugin:']
  ignores: ['WARNING the default config is used']

local-address:
  patterns:
    - 'localhost|\b127\.0\.\d|\[::1?\]|::1:|\b0\.0\.0\.0|testserver|\.(invalid|test)[:/''"]'
    - 'gloo|c10d|TCPStore|\bnccl|dynamo_runtime|\bzmq|\betcd|\bnats\b|/v1/(chat/)?completions|/health'
    - 'unix (domain )?socket|(to|through|on) socket .?/|running locally'
  # Port 53 is the machine's resolver, which is asked about other hosts.
  unless: ['(\b127\.0\.\d|\[::1?\])\S{0,40}:53\b']
  matches: ['connect to 127.0.0.1:8000', 'GET /health failed', 'Failed to connect to socket /run/a']
  ignores: ['lookup pkgs.example.org on 127.0.0.53:53: server misbehaving']

about-fetching:
  patterns: ['fail|unable|not found|no such|missing|install|exit|abort|giv\w+ up']
  matches: ['ERROR: unable to install the tool']
  ignores: ['ERROR: the changelog has no entry']

got-nothing:
  patterns: ['(failed|unable|could not|couldn.t|cannot) (to )?(get|fetch|retrieve|download|reach)|after \d+ (attempts|retries|tries)|retries exceeded|Invalid repository ID']
  matches: ['RuntimeError: gave up after 3 attempts']
  ignores: ['KeyError: 3']

request-refused:
  patterns: ['\b4\d\d:? \(?(Bad Request|Forbidden|Not Found|Conflict)']
  matches: ['ERROR 403: Forbidden']
  ignores: ['ERROR 503: Service Unavailable']

# What other programs say of a file that was not written, or only in part.
damaged-file:
  patterns:
    - 'end.of.(file|input)|\bEOF\b|truncat|corrupt|too (short|small)|null bytes|\bzip|empty|never closed|unterminated|checksum|weight|checkpoint'
    - 'no such file|not (found|exist|recognized)|missing|undefined reference|\.exists\('
    - '(cannot|can.t|could not|couldn.t|unable to|failed to|error) (find|open|read|writ|clos|creat|load|copy)'
  matches: ['a.o: file truncated', 'a.h: No such file or directory', 'error writing a.o']
  ignores: ['error: expected ;']

part-of-trace:
  patterns: ['(?-i:^\s*$|^\s+(at |\.\.\. \d|from )|^ {4}|File "|Traceback|\^\^|frame #)']
  matches: ['  File "a.py", line 3, in b']
  ignores: ['Building the wheel']

# The reason follows on indented lines, and may be a failed download.
reason-below:
  patterns: ['(?-i:^CMake Error)']
  matches: ['CMake Error at a.cmake:3 (message):']
  ignores: ['-- Configuring done']

trouble:
  patterns: ['error|fail|fatal|abort|cannot|can.t|unable|\bnot?\b|refus|denied']
  matches: ['cannot seat the widget']
  ignores: ['Starting']

# Not worth a line of evidence.
filler:
  patterns: ['^([^\pL\pN]*$|##\[(end)?group\]|##\[(start|end)-action|\++ |Traceback |During handling|The above exc|.*\x{fffd}.*\x{fffd})']
  matches: ['-----', '+ make']
  ignores: ['编译失败']
