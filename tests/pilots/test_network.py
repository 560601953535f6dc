import numpy as np
import pytest
from scipy.special import expit

from seahelm.pilots.network import Layer, Network, blank_history, forward, lstm_output, remember


def test_a_perceptron_gives_the_answer_worked_by_hand():
    hidden = Layer(np.array([[1.0, -1.0], [2.0, 0.5]]), np.array([0.0, -1.0]))
    output = Layer(np.array([[3.0], [100.0]]), np.array([-20.0]))
    assert forward(Network((hidden, output)), np.array([1.0, 2.0])) == pytest.approx([-5.0])


def test_the_lstm_follows_the_textbook_equations():
    random = np.random.default_rng(0)
    weights, bias, history = (
        random.normal(size=(5, 8)),
        random.normal(size=8),
        random.normal(size=(4, 3)),
    )
    output, cell = np.zeros(2), np.zeros(2)
    for step in history:
        i, f, g, o = (step @ weights[:3] + output @ weights[3:] + bias).reshape(4, 2)
        cell = expit(f) * cell + expit(i) * np.tanh(g)
        output = expit(o) * np.tanh(cell)
    assert lstm_output(Layer(weights, bias), history) == pytest.approx(output)


def test_a_history_keeps_the_latest_steps_oldest_first():
    history = blank_history(np.zeros(1), steps=2)
    for number in (1.0, 2.0, 3.0):
        history = remember(history, np.array([number]), np.float64(-number))
    assert history.tolist() == [[2, -2], [3, -3]]
