"""LinkLab's entry point: `streamlit run app.py`."""

from pages.parts import shell

shell.run()
