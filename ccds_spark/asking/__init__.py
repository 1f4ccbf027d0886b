"""Answers for people: explanations, word profiles and spelling suggestions."""
