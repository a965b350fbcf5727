"""Sending a click's reply at once.

Streamlit binds its socket in a way that leaves Nagle's algorithm on. A reply is many small messages, so
its end would wait for the browser's delayed acknowledgement: 40 ms, which is longer than most clicks take.
"""

import socket
from contextlib import suppress

import psutil


def send_without_delay() -> None:
    """On this process's listening sockets, whose later connections inherit it, and on those that are open."""
    with suppress(psutil.Error):
        for connection in psutil.Process().net_connections("tcp"):
            # Windows gives no descriptor, and a connection may have closed since it was listed.
            with (
                suppress(OSError),
                socket.fromfd(connection.fd, connection.family, connection.type) as copy,
            ):
                copy.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
