"""The Mark I's family, from McCulloch and Pitts to backpropagation. `Model` is what they share."""

from mark1.lineage.adaline import Adaline
from mark1.lineage.hebb import Hebb
from mark1.lineage.history import History, Layer, Step
from mark1.lineage.mcculloch_pitts import GridSearch, McCullochPitts, RandomSearch
from mark1.lineage.model import Model
from mark1.lineage.network import Network
from mark1.lineage.perceptron import Perceptron
from mark1.lineage.points import GATES, POINT_SETS, Points, gate, point_set
from mark1.lineage.table import Table, read_table

__all__ = [
    "GATES",
    "POINT_SETS",
    "Adaline",
    "GridSearch",
    "Hebb",
    "History",
    "Layer",
    "McCullochPitts",
    "Model",
    "Network",
    "Perceptron",
    "Points",
    "RandomSearch",
    "Step",
    "Table",
    "gate",
    "point_set",
    "read_table",
]
