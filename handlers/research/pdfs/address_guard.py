"""Which addresses a PDF may be fetched from. Links come from strangers, and must not reach into the user's network."""

import ipaddress
import socket
from collections.abc import Callable

import httpx

from ....config.settings import Research
from ...core.http import HttpError, proxy_for

_CARRYING_IPV4 = [ipaddress.ip_network(each) for each in ("64:ff9b::/96", "::/96")]
# Some versions of Python call the rest global, such as the prefixes of a network's own NAT64.
_INTERNET_IPV6 = ipaddress.ip_network("2000::/3")
_PROTOCOL_IPV4 = ipaddress.ip_network("192.0.0.0/24")


def resolve(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(parsed, ipaddress.IPv6Address):
        carried = ipaddress.IPv4Address(int(parsed) & 0xFFFFFFFF) if any(parsed in n for n in _CARRYING_IPV4) else None
        parsed = parsed.ipv4_mapped or parsed.sixtofour or carried or parsed
    is_routed = parsed in _INTERNET_IPV6 if parsed.version == 6 else parsed not in _PROTOCOL_IPV4
    return is_routed and parsed.is_global and not parsed.is_multicast


class AddressGuard:
    def __init__(self, settings: Research, resolve: Callable[[str], list[str]] = resolve) -> None:
        self._resolve = resolve
        endpoints = (httpx.URL(url) for _, url in settings.endpoints if url)
        self._allowed = {name.casefold() for name in settings.allowed_hosts} | set(map(_host_and_port, endpoints))

    def addresses(self, url: httpx.URL) -> list[str]:
        """Those to connect to. Asking the resolver a second time might give another answer, and so might a proxy's.

        None for a host that needs no check and lies behind a proxy, which is then given its name.
        """
        if url.scheme not in ("http", "https") or not url.host or not 0 <= (url.port or 0) < 2**16:
            raise HttpError("is not an http or https address")
        is_allowed = bool(self._allowed & {url.host, _host_and_port(url)})
        if is_allowed and proxy_for(url):
            return []
        try:
            found = self._resolve(url.raw_host.decode("ascii"))
        except OSError as error:
            raise HttpError("could not be found", passing=error.errno == socket.EAI_AGAIN) from None
        if not is_allowed and not all(map(is_public, found)):
            raise HttpError("is a private address, which `research.allowed_hosts` does not name")
        return list(dict.fromkeys(found))


def _host_and_port(url: httpx.URL) -> str:
    return f"{url.host}:{url.port or (443 if url.scheme == 'https' else 80)}"
