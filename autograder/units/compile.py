"""Turning declarations into the plain data that the self-check ships with."""

from dataclasses import replace
from typing import Any

from autograder.checks.compare import compare
from autograder.checks.execute import Namespace
from autograder.checks.nudge import dependence
from autograder.checks.runner import LocalRunner, StoppedError
from autograder.checks.signatures import EXAMPLES_USED, numbers_of, same_numbers
from autograder.checks.spec import Example, Signature, StepSpec
from autograder.units.declare import Manual, Step
from autograder.units.folder import Declaration, answer_name
from autograder.units.mutants import mutants_of
from autograder.units.reference import PUBLIC_SEED, Reference

_WRONG_SECONDS = 2


def compile_step(step: Declaration, points: float, reference: Reference) -> StepSpec:
    if isinstance(step, Manual):
        return StepSpec(step.name, "manual", points)
    if not isinstance(step, Step):
        return StepSpec(
            step.name,
            "question",
            points,
            answer_name(step.name),
            examples=[Example(args) for args in step.probes],
            form=step.form,
            size=len(step.choices),
        )
    if step.calls and step.calls not in reference.solutions:
        raise ValueError(f"it calls {step.calls}, which isn't a step of this unit")
    spec = StepSpec(
        step.name,
        "code",
        points,
        step.target,
        tuple(step.hints),
        returns=step.returns,
        rtol=step.rtol,
        atol=step.atol,
        in_place=step.in_place,
        histories=step.histories,
        long=step.long,
        rule=step.rule.__name__ if step.rule else "",
        edge_rule=step.edge_rule.__name__ if step.edge_rule else "",
        properties=tuple(claim.__name__ for claim in step.properties),
        mistakes={mistake.id: mistake.text for mistake in step.mistakes if mistake.text},
    )
    spec = reference.with_examples(spec, step, PUBLIC_SEED)
    if step.rule:
        return spec
    runner = LocalRunner(reference.edited(spec.target, {}), 60)
    signatures = _signatures(spec, step, reference)
    return replace(spec, signatures=signatures, depends=dependence(spec, runner))


def _numbers(spec: StepSpec, namespace: Namespace) -> dict[str, Any]:
    """The signature of a wrong version: on the ordinary examples or, if they pass, on the edges."""
    runner = LocalRunner(namespace, _WRONG_SECONDS)
    for stage, examples in ("v", spec.examples), ("e", [] if spec.edge_rule else spec.edges):
        if used := examples[:EXAMPLES_USED]:
            try:
                found = compare(spec, used, runner.call(spec.target, used).outcomes)
            except StoppedError:
                return {}
            if any(comparison.wrong or not comparison.actual for comparison in found):
                return numbers_of(found, stage)
    return {}


def _signatures(spec: StepSpec, step: Step, reference: Reference) -> list[Signature]:
    declared = [
        Signature(mistake.id, numbers)
        for mistake in step.mistakes
        for edit in mistake.edits
        if mistake.text and (numbers := _numbers(spec, reference.edited(spec.target, edit)))
    ]
    groups: list[list[Signature]] = [[signature] for signature in declared]
    for mutant in sorted(mutants_of(spec, reference), key=lambda mutant: mutant.rare):
        try:
            numbers = _numbers(spec, reference.edited(spec.target, mutant.body))
        except SyntaxError:
            continue
        if numbers:
            found = Signature(mutant.mistake, numbers, mutant.text)
            group = next((g for g in groups if same_numbers(spec, g[0].numbers, numbers)), None)
            if group is None:
                groups.append([found])
            elif not mutant.rare and all(_slip(found) != _slip(other) for other in group):
                group.append(found)
    # Numbers that a declared mistake or three different slips give would name no single cause.
    telling = [group for group in groups[len(declared) :] if len(group) <= 2]
    return declared + [signature for group in telling for signature in group]


def _slip(signature: Signature) -> str:
    """What went wrong, whichever line it was in."""
    return signature.text.partition(", in ")[0]
