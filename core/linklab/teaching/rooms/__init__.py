"""A live class: a room in the server's memory, which the browsers can bring back."""
