"""A result as one page that holds no script and asks the network for nothing."""

import base64
import hashlib
import re
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from sayso.checking.single import CheckedRun
from sayso.report import wording
from sayso.report.gates import claims_summary
from sayso.report.html.claims import claim_rows
from sayso.report.issues import as_finding
from sayso.report.proof import proof_remarks
from sayso.report.tables import Tables
from sayso.review.merging import Merged
from sayso.text import counted, listed, printable
from sayso.verify.model import Report


def report_html(report: Report) -> str:
    return render_page(
        "verify",
        outcome=report.outcome,
        headline=wording.headline(report),
        gaps=report.incomplete,
        report=report,
        by_id={finding.id: finding for finding in report.findings},
        proof_remarks=list(proof_remarks(report.proof)),
    )


def check_html(checked: CheckedRun) -> str:
    holds = checked.result.passed
    return render_page(
        "check",
        outcome="pass" if holds else "fail",
        headline="no gate failed" if holds else "the agent's message does not hold",
        reading=checked.reading,
        result=checked.result,
    )


def merge_html(merged: Merged) -> str:
    findings = [as_finding(issue) for issue in merged.findings]
    agreed = sum(finding.confidence == "high" for finding in findings)
    models = sorted({model for finding in findings for model in finding.models})
    votes = [[f.id, f.title, *("yes" if m in f.models else "no" for m in models)] for f in findings]
    return render_page(
        "merge",
        outcome=merged.outcome,
        headline=f"{counted(len(findings), 'issue')}, {agreed:,} agreed",
        gaps=merged.incomplete,
        merged=merged,
        findings=findings,
        by_id={finding.id: finding for finding in findings},
        agreement=[["id", "raised by", *models], *votes] if len(models) > 1 else [],
    )


def tables_html(command: str, outcome: str, headline: str, tables: Tables) -> str:
    return render_page("tables", command=command, outcome=outcome, headline=headline, tables=tables)


def style_sheet(name: str) -> str:
    return files(__name__).joinpath(f"templates/{name}.css").read_text("utf-8")


def render_page(name: str, more_style: str = "", **values: Any) -> str:
    style = style_sheet("page") + more_style
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    values = {"command": name, "gaps": (), "style": Markup(style), "digest": digest, **values}
    return _environment().get_template(f"{name}.html").render(values)


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        finalize=_shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["prose"] = _prose
    environment.globals.update(
        wording=wording,
        counted=counted,
        listed=listed,
        claims_summary=claims_summary,
        claim_rows=claim_rows,
    )
    return environment


def _shown(value: object) -> object:
    """Escaping leaves the marks that reorder text, which would let a line read as another."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _prose(text: str) -> Markup:
    """`text` escaped, with what stands between single backticks set as code."""
    parts = re.split(r"(?<!`)`([^`\n]+)`(?!`)", printable(text))
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part
        for index, part in enumerate(parts)
    )
