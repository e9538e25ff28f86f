"""One module for each debiasing method. Each returns a `Model`.

Result types stand apart, in the `_results` modules, so that showing a result needs no torch.
"""
