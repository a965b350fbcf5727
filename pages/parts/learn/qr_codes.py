"""A link with its QR code."""

import segno
import streamlit as st


def picture(address: str) -> str | None:
    """As a data address. None if the link is too long for one."""
    try:
        qr = segno.make(address, error="L", micro=False)
    except segno.DataOverflowError:
        return None
    return str(qr.png_data_uri(scale=10, border=2, dark="black", light="white"))


def show(address: str) -> None:
    """The picture comes first and gives way to a low screen, so that all of it can be scanned."""
    if found := picture(address):
        st.html(f'<img class="ll-qr" src="{found}" alt="The link as a QR code">')
    else:
        st.caption("The link is too long for a QR code. Shorten the task to get one.")
    st.code(address, language=None)
