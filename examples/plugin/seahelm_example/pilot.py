"""A scripted pilot."""

from seahelm.pilots import Decision, circling_turn_rad


class WideCircle:
    """Circles the estimate at three times the tightest turn."""

    def decide(self, view, memory=None):
        belief, radius_m = view.belief, 3 * view.mission.turn_radius_m
        return Decision(
            circling_turn_rad(view, belief.position_m, belief.velocity_mps, radius_m, 1)
        )
