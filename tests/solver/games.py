WINNABLE_DEALS = {
    "freecell": 617,
    "freecell-3": 1,
    "freecell-2": 3,
    "freecell-1": 2,
    "bakers": 3,
    "seahaven": 3,
}
# It fills the cells of deal 1 with cards that have nowhere to go.
FATAL_OPENING = ["1a", "1b", "1c", "1d"]
