# strerror and strerrorname_np of glibc 2.36, and strerror of musl 1.2.3 where it differs.

glibc:
  forms:
    - "OSError: [Errno {0}] {2}"
    - "Error: write {1}"
  infra:
    - [23, ENFILE, Too many open files in system]
    - [28, ENOSPC, No space left on device]
    - [37, ENOLCK, No locks available]
    - [63, ENOSR, Out of streams resources]
    - [70, ECOMM, Communication error on send]
    - [105, ENOBUFS, No buffer space available]
    - [108, ESHUTDOWN, Cannot send after transport endpoint shutdown]
    - [116, ESTALE, Stale file handle]
    - [117, EUCLEAN, Structure needs cleaning]
    - [121, EREMOTEIO, Remote I/O error]
    - [122, EDQUOT, Disk quota exceeded]
    - [123, ENOMEDIUM, No medium found]
    - [127, EKEYEXPIRED, Key has expired]
    - [128, EKEYREVOKED, Key has been revoked]
    - [129, EKEYREJECTED, Key was rejected by service]
    - [133, EHWPOISON, Memory page has hardware error]
  code:
    - [7, E2BIG, Argument list too long]
    - [8, ENOEXEC, Exec format error]
    - [9, EBADF, Bad file descriptor]
    - [10, ECHILD, No child processes]
    - [14, EFAULT, Bad address]
    - [15, ENOTBLK, Block device required]
    - [17, EEXIST, File exists]
    - [18, EXDEV, Invalid cross-device link]
    - [20, ENOTDIR, Not a directory]
    - [21, EISDIR, Is a directory]
    - [22, EINVAL, Invalid argument]
    - [24, EMFILE, Too many open files]
    - [25, ENOTTY, Inappropriate ioctl for device]
    - [27, EFBIG, File too large]
    - [29, ESPIPE, Illegal seek]
    - [31, EMLINK, Too many links]
    - [33, EDOM, Numerical argument out of domain]
    - [34, ERANGE, Numerical result out of range]
    - [35, EDEADLK, Resource deadlock avoided]
    - [36, ENAMETOOLONG, File name too long]
    - [39, ENOTEMPTY, Directory not empty]
    - [40, ELOOP, Too many levels of symbolic links]
    - [60, ENOSTR, Device not a stream]
    - [75, EOVERFLOW, Value too large for defined data type]
    - [79, ELIBACC, Can not access a needed shared library]
    - [80, ELIBBAD, Accessing a corrupted shared library]
    - [81, ELIBSCN, .lib section in a.out corrupted]
    - [82, ELIBMAX, Attempting to link in too many shared libraries]
    - [83, ELIBEXEC, Cannot exec a shared library directly]
    - [84, EILSEQ, Invalid or incomplete multibyte or wide character]
    - [88, ENOTSOCK, Socket operation on non-socket]
    - [89, EDESTADDRREQ, Destination address required]
    - [90, EMSGSIZE, Message too long]
    - [91, EPROTOTYPE, Protocol wrong type for socket]
    - [106, EISCONN, Transport endpoint is already connected]
  either:
    - [1, EPERM, Operation not permitted]
    - [2, ENOENT, No such file or directory]
    - [3, ESRCH, No such process]
    - [4, EINTR, Interrupted system call]
    - [6, ENXIO, No such device or address]
    - [11, EAGAIN, Resource temporarily unavailable]
    - [12, ENOMEM, Cannot allocate memory]
    - [13, EACCES, Permission denied]
    - [16, EBUSY, Device or resource busy]
    - [19, ENODEV, No such device]
    - [26, ETXTBSY, Text file busy]
    - [30, EROFS, Read-only file system]
    - [32, EPIPE, Broken pipe]
    - [38, ENOSYS, Function not implemented]
    - [42, ENOMSG, No message of desired type]
    - [43, EIDRM, Identifier removed]
    - [44, ECHRNG, Channel number out of range]
    - [45, EL2NSYNC, Level 2 not synchronized]
    - [46, EL3HLT, Level 3 halted]
    - [47, EL3RST, Level 3 reset]
    - [48, ELNRNG, Link number out of range]
    - [49, EUNATCH, Protocol driver not attached]
    - [50, ENOCSI, No CSI structure available]
    - [51, EL2HLT, Level 2 halted]
    - [52, EBADE, Invalid exchange]
    - [53, EBADR, Invalid request descriptor]
    - [54, EXFULL, Exchange full]
    - [55, ENOANO, No anode]
    - [56, EBADRQC, Invalid request code]
    - [57, EBADSLT, Invalid slot]
    - [59, EBFONT, Bad font file format]
    - [61, ENODATA, No data available]
    - [62, ETIME, Timer expired]
    - [65, ENOPKG, Package not installed]
    - [66, EREMOTE, Object is remote]
    - [68, EADV, Advertise error]
    - [69, ESRMNT, Srmount error]
    - [71, EPROTO, Protocol error]
    - [72, EMULTIHOP, Multihop attempted]
    - [73, EDOTDOT, RFS specific error]
    - [74, EBADMSG, Bad message]
    - [76, ENOTUNIQ, Name not unique on network]
    - [77, EBADFD, File descriptor in bad state]
    - [78, EREMCHG, Remote address changed]
    - [85, ERESTART, Interrupted system call should be restarted]
    - [86, ESTRPIPE, Streams pipe error]
    - [87, EUSERS, Too many users]
    - [92, ENOPROTOOPT, Protocol not available]
    - [93, EPROTONOSUPPORT, Protocol not supported]
    - [94, ESOCKTNOSUPPORT, Socket type not supported]
    - [95, EOPNOTSUPP, Operation not supported]
    - [96, EPFNOSUPPORT, Protocol family not supported]
    - [97, EAFNOSUPPORT, Address family not supported by protocol]
    - [98, EADDRINUSE, Address already in use]
    - [99, EADDRNOTAVAIL, Cannot assign requested address]
    - [107, ENOTCONN, Transport endpoint is not connected]
    - [109, ETOOMANYREFS, 'Too many references: cannot splice']
    - [114, EALREADY, Operation already in progress]
    - [115, EINPROGRESS, Operation now in progress]
    - [118, ENOTNAM, Not a XENIX named type file]
    - [119, ENAVAIL, No XENIX semaphores available]
    - [120, EISNAM, Is a named type file]
    - [124, EMEDIUMTYPE, Wrong medium type]
    - [125, ECANCELED, Operation canceled]
    - [126, ENOKEY, Required key not available]
    - [130, EOWNERDEAD, Owner died]
    - [131, ENOTRECOVERABLE, State not recoverable]
    - [132, ERFKILL, Operation not possible due to RF-kill]

EIO, whose bare name a closed terminal also gives:
  forms:
    - "{}"
  infra:
    - 'OSError: [Errno 5] Input/output error'
    - 'Error: EIO: i/o error, write'
  either:
    - 'Error: read EIO'

glibc, in a request:
  forms:
    - "GET https://data.example.org/a failed: {1}"
    - "Error: request to https://data.example.org/a failed, reason: connect {0}"
  infra:
    - [ENONET, Machine is not on the network]
    - [ENOLINK, Link has been severed]
    - [ENETDOWN, Network is down]
    - [ENETUNREACH, Network is unreachable]
    - [ENETRESET, Network dropped connection on reset]
    - [ECONNABORTED, Software caused connection abort]
    - [ECONNRESET, Connection reset by peer]
    - [ETIMEDOUT, Connection timed out]
    - [ECONNREFUSED, Connection refused]
    - [EHOSTDOWN, Host is down]
    - [EHOSTUNREACH, No route to host]

musl:
  forms:
    - "OSError: [Errno {0}] {1}"
  infra:
    - [5, I/O error]
    - [108, Cannot send after socket shutdown]
    - [122, Quota exceeded]
  code:
    - [10, No child process]
    - [18, Cross-device link]
    - [24, No file descriptors available]
    - [25, Not a tty]
    - [29, Invalid seek]
    - [33, Domain error]
    - [34, Result not representable]
    - [35, Resource deadlock would occur]
    - [36, Filename too long]
    - [40, Symbolic link loop]
    - [75, Value too large for data type]
    - [84, Illegal byte sequence]
    - [88, Not a socket]
    - [90, Message too large]
    - [106, Socket is connected]
  either:
    - [12, Out of memory]
    - [16, Resource busy]
    - [62, Device timeout]
    - [95, Not supported]
    - [98, Address in use]
    - [99, Address not available]
    - [107, Socket not connected]
    - [115, Operation in progress]
    - [130, Previous owner died]

musl, in a request:
  forms:
    - "GET https://data.example.org/a failed: {}"
  infra:
    - Network unreachable
    - Connection reset by network
    - Connection aborted
    - Operation timed out
    - Host is unreachable
