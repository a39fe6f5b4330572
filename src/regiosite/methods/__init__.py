"""The methods that score sites, by name. Each is imported only when used, since some need torch."""

from importlib import import_module

from regiosite.errors import RegiositeError, missing_extra
from regiosite.methods.base import Method

# name: module, class, and the extra that it needs even to predict
METHODS = {
    "default": ("default.method", "DefaultMethod", ""),
    "mtgnn": ("mtgnn.method", "MtGnn", "mtgnn"),
    "mtgnn-published": ("mtgnn.method", "PublishedMtGnn", "mtgnn"),
    "single-task-gnn": ("mtgnn.method", "SingleTaskGnn", "mtgnn"),
    "multitask-nn": ("baselines.multitask", "MultitaskNn", "mtgnn"),
    "rdkit-rf": ("baselines.classical", "Forest", ""),
    "rdkit-knn": ("baselines.classical", "Neighbours", ""),
    "rdkit-svm": ("baselines.classical", "SupportVectors", ""),
    "t5-classify": ("t5.sitewise", "Classify", ""),
    "t5-yield": ("t5.sitewise", "Yield", ""),
    "t5-generate": ("t5.generate", "Generate", ""),
    "drfp-rf": ("baselines.fingerprinted", "DrfpForest", ""),
    "drfp-rf-yield": ("baselines.fingerprinted", "DrfpYieldForest", ""),
    "rxnfp-rf": ("baselines.rxnfp", "RxnfpForest", "t5"),
    "rxnfp-rf-yield": ("baselines.rxnfp", "RxnfpYieldForest", "t5"),
    "rxnfp-mlp": ("baselines.rxnfp", "RxnfpMlp", "t5"),
}


def method_class(name: str) -> type[Method]:
    if name not in METHODS:
        raise RegiositeError(f"There is no method {name!r}. There are: {', '.join(METHODS)}.")
    module, attribute, extra = METHODS[name]
    try:
        return getattr(import_module(f"{__name__}.{module}"), attribute)
    except ModuleNotFoundError as error:
        if not extra:
            raise
        raise missing_extra(f"The {name} method", extra) from error
