"""A picture's pixels are part of its table's fingerprint, so working in strips must change none."""

import io

import numpy as np
import pytest
from PIL import Image, ImageOps

from linklab.data.pictures import decoding


@pytest.mark.parametrize("mode", ["RGBA", "RGB", "LA", "P"])
@pytest.mark.parametrize("shape", [(701, 533), (533, 701), (600, 750)])
def test_strips_give_the_same_pixels_as_the_whole(mode, shape, monkeypatch):
    noise = np.random.default_rng(0).integers(256, size=(*shape, 4), dtype=np.uint8)
    image, file = Image.fromarray(noise).convert(mode), io.BytesIO()
    image.save(file, "PNG", compress_level=0)
    white = Image.new("RGBA", image.size, "white")
    whole = Image.alpha_composite(white, Image.open(file).convert("RGBA"))
    monkeypatch.setattr(decoding, "_LARGE_PIXELS", 0)
    for channels, target in (1, "L"), (3, "RGB"):
        ours = decoding.working_copy(file.getvalue(), (40, 32), channels)
        assert (ours.squeeze() == np.asarray(ImageOps.fit(whole.convert(target), (40, 32)))).all()
    reduced = whole.convert("RGB").reduce(min(shape) // 100)
    assert decoding.upright_rgb(file.getvalue(), 100).tobytes() == reduced.tobytes()
