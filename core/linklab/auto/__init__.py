"""LinkLab's own methods: AutoCluster, the next question to ask, and checking pairs."""
