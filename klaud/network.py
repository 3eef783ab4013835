"""How every HTTP client leaves the runner: through its proxy, and trusting its certificates."""

import os
import ssl
import urllib.request
from collections.abc import Iterable
from pathlib import Path

import aiohttp
from yarl import URL

from klaud.errors import InputError

# OpenSSL itself reads SSL_CERT_FILE and SSL_CERT_DIR. GitHub's runner asks for the first of these.
CERTIFICATE_VARIABLES = ("NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")


def certificates() -> ssl.SSLContext:
    """Trusts the system's authorities, and those in the files that the environment names."""
    context = ssl.create_default_context()
    named = {os.environ.get(variable, ""): variable for variable in CERTIFICATE_VARIABLES}
    for path in named.keys() - {"", os.environ.get("SSL_CERT_FILE")}:
        try:
            context.load_verify_locations(*((None, path) if Path(path).is_dir() else (path, None)))
        except OSError:
            raise InputError(f"{named[path]}: {path} is not a file of PEM certificates.") from None
    return context


def new_session(traces: Iterable[aiohttp.TraceConfig] = ()) -> aiohttp.ClientSession:
    """A session that obeys HTTPS_PROXY, HTTP_PROXY and NO_PROXY, and keeps signed links intact."""
    proxies = urllib.request.getproxies()

    # aiohttp's own `trust_env` also reads .netrc, and then refuses any request that has a token.
    async def through_proxy(
        request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        url = request.url
        proxy = proxies.get(url.scheme) or proxies.get("all")
        if proxy and not urllib.request.proxy_bypass(f"{url.host}:{url.port}"):
            request.update_proxy(_proxy_url(proxy), None, None)
        return await send(request)

    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(ssl=certificates()),
        middlewares=[through_proxy],
        requote_redirect_url=False,
        trace_configs=list(traces),
    )


def _proxy_url(text: str) -> URL:
    try:
        url = URL(text if "://" in text else f"http://{text}")
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https") or not url.host:
        # The value is not shown, because it may hold a password.
        raise InputError("The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY must be an HTTP URL.")
    return url


def failure_name(error: BaseException) -> str:
    """Says why a request failed. An error's own text could hold a password or a signed link."""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return "its certificate is not trusted (name your authority's file in SSL_CERT_FILE)"
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return f"the proxy answered {error.status}"
    if isinstance(error, aiohttp.ClientProxyConnectionError):
        return "the proxy cannot be reached"
    return type(error).__name__
