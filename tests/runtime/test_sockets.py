import os
import socket
import sys

import pytest

from linklab.runtime.sockets import send_without_delay


@pytest.mark.skipif(sys.platform == "win32", reason="Windows lists no descriptors")
def test_open_and_later_connections_send_at_once_and_stay_non_blocking():
    def is_prompt(connection):
        return bool(connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))

    with socket.create_server(("127.0.0.1", 0)) as server:
        with socket.create_connection(server.getsockname()), server.accept()[0] as first:
            first.setblocking(False)
            assert not is_prompt(first)
            send_without_delay()
            assert is_prompt(first)
            assert not os.get_blocking(first.fileno())
        with socket.create_connection(server.getsockname()), server.accept()[0] as later:
            assert is_prompt(later)
