"""A latitude and a longitude as one place on the globe."""

import re
from collections.abc import Iterable

import numpy as np

from linklab.arrays import Floats
from linklab.data.encoders.base import Block, Encoder, Source
from linklab.data.encoders.numbers import NumberEncoder
from linklab.errors import InputError
from linklab.wording import listed

EARTH_KM = 6371.0
_LATITUDE = re.compile(r"(?i)(?<![a-z])lat(itud[eo]?|itudine)?(?![a-z])|breitengrad")
_LONGITUDE = re.compile(r"(?i)(?<![a-z])(lon|lng|long)(gitud[eo]?|gitudine)?(?![a-z])|längengrad")


def named_places(names: Iterable[str]) -> list[tuple[str, str]]:
    """The latitudes and longitudes whose names are otherwise the same, as pickup_lat and pickup_lon."""
    spaced = {name: re.sub(r"([a-z])([A-Z])", r"\1 \2", name).lower() for name in names}
    latitudes, longitudes = (
        {
            re.sub(r"[\W_]|\b[nsew]\b", "", word.sub("", words)): name
            for name, words in spaced.items()
            if word.search(words)
        }
        for word in (_LATITUDE, _LONGITUDE)
    )
    return [(name, longitudes[rest]) for rest, name in latitudes.items() if rest in longitudes]


def places_among(columns: list[str]) -> list[tuple[str, str]]:
    """Those that their names do not pair go two by two, the latitude first."""
    named = named_places(columns)
    others = [name for name in columns if not any(name in pair for pair in named)]
    if len(others) % 2:
        raise InputError(
            f"A place is a latitude and a longitude, and {listed([f'“{n}”' for n in others[-1:]])} has no "
            "partner. Give the other column that role too, or make this one a number.",
            columns=others[-1:],
        )
    return named + list(zip(others[::2], others[1::2], strict=True))


def are_degrees(latitudes: Floats, longitudes: Floats) -> bool:
    return not ((np.abs(latitudes) > 90).any() or (np.abs(longitudes - 90) > 270).any())


class PlaceEncoder(Encoder[Floats]):
    """A point in space, in km from the places' middle: east, north and up. A gap gets that middle."""

    def __init__(self, latitude: str, longitude: str) -> None:
        super().__init__(f"{latitude} and {longitude}")
        self.parts = [latitude, longitude]

    def read(self, source: Source) -> Floats:
        latitudes, longitudes = (NumberEncoder(name).read(source) for name in self.parts)
        for name, is_bad, kind in (
            (self.parts[0], np.abs(latitudes) > 90, "a latitude"),
            (self.parts[1], np.abs(longitudes - 90) > 270, "a longitude"),
        ):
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

    def value_at(self, point: Floats) -> str:
        north, east = np.degrees(_angles(self.axes @ point + self.middle))
        return f"{abs(north):.2f}° {'NS'[int(north < 0)]}, {abs(east):.2f}° {'EW'[int(east < 0)]}"


def _angles(point: Floats) -> Floats:
    return np.array([np.arctan2(point[2], np.hypot(*point[:2])), np.arctan2(point[1], point[0])])
