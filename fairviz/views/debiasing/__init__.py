"""Debiasing results as sentences, figures and reports."""
