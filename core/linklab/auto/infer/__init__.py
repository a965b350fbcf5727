"""From a prepared table and the evidence to memberships, and then to labels."""
