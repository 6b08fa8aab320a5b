"""Folder, policy and today in; the plans of `index` and `tidy` out."""
