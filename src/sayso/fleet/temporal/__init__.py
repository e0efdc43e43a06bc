"""The same steps as Temporal activities. Only this package needs the `fleet` extra."""
