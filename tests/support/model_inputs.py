"""The inputs of tests/samples/model-vectors.npz, which scripts/build_model_vectors.py makes."""

import numpy as np
from PIL import Image, ImageDraw

ENGLISH = [
    "My parcel has not arrived.",
    "Could you tell me when the café on Mühlenstraße opens?",
    "ERROR 0x1F:\tdisk full\n(retry?)",
    " ".join(f"On day {day} the river rose again." for day in range(60)),  # past the last token
]
OTHER_LANGUAGES = [
    "Mein Paket ist nicht angekommen.",
    "我的包裹还没有到。",
    "Посылка так и не пришла 📦",
    "لم يصل طردي بعد",
    "An unknown sign: 𓀀, and a wide one: Ａ",
]
TEXTS = {"meaning": ENGLISH, "multilingual": ENGLISH + OTHER_LANGUAGES}


def drawings(side):
    """Square, so that only the forward pass is compared, and unlike their own transposes."""
    rows, columns = np.indices((side, side))
    waves = np.stack([rows % 256, (3 * columns) % 256, (rows * columns // 40) % 256], axis=-1)
    house = Image.new("RGB", (side, side), "skyblue")
    draw = ImageDraw.Draw(house)
    draw.rectangle((0, side * 3 // 4, side, side), "green")
    draw.rectangle((side // 4, side // 2, side * 2 // 3, side * 5 // 6), "white")
    draw.rectangle((side // 5, side // 3, side * 3 // 4, side // 2), "red")
    return [Image.fromarray(waves.astype(np.uint8)), house]
