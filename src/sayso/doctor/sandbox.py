"""Whether the reproducers that reviewers write can be run here."""

from sayso.doctor.model import Diagnosis, Examination, Section
from sayso.proof.sandbox import sandbox_status

_WITHOUT = "Without it, `sayso verify --prove` runs the project's checks, but no reproducer."


def sandbox_section(examination: Examination) -> Section:
    status = sandbox_status()
    if status.works:
        return Section("proof", (Diagnosis("sandbox", "ok", status.detail),))
    return Section("proof", (Diagnosis("sandbox", "absent", status.detail, _WITHOUT),))
