"""The sea roomba of Eriksson, Khadka and Zeng: a robot that collects trash on a grid.

A cell is (x, y), counted from 0 at the top left, with y growing downwards. Batch axes come last.
"""
