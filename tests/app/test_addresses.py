import pytest

from pages.parts.session.addresses import app_address


@pytest.mark.parametrize(
    ("page", "app"),
    [
        ("http://127.0.0.1:8501", "http://127.0.0.1:8501"),
        ("http://127.0.0.1:8501/results", "http://127.0.0.1:8501"),
        ("https://school.example/linklab/gallery/", "https://school.example/linklab"),
        ("https://class.example/~/+/results", "https://class.example"),
        ("https://class.example/~/+/", "https://class.example"),
        ("http://data", "http://data"),
    ],
)
def test_a_link_starts_at_the_apps_public_address(page, app):
    assert app_address(page) == app
