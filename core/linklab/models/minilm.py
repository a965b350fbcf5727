"""The two MiniLM sentence encoders. Each tokenizes a text, and averages its tokens' last states."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from linklab.arrays import Ints
from linklab.models.layers import Floats32, Layers, gelu


class English:
    """all-MiniLM-L6-v2 with 8-bit weights, on ONNX Runtime."""

    def __init__(self, paths: dict[str, Path], most_tokens: int) -> None:
        # Telemetry is on unless this is set before the import.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        self._tokenizer = _load_tokenizer(paths["tokenizer.json"], most_tokens)
        options = onnxruntime.SessionOptions()
        # One short text is too little work to share, and idle threads would spin beside the server.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            paths["onnx/model_quantized.onnx"], options, providers=["CPUExecutionProvider"]
        )

    def tokenize(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text).ids)

    def encode(self, ids: Ints) -> Floats32:
        # The model rounds to 8 bits on a scale set by the whole batch. Run together, texts would
        # shift each other's vectors.
        return np.stack([self._encode_alone(row[None]) for row in ids])

    def _encode_alone(self, ids: Ints) -> Floats32:
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        (states,) = self._session.run(["last_hidden_state"], inputs)
        return np.asarray(states[0].mean(axis=0))


def _load_tokenizer(path: Path, most_tokens: int) -> Any:
    import tokenizers

    tokenizer: Any = tokenizers.Tokenizer.from_file(str(path))
    tokenizer.padding = None
    tokenizer.truncation = tokenizers.Truncation(most_tokens)
    return tokenizer.compile()


class Multilingual:
    """paraphrase-multilingual-MiniLM-L12-v2: BERT (Devlin et al. 2019) on XLM-RoBERTa's tokens."""

    DEPTH = 12
    TABLE = "embeddings.word_embeddings.weight"
    ROWS_AT_ONCE = 16
    START, END, UNKNOWN = 0, 2, 3

    def __init__(self, paths: dict[str, Path], most_tokens: int) -> None:
        from sentencepiece import SentencePieceProcessor

        # The same vocabulary in `tokenizers` takes over 300 MB.
        self._pieces = SentencePieceProcessor(model_file=str(paths["sentencepiece.bpe.model"]))
        self._most_tokens = most_tokens
        self._path = paths["model.safetensors"]
        self._layers = Layers(self._path, heads=12, epsilon=1e-12, skip=[self.TABLE])

    def tokenize(self, text: str) -> list[int]:
        pieces = self._pieces.encode(text)[: self._most_tokens - 2]
        # XLM-RoBERTa puts a padding token in front, which moves the ordinary pieces up by one.
        unknown = self._pieces.unk_id()
        ids = [self.UNKNOWN if piece == unknown else piece + 1 for piece in pieces]
        return [self.START, *ids, self.END]

    def encode(self, ids: Ints) -> Floats32:
        layers = self._layers
        x = self._look_up(ids)
        x += layers.weights["embeddings.position_embeddings.weight"][: ids.shape[1]]
        x += layers.weights["embeddings.token_type_embeddings.weight"][0]
        x = layers.norm("embeddings.LayerNorm", x)
        for depth in range(self.DEPTH):
            block = f"encoder.layer.{depth}"
            mixed = layers.attention(f"{block}.attention.self", x, x)
            x += layers.linear(f"{block}.attention.output.dense", mixed)
            x = layers.norm(f"{block}.attention.output.LayerNorm", x)
            hidden = gelu(layers.linear(f"{block}.intermediate.dense", x))
            x += layers.linear(f"{block}.output.dense", hidden)
            x = layers.norm(f"{block}.output.LayerNorm", x)
        return np.asarray(x.mean(axis=1))

    def _look_up(self, ids: Ints) -> Floats32:
        """The table takes 384 MB, so it is mapped and not loaded."""
        from safetensors import safe_open

        distinct, places = np.unique(ids, return_inverse=True)
        rows: list[Floats32] = []
        # Reading a row can bring in 2 MB around it, which stay until the file is closed.
        for start in range(0, len(distinct), self.ROWS_AT_ONCE):
            with safe_open(self._path, "numpy") as file:
                table = file.get_slice(self.TABLE)
                for row in distinct[start : start + self.ROWS_AT_ONCE].tolist():
                    rows.append(table[row : row + 1])
        return np.concatenate(rows)[places]
