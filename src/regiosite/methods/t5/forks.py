"""Generation that is held to a list of answers: the network chooses only where those answers part ways."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from regiosite.methods.t5.vocabulary import Vocabulary

Forks = dict[int, list[str]]  # by place in one answer, the characters that some answer has there after the same start


def find_forks(answers: Iterable[str]) -> dict[str, Forks]:
    """No answer may be the start of another."""
    tree: dict = {}
    paths: dict[str, list[dict]] = {}
    for answer in answers:
        node, paths[answer] = tree, []
        for character in answer:
            paths[answer].append(node)
            node = node.setdefault(character, {})
    return {
        answer: {place: list(node) for place, node in enumerate(path) if len(node) > 1}
        for answer, path in paths.items()
    }


def routes(forks: Mapping[str, Forks]) -> dict[str, str]:
    """For each answer, a text to read that passes all its forks. As few differ as can; often there is only one."""
    starts = {answer: answer[: max(places, default=0)] for answer, places in forks.items()}
    longest_first = sorted(starts.values(), key=len, reverse=True)
    return {answer: next(one for one in longest_first if one.startswith(start)) for answer, start in starts.items()}


def chance(answer: str, forks: Forks, logits: np.ndarray, vocabulary: Vocabulary) -> float:
    """From the logits along its route. Over all of one question's answers, the chances sum to 1."""
    found = 1.0
    for place, characters in forks.items():
        scores = {character: logits.item(place, vocabulary.numbers[character]) for character in characters}
        best = max(scores.values())
        found *= math.exp(scores[answer[place]] - best) / sum(math.exp(score - best) for score in scores.values())
    return found
