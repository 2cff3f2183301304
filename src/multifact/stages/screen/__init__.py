"""Setting refusals apart, and flagging answers about someone else or in another language."""
