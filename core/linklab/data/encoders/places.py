"""A latitude and a longitude as one place on the globe."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from linklab.arrays import Bools, Floats
from linklab.data.encoders.base import Block, Encoder, Source
from linklab.data.encoders.numbers import NumberEncoder

EARTH_KM = 6371.0
# No place has these degrees, so they can only say that it is unknown.
UNKNOWN = (999, 9999, 99999)
_LATITUDE = re.compile(r"(?i)(?<![a-z])lat(itud[eo]?|itudine)?(?![a-z])|breitengrad")
_LONGITUDE = re.compile(r"(?i)(?<![a-z])(lon|lng|long)(gitud[eo]?|gitudine)?(?![a-z])|längengrad")


def named_places(names: Iterable[str]) -> list[tuple[str, str]]:
    """The latitudes and longitudes whose names are otherwise the same, as pickup_lat and pickup_lon."""
    spaced = {name: re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower() for name in names}
    latitudes, longitudes = (
        {
            re.sub(r"\W|\b[nsew]\b", "", word.sub("", words)): name
            for name, words in spaced.items()
            if word.search(words)
        }
        for word in (_LATITUDE, _LONGITUDE)
    )
    return [(name, longitudes[rest]) for rest, name in latitudes.items() if rest in longitudes]


def place_encoders(columns: list[str]) -> list[Encoder[Any]]:
    """Those that their names do not pair go two by two, the latitude first unless a name says otherwise."""
    pairs = named_places(columns)
    others = [name for name in columns if not any(name in pair for pair in pairs)]
    for first, second in zip(others[::2], others[1::2], strict=False):
        is_turned = _LONGITUDE.search(first) or _LATITUDE.search(second)
        pairs.append((second, first) if is_turned else (first, second))
    # Roles are changed one column at a time, so half a place must be no error.
    halves = [NumberEncoder(others[-1])] if len(others) % 2 else []
    return [*(PlaceEncoder(*pair) for pair in pairs), *halves]


def are_degrees(latitudes: Floats, longitudes: Floats) -> bool:
    return not any(each.any() for each in _off_the_globe(_known(latitudes), _known(longitudes)))


def _off_the_globe(latitudes: Floats, longitudes: Floats) -> tuple[Bools, Bools]:
    """Longitudes may run from −180 to 180, or from 0 to 360."""
    return np.abs(latitudes) > 90, (longitudes < -180) | (longitudes > 360)


def _known(degrees: Floats) -> Floats:
    return np.where(np.isin(np.abs(degrees), UNKNOWN), np.nan, degrees)


class PlaceEncoder(Encoder[Floats]):
    """A point in space, in km from the places' middle: east, north and up."""

    def __init__(self, latitude: str, longitude: str) -> None:
        super().__init__(f"{latitude} and {longitude}")
        self.parts = [latitude, longitude]

    def read(self, source: Source) -> Floats:
        latitudes, longitudes = (_known(NumberEncoder(n).real_values(source)) for n in self.parts)
        is_off, kinds = _off_the_globe(latitudes, longitudes), ("a latitude", "a longitude")
        for name, is_bad, kind in zip(self.parts, is_off, kinds, strict=True):
            source.check_readable(name, is_bad, kind)
            latitudes = np.where(is_bad, np.nan, latitudes)
        north, east = np.radians(latitudes), np.radians(longitudes)
        points = np.column_stack(
            [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north) + 0 * east]
        )
        return np.asarray(EARTH_KM * points)

    def learn(self, values: Floats) -> None:
        self.names = [f"{self.column} (km {way})" for way in ("east", "north", "up")]
        known = values[~np.isnan(values).any(axis=1)]
        self.middle = (known.sum(axis=0) / max(len(known), 1)).round(3)
        north, east = _angles(self.middle)
        eastwards = np.array([-np.sin(east), np.cos(east), 0])
        up = np.array([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
        self.axes = np.column_stack([eastwards, np.cross(up, eastwards), up])

    def encode(self, values: Floats, source: Source) -> Block:
        gaps = np.asarray(np.isnan(values).any(axis=1))
        return Block(np.nan_to_num((values - self.middle) @ self.axes), self.names, gaps)

    def are_on_one_side(self, points: Floats) -> bool:
        return bool((points[:, 2] > -np.linalg.norm(self.middle)).all())

    def value_at(self, point: Floats) -> str:
        north, east = np.degrees(_angles(self.axes @ point + self.middle))
        return f"{abs(north):.2f}° {'NS'[int(north < 0)]}, {abs(east):.2f}° {'EW'[int(east < 0)]}"


def _angles(point: Floats) -> Floats:
    return np.array([np.arctan2(point[2], np.hypot(*point[:2])), np.arctan2(point[1], point[0])])
