"""The plotting library: figures and tables as plain data, their layout, and their export to files."""

from lmexplorer.figures.output import FigureOutput
from lmexplorer.figures.spec import Figure

Figure.output = FigureOutput()
