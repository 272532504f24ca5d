"""What the server and its client agree on about addresses."""

from ipaddress import ip_address

API = "/api/v1"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
