"""Feature selectors."""

EXPORTS = {
    "AntColonySelector": ".ant_colony",
    "CFSSelector": ".cfs",
    "ChiSquareSelector": ".filters",
    "ConsistencySelector": ".consistency",
    "FEFSSelector": ".fefs",
    "FisherSelector": ".filters",
    "GreedySelector": ".greedy",
    "InfoGainSelector": ".filters",
    "PearsonSelector": ".filters",
    "VarianceSelector": ".filters",
}
