"""Fit and assess the default scorer's weights."""
