"""The chat client, local transformers, and the choice of device and precision."""
