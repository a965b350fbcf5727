"""The board in a notebook: a second front on the same work, with the same messages as the app's."""
