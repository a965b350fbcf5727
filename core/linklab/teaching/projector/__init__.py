"""The class on the projector: one question a screen, for a live room and for marked hand-ins."""
