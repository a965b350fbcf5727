"""Running a method on a state: the list of methods, their cache and their memory."""
