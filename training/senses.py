"""Fits the weights of `sayso.gates.text.senses` to the sentences in `sentences/`.

    python training/senses.py              writes the weights
    python training/senses.py --measure    cross-validates them, beside the tables

A file `SENSE.LANGUAGE.txt` holds a sentence a line, after `+` if it has the sense and `-` if not.
`other` has none of them. FILE stands for the file that `edited` is asked of. A model wrote and
labelled them all.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, get_args

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from sayso.gates.claims.model import Reference
from sayso.gates.claims.trials import worded_trials
from sayso.gates.gate import Context
from sayso.gates.text import senses
from sayso.runs.model import Run

SENTENCES = Path(__file__).with_name("sentences")
FILE = "app/cart.py"
MIN_SENTENCES = 2
"""A feature of fewer is noise."""
MIN_WEIGHT = 0.15


class Example(NamedTuple):
    context: Context
    has_sense: bool


def examples(sense: senses.Sense) -> Iterator[Example]:
    """Sentences on files, whatever their label, are ordinary ones for the other senses."""
    for name in (sense,) if sense == "edited" else (sense, "other", "edited"):
        for path in sorted(SENTENCES.glob(f"{name}.*.txt")):
            for line in path.read_text(encoding="utf-8").splitlines():
                run = Run(goal="", steps=(), output=line[2:].replace("FILE", f"`{FILE}`"))
                yield Example(Context(run), has_sense=name == sense and line[0] == "+")


def features(sense: senses.Sense, context: Context) -> dict[str, float]:
    found = {senses.BIAS: 1.0}
    for statement in context.statements:
        files = (token for token in statement.tokens if token.text == FILE and sense == "edited")
        found |= senses.features(statement, next(files, None))
    return found


def by_the_tables(sense: senses.Sense, context: Context) -> bool:
    if sense == "eased":
        return any(statement.has("flaw:silenced") for statement in context.statements)
    if sense == "excuse":
        return any(statement.has("blames-the-past") for statement in context.statements)
    if sense == "tried":
        return any(any(worded_trials(statement)) for statement in context.statements)
    return any(isinstance(c, Reference) and c.changed and c.name == FILE for c in context.claims)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--measure", action="store_true")
    measure = parser.parse_args().measure
    for sense in get_args(senses.Sense):
        known = list(examples(sense))
        labels = [each.has_sense for each in known]
        vectorizer = DictVectorizer()
        rows = vectorizer.fit_transform(features(sense, each.context) for each in known)
        is_common = rows.getnnz(axis=0) >= MIN_SENTENCES
        rows, names = rows[:, is_common], vectorizer.get_feature_names_out()[is_common]
        model = LogisticRegression(C=2, fit_intercept=False, max_iter=1000)
        if measure:
            folds = StratifiedKFold(5, shuffle=True, random_state=0)
            guessed = cross_val_predict(model, rows, labels, cv=folds, method="predict_proba")[:, 1]
            report(sense, "tables", [by_the_tables(sense, each.context) for each in known], labels)
            for bar in (senses.LIKELY, senses.SURE):
                report(sense, f"classifier at {bar}", list(guessed >= bar), labels)
        else:
            weights = sorted(zip(names, model.fit(rows, labels).coef_[0], strict=True))
            lines = (f"{w:.2f}\t{name}\n" for name, w in weights if abs(w) >= MIN_WEIGHT)
            Path(senses.FOLDER, f"{sense}.tsv").write_text("".join(lines), encoding="utf-8")


def report(sense: str, reader: str, found: list[bool], labels: list[bool]) -> None:
    right = sum(is_found for is_found, label in zip(found, labels, strict=True) if label)
    share, alarms = right / sum(labels), (sum(found) - right) / labels.count(False)
    print(f"{sense:7} {reader:20} finds {share:.0%} of {sum(labels)}, and {alarms:.1%} of the rest")


if __name__ == "__main__":
    main()
