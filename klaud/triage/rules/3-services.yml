# Requests that failed. A rule of the category `network` counts only if the request left the job,
# and takes its category from the service that was asked.

- id: rate-limit
  category: network
  verdict: infra
  needs-remote: true
  patterns:
    - '\b429\b.{0,30}Too Many Requests|toomanyrequests|too many 429 error|\bE429\b'
    - '(error( code)?|returned).{0,2}[ =:(]429\b'
    - '(HTTP(/1\.0|/1\.1|/2|/2\.0)?|status( ?code)?|response( code)?)("?(:|: | )|'': |=| = |\(| \()429\b'
    - 'rate limit exceeded|exceeded a secondary rate limit|reached your (\w+ )?pull rate limit|\bSlowDown\b|ThrottlingException|RequestLimitExceeded'
  explanation: {en: A service refused the request because of its rate limit., zh: 请求因触发服务的速率限制而被拒绝。}
  next-step: {en: "Rerun later. If it recurs, log in or use a mirror.", zh: 稍后重新运行；若再次出现，请登录或改用镜像源。}
  matches:
    - '429 Client Error: Too Many Requests for url: https://hub.example.org/a'
    - 'toomanyrequests: You have reached your pull rate limit.'
    - 'npm error 429 Too Many Requests - GET https://pkgs.example.org/a'
    - 'Request failed with status code 429'
  ignores: ['429 passed in 3s', 'Decode batch, #token: 429']

- id: dns
  category: network
  verdict: infra
  patterns:
    - 'Could not resolve (host|proxy)|Couldn.t resolve host|unable to resolve host address'
    - 'Temporary failure (in name resolution|resolving)|\bEAI_AGAIN\b|server misbehaving|NameResolutionError'
    - 'getaddrinfo (ENOTFOUND|failed)|UnknownHostException|Unknown host \S+\.|dial tcp: lookup \S+.*(no such host|i/o timeout)'
    - 'Name or service not known|nodename nor servname provided|failed to lookup address information|No such host is known|remote name could not be resolved|DNS lookup error'
    - 'no such name \(https?://'
  unless: ['^sudo: ']
  explanation: {en: A host name could not be resolved., zh: 域名解析失败。}
  next-step: {en: "Rerun. If it recurs, check the name and the runner's DNS.", zh: 重新运行；若再次出现，请检查域名及 runner 的 DNS。}
  matches:
    - 'curl: (6) Could not resolve host: data.example.org'
    - 'npm error request to https://pkgs.example.org/a failed, reason: getaddrinfo EAI_AGAIN pkgs.example.org'
    - 'dial tcp: lookup proxy.example.org on 192.0.2.1:53: no such host'
    - 'java.net.UnknownHostException: repo.example.org'
    - 'socket.gaierror: [Errno -2] Name or service not known'
    - 'no such name (https://gems.example.org/specs.gz)'
  ignores: ['Resolving data.example.org... 192.0.2.1']

- id: server-error
  category: network
  verdict: infra
  needs-remote: true
  patterns:
    - '\b5\d\d\b\W{0,4}(Server Error: )?(Internal Server Error|Bad Gateway|Service (Temporarily )?Unavailable|Server Unavailable|Gateway Time-?out|Proxy Error|Backend \w+|first byte timeout)'
    - '(error( code)?|returned|return code is|responded with).{0,2}[ =:](5[02][0234]|408)\b'
    # What stands before the number is spelled out, because a number alone is a costly keyword.
    - '(HTTP(/1\.0|/1\.1|/2|/2\.0)?|status( ?code)?|response( code)?)("?(:|: | )|'': |=| = )(5[02][0234]|408)\b'
    - 'too many 5\d\d error responses|\b5\d\d Server Error|code E50[0234]\b|HTTP status server error|Server returned HTTP response code: 5|, got 50[0234]\b|ERR_PNPM_FETCH_5'
    - 'remote( error)?: Internal Server Error|No server is currently available|ReasonPhrase: ?(Service Unavailable|Bad Gateway|Gateway)'
    - '<title>Unicorn!|^(\w*Error: )?(Internal )?Server Error$|^(\w*Error: )?(Service Unavailable|Bad Gateway|Gateway Time-?out)$'
  explanation: {en: A remote service answered with a server error., zh: 远程服务返回了服务端错误。}
  next-step: &later {en: Rerun once the service is back., zh: 待服务恢复后重新运行。}
  matches:
    - "fatal: unable to access 'https://git.example.org/a/': The requested URL returned error: 503"
    - 'received unexpected HTTP status: 502 Bad Gateway'
    - "Could not GET 'https://repo.example.org/a.pom'. Received status code 504 from server"
    - 'urllib.error.HTTPError: HTTP Error 500: Internal Server Error'
    - '##[error]Unexpected HTTP response: 503'
    - 'huggingface_hub.errors.HfHubHTTPError: 504 Server Error: Gateway Time-out for url: https://hub.example.org/api/models/a/b/tree/main'
    - '##[error]Server Error'
    - 'remote: Internal Server Error'
  ignores: ['Downloaded 503 files', 'The requested URL returned error: 404']

- id: transfer-broken
  category: network
  verdict: infra
  patterns:
    - 'RPC failed; (curl|HTTP 5)|fatal: early EOF|unexpected disconnect while reading sideband|GnuTLS recv error|gnutls_handshake\(\) failed'
    - 'curl: \((16|18|35|52|55|56|92)\)|Error in the HTTP2 framing layer|HTTP/2 stream \d+ was not closed cleanly|stream error: stream ID \d+|http2: (server sent GOAWAY|client connection lost)'
    - 'TLS handshake timeout|due to network timeout|spurious network error|CondaHTTPError: HTTP 000|Download error \(\d+\)|npm (ERR!|error) network'
    - 'Hash Sum mismatch|Mirror sync in progress|Premature end of Content-Length|kex_exchange_identification|trouble with your network connection'
    - 'We couldn.t connect to .https?://|CAS service error|Consistency check failed: file should be|error happened while trying to locate the files? on the Hub|error occurred while downloading using .hf_transfer|Could not connect to the endpoint URL|Operation too slow|Read error \(.*\) in headers|temporary error \(try again later\)|Cannot download repomd\.xml.*(Curl error|All mirrors)|Curl error \((6|7|28|35|56)\)|Download failure, code=1|Not enough bytes (were )?received'
    - 'Something went wrong while executing your query|update not yet available, sorry|cannot lock ref .*: is at \w+ but expected'
    - 'keyserver receive failed: (Server indicated|No route|Connection|End of file|No keyserver|Cannot assign)|failed to download or load vocab file'
    - 'Tried to reconnect at offset|Bytes read \d+ but wanted \d+'
    - 'Failure when receiving data from the peer|Failed sending data to the peer|Transferred a partial file|transfer closed with \d+ bytes remaining'
    - 'Conda detected a mismatch between the expected content|Error: Corrupted download'
    - 'network failure seems to have happened|failed to receive HTTP \d+ response|class=(Net|Ssl|Http) \(\d+\)'
  explanation: &broken {en: A connection to a remote service broke off., zh: 与远程服务的连接中断。}
  next-step: &rerun {en: Rerun the failed jobs., zh: 重新运行失败的任务。}
  matches:
    - 'error: RPC failed; curl 92 HTTP/2 stream 5 was not closed cleanly: CANCEL (err 8)'
    - 'Get "https://registry.example.org/v2/": net/http: TLS handshake timeout'
    - 'CondaHTTPError: HTTP 000 CONNECTION FAILED for url <https://pkgs.example.org/repodata.json>'
    - 'W: Failed to fetch http://mirror.example.org/dists/a/Sources  Hash Sum mismatch'
    - 'RuntimeError: Data processing error: CAS service error : IO Error: Timer expired'
    - 'info: update not yet available, sorry! try again later'
    - 'gpg: keyserver receive failed: Server indicated a failure'
    - 'Tried to reconnect at offset 1,024 but server didn''t support it'
    - 'curl: transfer closed with 512 bytes remaining to read'
    - 'Conda detected a mismatch between the expected content and downloaded content'
    - 'failed to send request: the connection was closed; class=Net (12)'
  ignores: ['curl: (22) The requested URL returned error: 404']

- id: request-timeout
  category: network
  verdict: infra
  needs-remote: true
  patterns:
    - '(read|connect|connection|operation|request|handshake|download|socket|resolving)( operation| has)? timed out'
    - '\bE(SOCKET)?TIMEDOUT\b|ERR_SOCKET_TIMEOUT|UND_ERR_\w+_TIMEOUT|(Read|Connect|Socket|HttpConnect)Timeout(Error|Exception)?\b|(Connect|Headers|Body) Timeout Error'
    - 'i/o timeout|Client\.Timeout exceeded|"https?://\S+": context deadline exceeded|curl: \(28\)|Timeout was reached|HttpClient\.Timeout|Request timeout: |Net::(Open|Read)Timeout|Timeout awaiting .\w+. for|timeout of \d+ms exceeded|network timeout at|Request timed out|failed to solve: DeadlineExceeded'
    - 'connected party did not properly respond'
    - 'https?://\S+ timed out|(download|upload) of .* timed out'
    - 'timed out \(https?://'
  explanation: {en: A request to a remote service timed out., zh: 对远程服务的请求超时。}
  next-step: *rerun
  matches:
    - "ReadTimeoutError: HTTPSConnectionPool(host='pkgs.example.org', port=443): Read timed out."
    - 'dial tcp 192.0.2.1:443: i/o timeout'
    - 'Error: connect ETIMEDOUT 192.0.2.1:443'
    - 'Error: Request to https://cdn.example.org/chromium.zip timed out after 30000ms'
    - 'Gem::RemoteFetcher::UnknownHostError: timed out (https://gems.example.org/gems/rake-13.0.gem)'
    - 'A connection attempt failed because the connected party did not properly respond'
  ignores: ['--watchdog-timeout 300']

- id: connection-lost
  category: network
  verdict: infra
  needs-remote: true
  patterns:
    - 'Connection (reset|refused|aborted|broken|closed|failed)|\bECONN(RESET|REFUSED|ABORTED)\b|\bE(HOST|NET)UNREACH\b|socket hang up|other side closed'
    - 'Network (is )?unreachable|Host is unreachable|No route to host|(Failed|Unable|Could not|Couldn.t|Cannot) (to )?connect to|Failed to establish a new connection|Cannot initiate the connection'
    - 'Remote(Disconnected|ProtocolError)|IncompleteRead|ChunkedEncodingError|ContentTooShortError|NoHttpResponseException|Server disconnected|forcibly closed by the remote host'
    - 'UNEXPECTED_EOF_WHILE_READING|EOF occurred in violation of protocol|SSL_ERROR_SYSCALL|SSL connect error|Remote host (terminated|closed)|SSL peer shut down|bad record mac|Unable to establish SSL|secure TLS connection was established'
    - '(: |")unexpected EOF$|(Get|Head|Post|Put) "\S+": EOF\b|error (sending request for url|decoding response body)|(^|Error: )fetch failed|remote end hung up unexpectedly|underlying connection was closed|Unable to connect to the remote server'
    - 'SSL_read: |unexpected eof while reading'
    - '^(Error: )?aborted$'
    - 'SocketException: Broken pipe'
    - 'connect: cannot assign requested address|Connection to \S+ refused|Network is down|Host is down|Network dropped connection|Software caused connection abort|Machine is not on the network|Link has been severed|\bE(NETDOWN|HOSTDOWN|NETRESET|ADDRNOTAVAIL|NONET|NOLINK)\b'
  explanation: *broken
  next-step: *rerun
  matches:
    - 'npm error code ECONNRESET'
    - "ProtocolError: ('Connection broken: IncompleteRead(10 bytes read)')"
    - 'javax.net.ssl.SSLHandshakeException: Remote host terminated the handshake'
    - 'error sending request for url (https://pkgs.example.org/a)'
    - 'Exception: Failed to connect to NATS: NATS server URL is invalid: invalid port number.'
    - 'OpenSSL SSL_read: Connection was reset'
    - 'Error: aborted'
    - 'java.net.SocketException: Broken pipe'
    - 'dial tcp 192.0.2.1:443: connect: network is down'
  ignores: ['bash: unexpected EOF while looking for matching quote']

- id: registry-transfer
  category: registry
  verdict: infra
  patterns:
    - 'error pulling image configuration|short read: expected \d+ bytes|filesystem layer verification failed|unexpected commit digest|blob upload (unknown|invalid)|\[ERROR\] Checksum mismatch|could not fetch content descriptor|blob unknown to registry|unknown blob|failed to (extract|register) layer.*(EOF|checksum|digest)'
    - 'cannot reuse body, request must be retried|failed to copy: io: read/write on closed pipe'
    - '(writing|reading) blob.*happened during read'
  explanation: {en: An image layer arrived incomplete., zh: 镜像层传输不完整。}
  next-step: *rerun
  matches:
    - 'failed to compute cache key: short read: expected 12 bytes but got 3: unexpected EOF'
    - '##[error]buildx failed with: error: failed to solve: failed to copy: cannot reuse body, request must be retried'
    - 'reading blob sha256:00: an error happened during read: unexpected EOF'
  ignores: ['Pulling fs layer']

- id: try-later
  category: network
  verdict: infra
  patterns:
    - '(error|fail).*(try again (later|in a (few|moment))|retry (later|your request)|(service|server|registry|repository) (is )?(temporarily |currently )?(unavailable|overloaded|down for)|undergoing maintenance)'
    - 'batch response: .*Server error|multiple attempts to download the nupkg|error writing layer blob|code = Unavailable desc|Unavailable: error reading from server|\b(ServiceUnavailable|InternalFailure|RequestTimeout)\) when calling'
  needs-remote: true
  unless: ['[ (]40[0134]\b']
  explanation: {en: A remote service could not serve the request for now., zh: 远程服务暂时无法处理该请求。}
  next-step: *later
  matches: ['##[error]Deployment failed, try again later.', 'ERROR: failed to authorize: Unavailable: error reading from server: EOF']
  ignores: ['Fix the errors and try again.']

- id: checkout-timeout
  category: ci-service
  verdict: infra
  patterns: ['Error (cloning|fetching) remote repo']
  near: ['Timeout after \d+ minutes']
  explanation: {en: Fetching the repository timed out., zh: 拉取仓库超时。}
  next-step: *rerun
  matches: ["ERROR: Timeout after 10 minutes\nERROR: Error cloning remote repo 'origin'"]
  ignores: ["ERROR: Error cloning remote repo 'origin'"]

- id: mirror-behind
  category: package-download
  verdict: infra
  # apt asks only for files that its index lists, so no pin of the job's is at fault.
  patterns: ['^E: Failed to fetch \S+\.deb +404|File has unexpected size|Release file .* is not valid yet|Clearsigned file isn.t valid']
  affects: [dependency-missing]
  explanation: {en: The package mirror and its index disagree., zh: 软件源与其索引不一致。}
  next-step: {en: "Rerun. If it recurs, update the index before installing.", zh: 重新运行；若再次出现，请在安装前更新索引。}
  matches: ['E: Failed to fetch http://mirror.example.org/pool/a.deb  404  Not Found [IP: 192.0.2.1 80]']
  ignores: ['E: Failed to fetch http://mirror.example.org/dists/old/Release  404  Not Found']

- id: download-cut-off
  category: package-download
  verdict: infra
  # A wrong pin gives the same error, but after a progress bar that reached its end.
  patterns: ['THESE PACKAGES DO NOT MATCH THE HASHES']
  near: ['[\d.]+/[\d.]+ [kMG]B .* eta (0:00:0[1-9]|0:00:[1-9]\d|0:0[1-9]|0:[1-9])']
  explanation: {en: A package's download was cut off., zh: 软件包下载中断。}
  next-step: *rerun
  matches: ["350.2/604.9 MB 229.2 MB/s eta 0:00:02\nERROR: THESE PACKAGES DO NOT MATCH THE HASHES"]
  ignores: ["604.9/604.9 MB 229.2 MB/s eta 0:00:00\nERROR: THESE PACKAGES DO NOT MATCH THE HASHES"]

- id: download-failed
  role: wrapper
  category: network
  verdict: infra
  patterns:
    - '(failed to|unable to|could not|couldn.t|cannot|error( while)?) (download|fetch (http|some arch))|download(ing)? (of )?(\S+ )?failed|could not be downloaded'
    - 'Unexpected EOF in archive|gzip: stdin: unexpected end of file'
    - '(failed|unable) to (fetch|clone|update|pull) .{0,30}https?://'
  unless: ['[ (]4[01]\d\b|not found|no such|not exist|invalid|denied|forbidden|and build|checksum|hash|artifact|some objects']
  explanation: {en: "A download failed, and nothing says that the file is missing.", zh: 下载失败，且没有迹象表明文件不存在。}
  next-step: {en: "Rerun. If it fails the same way, check the address.", zh: 重新运行；若以同样方式失败，请检查下载地址。}
  matches:
    - 'ERROR: could not download the data set'
    - 'tar: Unexpected EOF in archive'
    - 'failed to fetch `https://git.example.org/a`'
  ignores: ['Failed to download a.tgz: 404']

- id: certificate-expired
  category: network
  verdict: infra
  retry: false
  patterns: ['certificate has expired|CERT_HAS_EXPIRED|CertificateExpiredException|invalid peer certificate: Expired']
  explanation: {en: A remote service's TLS certificate has expired., zh: 远程服务的 TLS 证书已过期。}
  next-step: {en: Rerun once its owner has renewed it., zh: 待对方更新证书后重新运行。}
  matches: ['curl: (60) SSL certificate problem: certificate has expired']
  ignores: ['x509: certificate signed by unknown authority']

- id: credentials
  category: credentials
  verdict: infra
  retry: false
  affects: [unauthorized]
  patterns:
    - '(token|credentials?|password|api.key) .{0,40}(has |is |have |was )expired|Expired(Token|Signature)|expired (access )?(token|credentials)'
    - 'Bad credentials|Invalid (user token|username or (password|token)|credentials in)|Authentication failed for|incorrect username or password|could not read (Username|Password) for .https'
    - 'GatedRepoError|Cannot access gated repo|(token|oauth|/v2/).*(401 Unauthorized|error code: 401)|unauthorized: (authentication required|incorrect)'
    - 'HfHubHTTPError: 403 '
  unless: ['localhost|127\.0\.0\.1|testserver|assert|expect|Repository Not Found']
  explanation: &rejected {en: A service rejected the job's credentials., zh: 服务拒绝了任务使用的凭据。}
  next-step: &renew {en: "Renew the secret or its access, then rerun.", zh: 更新密钥或其访问权限后重新运行。}
  matches:
    - 'User Access Token "ci" is expired'
    - 'HttpError: Bad credentials'
    - 'huggingface_hub.errors.GatedRepoError: 403 Client Error. (Request ID: Root=1-6)'
    - 'HfHubHTTPError: 403 Forbidden'
  ignores: ['Authentication succeeded']

- id: unauthorized
  role: consequence
  category: credentials
  verdict: infra
  retry: false
  patterns: ['401 Client Error|\bE401\b|returned error( code)?: 401|(status( code)?|HTTP( error)?):? 401\b']
  unless: ['localhost|127\.0\.0\.1|0\.0\.0\.0|testserver|assert|expect']
  explanation: *rejected
  next-step: *renew
  matches: ['401 Client Error: Unauthorized for url: https://hub.example.org/a']
  ignores: ['401 Client Error: Unauthorized for url: http://localhost:8000/a']

- id: certificate-rejected
  category: network
  verdict: infra
  confidence: tentative
  # A proxy or a mirror can cause these, and so can an image without root certificates.
  patterns:
    - 'SSL certificate problem|certificate verify failed|certificate signed by unknown authority|unable to (get local issuer|verify the first) certificate|self.signed certificate|server certificate verification failed'
    - 'hostname in certificate didn.t match|certificate is (valid for \S+ not|not valid for)|no alternative certificate subject name|PKIX path (building|validation) failed|peer not authenticated'
    - 'Received fatal alert: |tlsv1 alert|sslv3 alert|SSL: WRONG_VERSION_NUMBER|\bSSL error: '
  explanation: {en: A secure connection to a remote service could not be set up., zh: 无法与远程服务建立安全连接。}
  next-step: {en: "Rerun. If it recurs, check the service's certificate and the job's root certificates.", zh: 重新运行；若再次出现，请检查该服务的证书及任务的根证书。}
  matches:
    - 'SSL certificate problem: unable to get local issuer certificate'
    - 'PKIX path building failed: unable to find valid certification path'
    - 'javax.net.ssl.SSLException: Received fatal alert: protocol_version'
  ignores: ['Updating certificates in /etc/ssl/certs']

- id: index-unverified
  role: consequence
  category: package-download
  verdict: infra
  patterns: ['^E: The repository .* is (not|no longer) signed|GPG signature verification error|^E: Release file .* is expired']
  explanation: {en: A package index could not be verified., zh: 软件包索引未通过校验。}
  next-step: {en: "Rerun. If it recurs, check the machine's disk and clock, and the index's key.", zh: 重新运行；若再次出现，请检查机器的磁盘、时钟及索引的密钥。}
  matches: ["E: The repository 'http://mirror.example.org stable InRelease' is not signed."]
  ignores: ['Get:1 http://mirror.example.org stable InRelease']

- id: access-denied
  role: consequence
  category: credentials
  verdict: infra
  retry: false
  patterns:
    - '\bAuthentication required\b|\bAuthorization error\b|HTTP Basic: Access denied|Key (has expired|has been revoked|was rejected by service)|\bEKEY(EXPIRED|REVOKED|REJECTED)\b'
    - 'is not authorized to perform|Could not load credentials|Unable to locate credentials|InvalidAccessKeyId|InvalidClientTokenId|could not find default credentials'
    - 'Permission denied \(publickey'
  unless: ['localhost|127\.0\.0\.1|testserver|assert|expect']
  explanation: *rejected
  next-step: *renew
  matches:
    - 'remote: HTTP Basic: Access denied'
    - 'User: ci is not authorized to perform: s3:PutObject'
    - 'git@git.example.org: Permission denied (publickey).'
  ignores: ['Authenticating with credentials from the job']
