"""The OpenAI-compatible address that shows what an outside agent sends to its model."""
