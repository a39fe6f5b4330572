"""Generation that is held to a list of answers: the network chooses only where those answers part ways."""

from collections.abc import Iterable, Sequence

import torch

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


def log_probabilities(
    logits: torch.Tensor, targets: torch.Tensor, forks: Sequence[Forks], vocabulary: Vocabulary
) -> torch.Tensor:
    """For each row of `targets`. Over all of one question's answers, the probabilities sum to 1."""
    is_allowed = torch.nn.functional.one_hot(targets, logits.shape[-1]).bool()
    choices = [
        (row, place, vocabulary.numbers[character])
        for row, found in enumerate(forks)
        for place, characters in found.items()
        for character in characters
    ]
    is_allowed[targets.new_tensor(choices).reshape(-1, 3).unbind(1)] = True
    return logits.masked_fill(~is_allowed, -torch.inf).log_softmax(-1).gather(-1, targets[..., None]).sum((1, 2))
