import io
import pickle

import pytest

from linklab.guidance.answers import Pair
from linklab.guidance.guidance import Guidance
from linklab.runtime.snapshots import SnapshotPickler


class Meddler:
    """As another thread might, it reads a cached property while its owner is being written."""

    def __reduce__(self):
        assert self.owner.links
        return int, ()


def meddled_with():
    meddler = Meddler()
    meddler.owner = Guidance((Pair(0, 1, "must"),), skipped_rows=(meddler,))
    return meddler.owner


def test_an_object_may_gain_a_cached_value_while_it_is_written():
    with pytest.raises(RuntimeError, match="changed size"):
        pickle.dumps(meddled_with())
    SnapshotPickler(output := io.BytesIO()).dump(meddled_with())
    assert pickle.loads(output.getvalue()) == Guidance((Pair(0, 1, "must"),), skipped_rows=(0,))
