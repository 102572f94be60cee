"""Mathematical signs as commands that LaTeX knows without any package.

Written as they are, they stop pdfLaTeX, and XeLaTeX leaves out any that its font lacks.
"""

_GREEK = {
    "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "varepsilon", "ζ": "zeta", "η": "eta",
    "θ": "theta", "ι": "iota", "κ": "kappa", "λ": "lambda", "μ": "mu", "ν": "nu", "ξ": "xi", "π": "pi",
    "ρ": "rho", "σ": "sigma", "τ": "tau", "υ": "upsilon", "φ": "varphi", "χ": "chi", "ψ": "psi", "ω": "omega",
    "Γ": "Gamma", "Δ": "Delta", "Θ": "Theta", "Λ": "Lambda", "Ξ": "Xi", "Π": "Pi", "Σ": "Sigma", "Φ": "Phi",
    "Ψ": "Psi", "Ω": "Omega",
}  # fmt: skip
_SYMBOLS = {
    "×": "times", "÷": "div", "±": "pm", "·": "cdot", "•": "bullet", "∞": "infty", "∝": "propto",
    "√": "surd", "∂": "partial", "∇": "nabla", "∑": "sum", "∏": "prod", "⊕": "oplus", "∅": "emptyset",
    "≈": "approx", "≠": "neq", "≡": "equiv", "≤": "leq", "≥": "geq", "≪": "ll", "≫": "gg", "∈": "in",
    "→": "rightarrow", "←": "leftarrow", "↔": "leftrightarrow", "↑": "uparrow", "↓": "downarrow",
    "⇒": "Rightarrow", "↵": "hookleftarrow", "▸": "triangleright", "◂": "triangleleft",
    "‖": "Vert", "⟨": "langle", "⟩": "rangle",
}  # fmt: skip

MATH_SIGNS = {sign: "\\" + name for sign, name in (_GREEK | _SYMBOLS).items()} | {"−": "-", "′": r"^{\prime}"}
"""For math mode."""

TEXT_SIGNS = {
    "␣": r"\rule{0.1ex}{0.6ex}\rule{0.4em}{0.1ex}\rule{0.1ex}{0.6ex}",  # drawn, since many fonts lack it
    "▁": r"\rule[-0.3ex]{0.7em}{0.3ex}",
    "ʼ": "'",
    "‐": "-",
    "‑": r"\mbox{-}",  # the hyphen that does not break
    "\u2060": "",  # the word joiner
    **{chr(0x2400 + code): rf"\texttt{{U+{code:04X}}}" for code in range(32)},  # for control characters
}
