"""The programs that are measured, each in its own process. Those with figures to give print them as JSON."""
