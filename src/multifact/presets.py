"""A preset is a choice of stages, and an option overrides any of them.

Stages are imported where they are chosen, so that a run loads only the libraries that it uses.
"""

from multifact.options import Options
from multifact.pipeline import Pipeline


def build_pipeline(options: Options) -> Pipeline:
    from multifact.stages.retrieve.none import NoRetriever
    from multifact.stages.screen.none import NoScreener
    from multifact.stages.split.sentences import SentenceSplitter
    from multifact.stages.verify.overlap import OverlapVerifier

    return Pipeline(
        NoScreener(), SentenceSplitter(), NoRetriever(), OverlapVerifier(), bool(options.translate)
    )
