"""One encoder for each role. `fit` learns from a table; `transform` then serves any rows alike.

They are plain NumPy, because the app's first page must not wait for scikit-learn to be imported.
"""
