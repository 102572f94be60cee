"""Choosing between hypotheses by Bayes' rule."""
