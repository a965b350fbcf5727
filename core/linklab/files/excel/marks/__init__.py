"""What a sheet says besides its values, such as formats and hidden rows. A module for each file type."""
