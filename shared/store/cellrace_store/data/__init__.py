"""What lives outside the partitions: players, days, ratings, deals and lists."""
