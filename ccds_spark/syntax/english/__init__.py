"""The fast English annotator.

Strings are handled once for each distinct spelling; all work on running text is on integers.
"""
