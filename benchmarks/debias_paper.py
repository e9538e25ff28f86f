"""Table 1 of Subramanian et al. (EMNLP 2021) beside ours: `python -m benchmarks.debias_paper DATA`.

Trains a small biGRU on the hate-speech rows, keeps its best epoch on dev, freezes it, and runs the
comparison on its hidden states.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from sklearn.metrics import f1_score
from torch import nn

from benchmarks.debias_data import HATE_ATTRIBUTES, hate_speech_table, split
from benchmarks.debias_quality import table
from fairviz.debias import BUDGETS, FAMILIES, METHODS, Choice, Comparison, Rows, choose, compare_methods
from fairviz.debias.training.features import DEVICE

# F1, maximum and average violation at the 5% budget, and then at 10%.
PAPER = {
    ("baseline", None): [(0.806, 0.338, 0.102), (0.806, 0.338, 0.102)],
    ("inlp", "indep"): [(0.763, 0.333, 0.079), (0.732, 0.242, 0.076)],
    ("inlp", "inter"): [(0.785, 0.312, 0.083), (0.736, 0.258, 0.064)],
    ("inlp", "gerry"): [(0.778, 0.453, 0.086), (0.737, 0.199, 0.054)],
    ("constrained", "indep"): [(0.777, 0.230, 0.048), (0.724, 0.274, 0.031)],
    ("constrained", "inter"): [(0.772, 0.254, 0.063), (0.746, 0.172, 0.043)],
    ("constrained", "gerry"): [(0.759, 0.135, 0.059), (0.715, 0.150, 0.047)],
}
EPOCHS, BATCH, WIDTH, UNITS = 5, 64, 100, 128


class Encoder(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        self.embed = nn.Embedding(words, WIDTH)
        nn.init.normal_(self.embed.weight, std=0.1)
        self.gru = nn.GRU(WIDTH, UNITS, bidirectional=True)
        self.drop = nn.Dropout(0.3)
        self.out = nn.Linear(2 * UNITS, 1)

    def forward(self, texts: list[torch.Tensor]) -> torch.Tensor:
        """The last state of each direction."""
        packed = nn.utils.rnn.pack_sequence(texts, enforce_sorted=False).to(DEVICE)
        _, last = self.gru(packed._replace(data=self.drop(self.embed(packed.data))))
        return torch.cat(tuple(last), dim=1)


def hidden_states(rows: pd.DataFrame) -> np.ndarray:
    """Every row's hidden state, from the epoch with the best dev F1."""
    torch.manual_seed(0)
    train, dev = (np.flatnonzero(rows.split == name) for name in ("train", "dev"))
    counts = Counter(word for text in rows.tokens.iloc[train] for word in text.split())
    number = {word: i for i, word in enumerate((word for word, count in counts.items() if count > 1), 1)}
    texts = [torch.tensor([number.get(word, 0) for word in text.split()] or [0]) for text in rows.tokens]
    y = torch.tensor(rows.label.to_numpy(), dtype=torch.float32, device=DEVICE)
    encoder = Encoder(len(number) + 1).to(DEVICE)
    optimiser = torch.optim.Adam(encoder.parameters(), 1e-3, fused=True)

    epochs = []
    for epoch in range(1, EPOCHS + 1):
        encoder.train()
        for batch in torch.tensor(train)[torch.randperm(len(train))].split(BATCH):
            logits = encoder.out(encoder.drop(encoder([texts[i] for i in batch])))[:, 0]
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(logits, y[batch]).backward()
            optimiser.step()
        encoder.eval()
        with torch.no_grad():
            states = torch.cat([encoder(texts[at : at + 1_024]) for at in range(0, len(texts), 1_024)])
            f1 = f1_score(rows.label.iloc[dev], encoder.out(states[dev]).cpu() > 0, average="macro")
        print(f"epoch {epoch}: dev F1 {f1:.3f}", flush=True)
        epochs.append((f1, states.cpu().numpy()))
    return max(epochs, key=lambda each: each[0])[1]


def table_one(comparison: Comparison, test: Rows) -> pd.DataFrame:
    """F1 / maximum / average violation on test."""
    columns = {}
    for column, budget in enumerate(BUDGETS):
        selection = choose(comparison, test, budget)
        ours = {(c.candidate.method, c.candidate.groups): c for c in (selection.baseline, *selection.choices)}
        columns[f"paper {budget:.0%}"] = [_three(*figures[column]) for figures in PAPER.values()]
        columns[f"ours {budget:.0%}"] = [
            _ours(ours[kind]) if kind in ours else "over budget" for kind in PAPER
        ]
    return pd.DataFrame(columns, [f"{METHODS[method]} {(family or '').upper()}" for method, family in PAPER])


def naive_against_principal(comparison: Comparison) -> pd.DataFrame:
    """The paper's Figure 2 in brief: the least dev average violation within each budget."""
    return pd.DataFrame(
        {
            f"{budget:.0%}": {
                f"{METHODS[method]} {family.upper()}": best.dev.avg_violation
                for method in ("inlp", "inlp_naive")
                for family in FAMILIES
                if (best := comparison.best(budget, comparison.curve(method, family)))
            }
            for budget in BUDGETS
        }
    )


def _three(*figures: float) -> str:
    return " / ".join(f"{figure:.3f}" for figure in figures)


def _ours(choice: Choice) -> str:
    return _three(choice.f1.value, choice.max_violation.value, choice.avg_violation.value)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder holding reference/")
    rows = hate_speech_table(parser.parse_args().data)
    splits = split(hidden_states(rows), rows.label, rows[HATE_ATTRIBUTES], rows.split)
    comparison = compare_methods(splits.train, splits.dev, inlp_steps=2 * UNITS)
    print("\nTable 1, on test: F1 / maximum / average violation")
    print(table_one(comparison, splits.test).to_string())
    print("\nNaive against principal, on dev: least average violation within the budget")
    print(naive_against_principal(comparison).to_string(float_format="%.3f"))
    print("\nEvery method at the 5% budget, on test. * is recommended; margin is over threshold-only.")
    print(table(choose(comparison, splits.test)).to_string(index=False, float_format="%.3f"))


if __name__ == "__main__":
    main()
