"""A model of what the pages send. tests/browser/test_visit_model.py compares it with Chromium."""
