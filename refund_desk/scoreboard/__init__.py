"""Many runs, counted: a plan, its measures, and the summary as text, charts and exports."""
