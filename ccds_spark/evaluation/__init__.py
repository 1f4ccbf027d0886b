"""How well scores agree with labels and ratings: metrics, intervals and the recast."""
