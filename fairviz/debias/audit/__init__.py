"""Measuring predictions: rates and gaps, which gaps are beyond chance, and who gained or lost.

A new rate or figure goes in `metrics`. Nothing here needs torch or scikit-learn.
"""
