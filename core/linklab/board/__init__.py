"""What the plot, the gallery and their cards are sent, and the events that come back."""
