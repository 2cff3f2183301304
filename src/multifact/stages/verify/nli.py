"""An NLI encoder with checks on names, dates and numbers, calibrated on human labels."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from multifact import fitted
from multifact.models.device import Compute
from multifact.models.hub import ENGLISH_NLI, MULTILINGUAL_NLI
from multifact.stages.protocols import Claim, Failure, Judgement

if TYPE_CHECKING:
    from multifact.stages.matching.matcher import Matcher
    from multifact.stages.verify.weighing import Judge


class NliVerifier:
    """English against English has a model of its own. Each model is loaded only when a fact needs it."""

    def __init__(self, matcher: Callable[[], "Matcher"], compute: Compute) -> None:
        self._matcher, self._compute = matcher, compute
        self._judges: dict[bool, Judge] = {}

    @property
    def signature(self) -> str:
        fit = f"{fitted.digest(fitted.ALIGNER)}+{fitted.digest(fitted.VERIFIER)}"
        return f"nli({ENGLISH_NLI},{MULTILINGUAL_NLI},{self._compute.resolved_precision},{fit},p>=0.5)"

    def verify(self, claims: Sequence[Claim]) -> list[Judgement | Failure]:
        from multifact.stages.verify.weighing import checks_of, judgement, weigh

        checks = checks_of(claims, self._matcher())
        for english in (True, False):
            if group := [check for found in checks for check in found if check.in_english == english]:
                weigh(group, self._judge(english))
        return [judgement(found) for found in checks]

    def _judge(self, english: bool) -> "Judge":
        from safetensors.numpy import load_file

        from multifact.models.nli import NliModel
        from multifact.stages.verify.calibration import Calibration
        from multifact.stages.verify.weighing import Judge

        if english not in self._judges:
            prefix = "english." if english else "across."
            weights = {
                name.removeprefix(prefix): values for name, values in load_file(fitted.VERIFIER).items()
            }
            model = NliModel(ENGLISH_NLI if english else MULTILINGUAL_NLI, self._compute)
            self._judges[english] = Judge(model.read, Calibration(weights))
        return self._judges[english]
