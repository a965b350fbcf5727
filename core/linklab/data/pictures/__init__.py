"""From picture files to pixels, and from pixels to features."""
