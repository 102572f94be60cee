"""The bits for all that a model's tokens leave out, which make its score a code for the text as written.

Think of a reader who has decoded the tokens. They are told, in this order: the spelling of each unknown token
(`spelling`), where the spaces go (`spaces`), the capitals (`capitals`), and the shapes of quotation marks and
any other difference (`marks`). Each choice is coded with probabilities that sum to at most 1, given only what
that reader already knows. That is what keeps Kraft's inequality, so keep it when you change a context.
"""
