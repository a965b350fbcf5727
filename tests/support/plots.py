"""Tables whose pictures are known."""

import numpy as np
import pandas as pd

from linklab import Work

ROLES = {"spend": "log", "joined": "date", "town": "category", "mood": "ordinal", "kids": "number"}
MOODS = ["disagree", "neutral", "agree"]


def customers(n_rows=90):
    step = np.arange(n_rows)
    return pd.DataFrame(
        {
            "spend": np.geomspace(1, 10_000, n_rows),
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(step * 1461 // n_rows, "D"),
            "town": np.array(["Ayr", "Bath", "<b>Cork</b>"])[step % 3],
            "mood": np.array(MOODS)[step // 2 % 3],
            "kids": step % 4,
        }
    )


def customer_work(frame=None, **roles):
    return Work(customers() if frame is None else frame, ROLES | roles, k=3)


def hidden_groups(n_rows=300):
    """Two groups that one narrow column tells apart, under two pairs of wide ones that the overview shows."""
    rng = np.random.default_rng(0)
    truth = np.arange(n_rows) % 2
    wide = np.repeat(rng.normal(size=(n_rows, 2)), 2, axis=1) + rng.normal(0, 0.1, (n_rows, 4))
    frame = pd.DataFrame(wide, columns=list("abcd")).assign(e=truth + rng.normal(0, 0.08, n_rows))
    work = Work(frame, k=2)
    work.add_group("Low", where="e < 0.5")
    return work, truth
