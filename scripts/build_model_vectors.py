"""Build tests/samples/model-vectors.npz: what transformers on PyTorch makes of the tests' inputs.

pip install -r benchmarks/requirements.txt
PYTHONPATH=core:. python scripts/build_model_vectors.py
"""

from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer, BitImageProcessorPil

from tests.support.model_inputs import TEXTS, drawings

from linklab.models.catalogue import MODELS

OUT = Path(__file__).resolve().parents[1] / "tests" / "samples" / "model-vectors.npz"
# `meaning` is an 8-bit export of the first.
ORIGINALS = {
    "meaning": "sentence-transformers/all-MiniLM-L6-v2",
    "multilingual": MODELS["multilingual"].repository,
}


def text_vectors(name: str) -> torch.Tensor:
    tokenizer = AutoTokenizer.from_pretrained(ORIGINALS[name])
    network = AutoModel.from_pretrained(ORIGINALS[name])
    vectors = []
    for text in TEXTS[name]:
        inputs = tokenizer(
            text, truncation=True, max_length=MODELS[name].tokens, return_tensors="pt"
        )
        vectors.append(network(**inputs).last_hidden_state[0].mean(dim=0))
    return torch.stack(vectors)


def picture_vectors() -> torch.Tensor:
    model = MODELS["content"]
    prepare = BitImageProcessorPil.from_pretrained(
        model.repository, do_resize=False, do_center_crop=False
    )
    inputs = prepare(drawings(model.side), return_tensors="pt")
    return AutoModel.from_pretrained(model.repository)(**inputs).pooler_output


def main() -> None:
    with torch.inference_mode():
        found = {name: text_vectors(name) for name in ORIGINALS} | {"content": picture_vectors()}
    np.savez(OUT, **{name: torch.nn.functional.normalize(v).numpy() for name, v in found.items()})


if __name__ == "__main__":
    main()
