"""All that is about refunds: prompts, tools, what Intake is shown and what the desk replies."""
