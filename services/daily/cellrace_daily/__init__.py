"""The daily service: proves deals, ranks results, rates races, and does the long searches."""
