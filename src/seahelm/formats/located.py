"""A located target, as `seahelm locate` hands it to people and to programs."""

from dataclasses import dataclass, field, fields

from seahelm.core.ellipse import accuracy_m
from seahelm.estimation.survey import Place, SurveyFix, SurveyPings
from seahelm.formats.survey import Survey
from seahelm.formats.terminal import printable

_PINGS_THAT_IDENTIFY = 10


@dataclass(frozen=True)
class Located:
    """The fields of `locate --json`, and then the `pings` as logged and the whole `fix`."""

    file: str
    target: str
    lat: float
    lon: float
    depth: float
    sound_speed: float
    cov: list[list[float]]
    used: int
    rejected: int
    accuracy: float
    depth_sd: float
    sound_speed_sd: float
    residual_rms: float
    alternative: dict[str, float] | None
    assumed: list[str]
    warnings: list[str]
    pings: SurveyPings = field(repr=False, compare=False)
    fix: SurveyFix = field(repr=False, compare=False)

    @classmethod
    def of(
        cls, file: str, survey: Survey, fix: SurveyFix, assumed: list[str], warnings: list[str]
    ) -> "Located":
        used = int(fix.accepted.sum())
        return cls(
            file=file,
            target=survey.target,
            **_place_fields(fix.place),
            sound_speed=float(fix.sound_speed_mps),
            cov=fix.covariance_m2.tolist(),
            used=used,
            rejected=len(fix.accepted) - used + survey.struck_out,
            accuracy=float(accuracy_m(fix.covariance_m2)),
            depth_sd=float(fix.depth_sd_m),
            sound_speed_sd=float(fix.sound_speed_sd_mps),
            residual_rms=float(fix.residual_rms_m),
            alternative=_place_fields(fix.alternative) if fix.alternative else None,
            assumed=assumed,
            warnings=warnings,
            pings=survey.pings,
            fix=fix,
        )

    @property
    def origin(self) -> str:
        """Tells this survey from others, even once its file has grown or moved."""
        return f"{self.target} {[column[:_PINGS_THAT_IDENTIFY].tolist() for column in self.pings]}"

    def as_json(self) -> dict[str, object]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.repr}

    def as_text(self) -> str:
        fix = self.fix
        rows = [
            ("position", f"{position(fix.place)}  within {self.accuracy:,.2f} m (95%)"),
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
        lines = [heading, *(f"  {label:<12} {text}" for label, text in rows)]
        return "\n".join(map(printable, lines))


def position(place: Place) -> str:
    return f"{place.lat:.7f}, {place.lon:.7f}"


def position_and_depth(place: Place) -> str:
    return f"{position(place)}, {place.depth_m:,.2f} m deep"


def spread(sd: float, unit: str) -> str:
    return f"sd {sd:,.2f} {unit}" if sd else "given"


def _place_fields(place: Place) -> dict[str, float]:
    return {"lat": float(place.lat), "lon": float(place.lon), "depth": float(place.depth_m)}
