"""From folders and archives of pictures to tables."""
