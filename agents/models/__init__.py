"""The models behind one seam: simulated, Gemini and any OpenAI-compatible server."""
