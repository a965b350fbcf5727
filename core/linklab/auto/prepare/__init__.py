"""What can be learned from a table before anybody says anything."""
