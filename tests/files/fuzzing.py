"""Damaged files for each reader that LinkLab has of its own, under a cap on memory and processor time.

python -m tests.files.fuzzing ROUNDS SEED
"""

import gzip
import io
import json
import random
import resource
import sys
import traceback
import warnings
import zipfile

import pandas as pd

from tests.support.tables import CLEAN, read, workbook

from linklab.errors import InputError

FRAME = pd.read_csv(io.StringIO(CLEAN))
ARFF = "@relation r\n@attribute a real\n@attribute d date 'yyyy-MM-dd'\n@attribute c {x,y}\n@data\n"
SAMPLES = {
    "t.csv": CLEAN.encode(),
    "long.csv": (
        CLEAN + "".join(f"1{n:03},{n}.5,0.5,Köln,01/02/{n % 99:02}\n" for n in range(220))
    ).encode(),
    "b.csv": b"tea,rum\nrum\noat,tea,rum\ntea\nrum,oat\n" * 4,
    "t.txt": b'one short text, here\n"another, short text"\nand a third one\n',
    "t.arff": f"{ARFF}1,2024-01-02,x\n{{0 2,2 y}}\n3,?,y\n".encode(),
    "t.json": json.dumps({"rows": [{"a": n, "b": {"c": [n, "x"]}} for n in range(4)]}).encode(),
    "t.parquet": FRAME.to_parquet(),
    "t.xlsx": workbook(Sheet=[list(FRAME), *FRAME.fillna(0).to_numpy().tolist()]),
}
BITS = [
    *(bytes([mark]) for mark in b"\"',;\t\n\r{}[]<>:-\0"),
    b"9" * 30,
    b"1e999",
    b"\xff",
    b"1048576",
    b"ZZ",
]


def damaged(content, rng):
    if content.startswith(b"PK"):
        whole, output = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
        chosen = rng.choice([name for name in whole.namelist() if name.startswith("xl/w")])
        with zipfile.ZipFile(output, "w") as copy:
            for name in whole.namelist():
                copy.writestr(
                    name, damaged(whole.read(name), rng) if name == chosen else whole.read(name)
                )
        return output.getvalue()
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(content) + 1)
        stop = start + rng.choice([0, 0, 1, 3, 40])
        content = (
            content[:start] + rng.choice([b"", content[start:stop] * 20, *BITS]) + content[stop:]
        )
    return content


def faults(n_rounds, seed):
    rng = random.Random(seed)
    for round_ in range(n_rounds):
        for name, sample in SAMPLES.items():
            content = damaged(sample, rng)
            try:
                read(gzip.compress(content) if rng.random() < 0.1 else content, name)
            except InputError:
                pass
            except BaseException:  # a reader in Rust panics with one
                yield f"{name}, round {round_}: {traceback.format_exc(limit=-2)}"


if __name__ == "__main__":
    rounds, seed = map(int, sys.argv[1:])
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (60 + 3 * rounds, 60 + 3 * rounds))
    warnings.simplefilter("ignore")
    sys.exit("\n".join(faults(rounds, seed)) or None)
