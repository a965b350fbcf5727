"""Small picture sets, and a download mirror on loopback."""

import io
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from PIL import Image

from linklab.files.pictures.reading import picture_table
from linklab.files.pictures.sources import archive_files


def encoded(image, kind="PNG", **options):
    image.save(output := io.BytesIO(), kind, **options)
    return output.getvalue()


def zipped(files):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def table_of(files):
    return picture_table(archive_files(zipped(files)), "t")


def photos():
    rng = np.random.default_rng(0)
    colours = {"red": (200, 30, 30), "blue": (30, 30, 200)}
    return {
        f"album/{name}/{i}.jpg": encoded(
            Image.fromarray(rng.normal(colour, 9, (50 + i, 60, 3)).clip(0).astype(np.uint8)), "JPEG"
        )
        for name, colour in colours.items()
        for i in range(1, 13)
    }


@contextmanager
def mirror(content, pause=None, port=0):
    """A stand-in for the download's host, on loopback. Yields its address and the paths asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            if pause:
                pause.wait(5)
                return
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()
