"""A located target, as `seahelm locate` hands it to people and to programs."""

from typing import NamedTuple

from seahelm.core.ellipse import accuracy_m
from seahelm.estimation.survey import Place, SurveyFix, SurveyPings


class Located(NamedTuple):
    """`pings` are those that were fitted; `struck_out` more had been rejected by the operator."""

    file: str
    target: str
    pings: SurveyPings
    fix: SurveyFix
    struck_out: int
    assumed: list[str]
    warnings: list[str]

    @property
    def accuracy_m(self) -> float:
        return float(accuracy_m(self.fix.covariance_m2))

    @property
    def used(self) -> int:
        return int(self.fix.accepted.sum())

    @property
    def rejected(self) -> int:
        return len(self.fix.accepted) - self.used + self.struck_out

    def as_json(self) -> dict[str, object]:
        fix = self.fix
        return {
            "file": self.file,
            "target": self.target,
            **_place_fields(fix.place),
            "sound_speed": fix.sound_speed_mps,
            "cov": fix.covariance_m2.tolist(),
            "used": self.used,
            "rejected": self.rejected,
            "accuracy": self.accuracy_m,
            "depth_sd": fix.depth_sd_m,
            "sound_speed_sd": fix.sound_speed_sd_mps,
            "residual_rms": fix.residual_rms_m,
            "alternative": _place_fields(fix.alternative) if fix.alternative else None,
            "assumed": self.assumed,
            "warnings": self.warnings,
        }

    def as_text(self) -> str:
        fix = self.fix
        rows = [
            ("position", f"{position(fix.place)}  within {self.accuracy_m:,.2f} m (95%)"),
            *([("or", position_and_depth(fix.alternative))] if fix.alternative else []),
            ("depth", f"{fix.place.depth_m:,.2f} m  ({spread(fix.depth_sd_m, 'm')})"),
            (
                "sound speed",
                f"{fix.sound_speed_mps:,.1f} m/s  ({spread(fix.sound_speed_sd_mps, 'm/s')})",
            ),
            ("pings", f"{self.used} used, {self.rejected} rejected"),
            ("residuals", f"{fix.residual_rms_m:,.2f} m rms"),
            *(("assumed", sentence) for sentence in self.assumed),
            *(("WARNING", sentence) for sentence in self.warnings),
        ]
        heading = f"{self.file}, target {self.target}"
        return "\n".join([heading, *(f"  {label:<12} {text}" for label, text in rows)])


def position(place: Place) -> str:
    return f"{place.lat:.7f}, {place.lon:.7f}"


def position_and_depth(place: Place) -> str:
    return f"{position(place)}, {place.depth_m:,.2f} m deep"


def spread(sd: float, unit: str) -> str:
    return f"sd {sd:,.2f} {unit}" if sd else "given"


def _place_fields(place: Place) -> dict[str, float]:
    return {"lat": place.lat, "lon": place.lon, "depth": place.depth_m}
