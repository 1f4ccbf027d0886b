"""Sessions, tasks, and sending code to executors."""
